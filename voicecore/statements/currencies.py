"""The currencies that are read by name. Any other is read by the letters of its code."""

from dataclasses import dataclass

from voicecore.statements.patterns import either
from voicecore.statements.spans import spelled

# Code, country, unit in the plural and the singular, hundredths, and symbols. A row with no code
# is for a term that names no country, and then neither does the statement.
_TABLE = """
    -    -             dollars    dollar    cents     $
    USD  US            dollars    dollar    cents     US$ U.S.$
    CAD  Canadian      dollars    dollar    cents     C$ CA$
    AUD  Australian    dollars    dollar    cents     A$ AU$
    NZD  New_Zealand   dollars    dollar    cents     NZ$
    SGD  Singapore     dollars    dollar    cents     S$
    HKD  Hong_Kong     dollars    dollar    cents     HK$
    TWD  Taiwan        dollars    dollar    cents     NT$
    EUR  -             euros      euro      cents     €
    -    -             pounds     pound     pence     £
    GBP  British       pounds     pound     pence
    EGP  Egyptian      pounds     pound     -
    -    -             francs     franc     centimes  Fr.
    CHF  Swiss         francs     franc     centimes  SFr.
    -    -             yen        yen       -
    JPY  Japanese      yen        yen       -         JP¥
    -    -             yuan       yuan      -
    CNY  Chinese       yuan       yuan      -         CN¥ RMB
    KRW  Korean        won        won       -         ₩
    -    -             rupees     rupee     -         Rs. Rs
    INR  Indian        rupees     rupee     -         ₹
    PKR  Pakistani     rupees     rupee     -
    SEK  Swedish       kronor     krona     -
    NOK  Norwegian     kroner     krone     -
    DKK  Danish        kroner     krone     -
    PLN  Polish        zlotys     zloty     -         zł
    CZK  Czech         koruna     koruna    -         Kč
    HUF  Hungarian     forints    forint    -
    TRY  Turkish       lira       lira      -         ₺
    RUB  Russian       rubles     ruble     -         ₽
    ILS  Israeli       shekels    shekel    -         ₪
    AED  UAE           dirhams    dirham    -
    SAR  Saudi         riyals     riyal     -
    ZAR  South_African rand       rand      cents
    NGN  Nigerian      naira      naira     -         ₦
    KES  Kenyan        shillings  shilling  cents
    -    -             pesos      peso      centavos
    MXN  Mexican       pesos      peso      centavos  MX$
    PHP  Philippine    pesos      peso      centavos  ₱
    BRL  Brazilian     reais      real      centavos  R$
    THB  Thai          baht       baht      -         ฿
    MYR  Malaysian     ringgit    ringgit   -
    IDR  Indonesian    rupiah     rupiah    -
"""
# The country may go unsaid only where the unit alone is usually taken to mean that currency.
_COUNTRY_READINGS = {
    "USD": "(u. s.|united states|american|)",
    "GBP": "(british|)",
    "CHF": "(swiss|)",
    "JPY": "(japanese|)",
    "CNY": "(chinese|)",
    "AED": "(u. a. e.|)",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Currency:
    code: str
    country: str
    units: str
    unit: str
    hundredths: str
    symbols: tuple[str, ...]

    def name(self, *, singular: bool = False) -> str:
        return f"{self.country} {self.unit if singular else self.units}".lstrip()

    def pattern(self, *, singular: bool = False) -> str:
        country = _COUNTRY_READINGS.get(self.code, self.country.lower())
        unit = either(*((self.unit, self.units) if singular else (self.units, self.unit)))
        if self.units == "pounds" and self.code != "EGP":
            unit += " (|sterling)"
        if self.name() == "dollars":
            country = "(|u. s.)"
        return either(f"{country} {unit}", *([spelled(self.code)] if self.code else []))


def _currency(row: str) -> Currency:
    code, country, units, unit, hundredths, *symbols = (
        "" if cell == "-" else cell.replace("_", " ") for cell in row.split()
    )
    return Currency(
        code=code,
        country=country,
        units=units,
        unit=unit,
        hundredths=hundredths,
        symbols=tuple(symbols),
    )


CURRENCIES = tuple(map(_currency, _TABLE.strip().splitlines()))
BY_SIGN = {sign: each for each in CURRENCIES for sign in (each.code, *each.symbols) if sign}
BY_SIGN |= {code.lower(): BY_SIGN[code] for code in ("USD", "EUR", "GBP", "CHF")}
BY_NAME = {each.name(singular=one).lower(): each for each in CURRENCIES for one in (False, True)}
BY_NAME |= {
    "u.s. dollars": BY_SIGN["USD"],
    "united states dollars": BY_SIGN["USD"],
    "pounds sterling": BY_SIGN["GBP"],
}

"""Finds who a contract is between, and in what role."""

import re
from collections.abc import Iterator

from voicecore.statements import Kind, Term
from voicesig.documents.terms.proposals import Find

_ROLES = (
    "(?:service |disclosing |receiving )?(?:provider|party)|customer|client|company|supplier|vendor"
    "|(?:sub)?contractor|consultant|freelancer|employer|employee|executive|landlord|(?:sub)?tenant"
    "|lessor|lessee|buyer|purchaser|seller|lender|borrower|guarantor|licensor|licensee|owner|hirer"
    "|renter|investor|partner|agent|agency|distributor|reseller|manufacturer|discloser|recipient"
    "|assignor|assignee|author|publisher|artist|photographer|designer|developer|sponsor|advis[eo]r"
    "|controller|processor|member|resident|maker|payee|holder|donor|grantor|grantee|trustee"
)
_FORM = (
    r"(?:(?![a-z]{4})(?i:Inc|Incorporated|Corp|Corporation|Ltd|Limited|LLC|L\.L\.C|LLP|PLC|PLLC|GmbH|SARL)"
    r"|L\.?P|PBC|Co|AG|KG|UG|AB|AS|ApS|A/S|Oy|SAS|S\.?A|S\.L|B\.?V|N\.?V|N\.A|S\.r\.l|S\.p\.A)(?![\w-])"
)
_CAPITAL = "A-ZÀ-ÖØ-ÞĆČĐİŁŚŞŠŻŽ"
_NOT_A_NAME = (
    r"(?!(?i:and|between|by|this|the|of|is|in|on|to|for|with|from|whereas|dated?|name|title|address"
    r"|signature|signed|email|agreement|contract|effective|parties)\b)"
)
_WORD = (
    rf"{_NOT_A_NAME}(?:(?:[{_CAPITAL}]\.){{1,3}}|(?:Mrs?|Ms|Dr|Prof|St|Pty|Pte|Jr)\.|"
    rf"\d{{0,2}}[{_CAPITAL}][\w’'&-]{{0,30}})"
)
_INSTITUTIONS = (
    "University College School Institute Bank City County State Board Church Society Estate"
)
# After any other word, "of" brings in an address.
_OF = "|".join(f"(?<=(?i:{word})\\s)(?i:of)" for word in _INSTITUTIONS.split())
_PARTICLE = rf"(?:&|{_OF}|de|del|della|da|di|du|la|van|von|der|den|bin|al)"
_ENDING = rf"(?:,?\s+{_FORM}(?:(?<=Inc|INC|Ltd|LTD|orp|\sCo)\.|(?<=\.\w)\.)?)"
_PLAIN_WORD = rf"(?!{_FORM}){_WORD}"


def _name(space: str) -> str:
    return rf"{_PLAIN_WORD}(?:{space}(?:{_PARTICLE}{space}){{0,2}}{_PLAIN_WORD}){{0,5}}(?:(?: &)?{_ENDING}){{0,2}}"


_NAME, _NAME_ON_A_LINE = _name(r"\s+"), _name(" +")
_IS_COMPANY = re.compile(rf"\s{_FORM}\.?$")
_LIST_MARK = r"(?:\(?[1-9a-dA-D][.)]\s*)?(?:[Tt]he\s+)?"
_OPENING = re.compile(r"\b(?i:between|among|parties)\b:?")
_FIRST = re.compile(rf"\s*{_LIST_MARK}(?P<name>{_NAME})")
_NEXT = re.compile(
    rf"(?:\b(?:and|AND)\b:?\s+{_LIST_MARK}|\)[,;]\s+|\n\(?[2-5][.)]\s*)(?P<name>{_NAME})"
)
_CLAUSE_END = re.compile(r"(?:\)|[a-z\d]{4}|[”\"])\.[”\"]?\s+(?!\(|and\b|AND\b|[2-5]\.\s.{0,80}\()")
_DEFINITION = re.compile(
    r"(?:\((?:[a-z ,]{0,40})|(?:called|referred\s+to\s+as|hereinafter)\s+(?:the\s+)?)"
    rf"\s*(?:[“\"‘'](?:[Tt]he\s+)?(?P<quoted>[A-Za-z\s]{{2,30}})[,.]?[”\"’']|(?P<bare>(?i:{_ROLES}))\b)"
)
_CAPTIONED = re.compile(
    rf"(?m)^ ?(?:[\d.]+ )?(?:(?i:the|name of) )?(?P<role>(?i:{_ROLES}))(?: [12AB]|\(s\)|s)?(?:(?:[’']s)? (?i:name))?"
    rf"(?P<colon> ?:\s*| +)(?P<name>{_NAME_ON_A_LINE})(?P<rest>.?)"
)
_ADDRESSED = re.compile(
    rf"(?:\bDear|\bI,|(?i:prepared for|bill to):?)\s+(?P<name>{_NAME_ON_A_LINE})"
)
_DEFINED_NAME = re.compile(
    rf"(?<![\w’'&-])(?P<name>{_NAME})(?:,\s+(?:an?|of|residing|with)\s[^()]{{0,160}}|,?\s*)(?=\()"
)
_GENERIC = re.compile(
    rf"(?i:(?:{_ROLES}|sirs?|madam|you|us|each|either|both|all|any|no|such|our|your|a|an|terms?"
    r"|details|information|services?|content|data|obligations|responsibilities|date|fees?)\b\W*s?\s*)+"
)
_PREAMBLE_CHARACTERS = 900


def find_parties(text: str, page: int) -> Iterator[Find]:
    yield from _in_preamble(text, page)
    for found in _CAPTIONED.finditer(text):
        is_whole_cell = found["rest"] in ("", ",") and " " in found["name"]
        if ":" in found["colon"] or is_whole_cell or _IS_COMPANY.search(found["name"]):
            yield from _party(found, page, 11, found["role"])
    for found in _DEFINED_NAME.finditer(text):
        if (role := _role(text, found.end(), found.end() + 60)) and re.search(r"\s", found["name"]):
            yield from _party(found, page, 10.5, role)
    for found in _ADDRESSED.finditer(text):
        yield from _party(found, page, 7 if " " in found["name"] else 5)
        # A letter greets by one name, and gives the whole of it in the address above.
        greeted = re.escape(found["name"].split()[-1])
        whole = rf"(?m)^(?=.*\b{greeted}\b)(?P<name>{_NAME_ON_A_LINE})$"
        if full := re.search(whole, text[: found.start()]):
            yield from _party(full, page, 7.5)
    for found in re.finditer(rf"(?<![\w’'&-])(?P<name>{_NAME_ON_A_LINE})", text):
        if _IS_COMPANY.search(found["name"]):
            yield from _party(found, page, 6.5)


def _in_preamble(text: str, page: int) -> Iterator[Find]:
    """ "...between A, a company of some place (the "Seller"), and B (the "Buyer")." """
    for opening in _OPENING.finditer(text):
        if not (first := _FIRST.match(text, opening.end())) or _GENERIC.fullmatch(first["name"]):
            continue
        limit = opening.end() + _PREAMBLE_CHARACTERS
        end = stop.end() if (stop := _CLAUSE_END.search(text, first.end() - 1, limit)) else limit
        names = [first]
        for later in _NEXT.finditer(text, first.end(), end):
            # "...registered in England and Wales" names nobody.
            described = text[names[-1].end() : later.start("name")]
            follows = re.search(
                r"(?:^|[)\n,;”\"\d])\s*(?:and|AND)\b\W*\w{0,3}\W*$|\)[,;]\s+$|\n\(?\d[.)]\s*$",
                described,
            )
            if follows or _IS_COMPANY.search(later["name"]):
                names.append(later)
        if len(names) > 1:
            ends = [*(each.start("name") for each in names[1:]), end]
            for found, until in zip(names, ends, strict=True):
                yield from _party(found, page, 12, _role(text, found.end(), until))
            return


def _role(text: str, start: int, end: int) -> str:
    for defined in _DEFINITION.finditer(text, start, end):
        role = " ".join((defined["quoted"] or defined["bare"]).split())
        if re.fullmatch(f"(?:{_ROLES})s?", role, re.IGNORECASE):
            return role
    return ""


def _party(found: re.Match[str], page: int, weight: float, role: str = "") -> Iterator[Find]:
    name = " ".join(found["name"].split())
    if len(name) > 2 and not _GENERIC.fullmatch(name):
        label = "" if role.lower() == "party" else role.lower()
        words = re.findall(r"\w+", re.sub(rf"{_ENDING}|^(?:Mrs?|Ms|Dr|Prof)\b", "", name).lower())
        term = Term(kind=Kind.PARTY, text=name, label=label)
        yield Find(term, page, *found.span("name"), weight, " ".join(words))

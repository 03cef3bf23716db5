"""Patterns for the names of people and organisations, and for their roles in a contract."""

import re

ROLES = (
    r"(?:(?:service|disclosing|receiving)\s)?(?:provider|party)|customer|client|company|supplier|vendor"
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
    later_words = rf"(?:{space}(?:{_PARTICLE}{space}){{0,2}}{_PLAIN_WORD}){{0,5}}"
    return rf"(?<![\w’'&-])(?P<name>{_PLAIN_WORD}{later_words}(?:(?: &)?{_ENDING}){{0,3}})"


NAME, NAME_ON_A_LINE = _name(r"\s+"), _name(" +")
_COMPANY = re.compile(rf"\s{_FORM}\.?$")
_TRIMMINGS = re.compile(rf"{_ENDING}|^(?:Mrs?|Ms|Dr|Prof)\b")
_GENERIC = re.compile(
    rf"(?:{ROLES}|sir|madam|you|us|each|either|both|all|any|no|such|our|your|an?|term|detail"
    r"|information|service|content|data|obligation|responsibilitie|date|fee|team|colleague)s?"
)


def is_company(name: str) -> bool:
    return bool(_COMPANY.search(name))


def identity(name: str) -> str:
    """The words that tell this party from others. Empty for "the Customer" and its like."""
    plain = " ".join(re.findall(r"\w+", _TRIMMINGS.sub("", name).lower()))
    generic = _GENERIC.fullmatch(plain) or all(map(_GENERIC.fullmatch, plain.split()))
    return "" if generic or len(name) < 3 else plain

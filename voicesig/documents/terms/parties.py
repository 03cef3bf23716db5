"""Finds who a contract is between, and in what role."""

import re
from collections.abc import Iterator

from voicecore.statements import Kind, Term
from voicesig.documents.terms.names import NAME, NAME_ON_A_LINE, ROLES, identity, is_company
from voicesig.documents.terms.proposals import Find

_LIST_MARK = r"(?:\(?[1-9a-dA-D][.)]\s*)?(?:[Tt]he\s+)?"
_OPENING = re.compile(r"\b(?i:between|among|parties|(?:made|entered\s+into)\s+by)\b:?")
_FIRST = re.compile(rf"\s*{_LIST_MARK}{NAME}")
_NEXT = re.compile(rf"(?:\b(?i:and)\b[: -]*\s+{_LIST_MARK}|\)[,;]\s+|\n\(?[2-5][.)]\s*){NAME}")
# What sets a new party apart from the "and" of "registered in England and Wales".
_SET_APART = re.compile(
    r"(?i)(?:(?:^|[),;”\"\d])\s*and\b\W*\w{0,3}\W*|\n\W*and\W*\n|\)[,;]\s+|\n\(?\d[.)]\s*)$"
)
_CLAUSE_END = re.compile(r"(?:\)|[a-z\d]{4}|[”\"])\.[”\"]?\s+(?!\(|and\b|AND\b|[2-5]\.\s.{0,80}\()")
_DEFINITION = re.compile(
    r"(?:\([a-z,\s]{0,40}|\b(?:called|as|hereinafter)\s+(?:the\s+)?)"
    rf"[“\"\u2018']?(?:[Tt]he\s+)?(?P<role>(?i:{ROLES}))s?(?![\w-]| [A-Z])"
)
_CAPTIONED = re.compile(
    rf"(?m)^(?:[\d.]+ )?(?i:the |name of )?(?P<role>(?i:{ROLES}))(?: [12AB]|\(s\)|s)?"
    rf"(?i:(?:[’']s)? name)?(?P<colon> ?:\s*| +){NAME_ON_A_LINE}(?P<rest>.?)"
)
_ADDRESSED = re.compile(rf"(?:\bDear|\bI,|(?i:prepared for|bill to):?)\s+{NAME_ON_A_LINE}")
_DEFINED = re.compile(rf"{NAME}(?:,\s+(?i:an?|of|residing|with)\s[^()]{{0,160}}|,?\s*)(?=\()")
_ANY_NAME = re.compile(NAME_ON_A_LINE)
_PREAMBLE_CHARACTERS = 900
_SHORT_LINE = 40  # Characters. A line this short was ended on purpose, and no name runs on from it.


def find_parties(text: str, page: int) -> Iterator[Find]:
    yield from _in_preamble(text, page)
    for found in _CAPTIONED.finditer(text):
        is_whole_cell = found["rest"] in ("", ",") and " " in found["name"]
        if ":" in found["colon"] or is_whole_cell or is_company(found["name"]):
            yield from _party(found, page, 11, found["role"])
    for found in _DEFINED.finditer(text):
        if (defined := _DEFINITION.match(text, found.end())) and len(found["name"].split()) > 1:
            yield from _party(found, page, 10.5, defined["role"], line=-1)
    if found_greeting := _ADDRESSED.search(text):
        yield from _addressee(found_greeting, page)
    for found in _ANY_NAME.finditer(text):
        if is_company(found["name"]):
            yield from _party(found, page, 6.5)


def _in_preamble(text: str, page: int) -> Iterator[Find]:
    """As in: between A, a company of some place (the "Seller"), and B (the "Buyer")."""
    for opening in _OPENING.finditer(text):
        if not (first := _FIRST.match(text, opening.end())) or not identity(first["name"]):
            continue
        limit = opening.end() + _PREAMBLE_CHARACTERS
        end = stop.end() if (stop := _CLAUSE_END.search(text, first.end() - 1, limit)) else limit
        names, others = [first], list(_NEXT.finditer(text, first.end(), end))
        for other in others:
            between = text[names[-1].end() : other.start("name")]
            if _SET_APART.search(between) or is_company(other["name"]):
                names.append(other)
        if len(names) == 1:
            names += [other for other in others if len(other["name"].split()) > 1][:1]
        if len(names) > 1:
            ends = [*(each.start("name") for each in names[1:]), end]
            for found, until in zip(names, ends, strict=True):
                defined = _DEFINITION.search(text, found.end(), until)
                yield from _party(found, page, 12, defined["role"] if defined else "")
            return


def _addressee(greeting: re.Match[str], page: int) -> Iterator[Find]:
    """A letter greets by one name, and gives the whole of it in the address above."""
    yield from _party(greeting, page, 7 if " " in greeting["name"] else 5)
    greeted = greeting["name"].split()[-1]
    for found in _ANY_NAME.finditer(greeting.string, 0, greeting.start()):
        if greeted in found["name"].split():
            yield from _party(found, page, 7.5)


def _party(
    found: re.Match[str], page: int, weight: float, role: str = "", *, line: int = 0
) -> Iterator[Find]:
    """`line` says which line to keep, if the match has run into a heading or an address."""
    text, (start, end) = found.string, found.span("name")
    cut = text.find("\n", start, end)
    is_whole = cut < 0 or (line == 0 and is_company(found["name"]))
    if not is_whole and cut - text.rfind("\n", 0, cut) < _SHORT_LINE:
        start, end = (cut + 1, end) if line else (start, cut)
    name, label = " ".join(text[start:end].split()).rstrip(","), " ".join(role.lower().split())
    if known_as := identity(name):
        term = Term(kind=Kind.PARTY, text=name, label="" if label == "party" else label)
        yield Find(term, page, start, end, weight, known_as)

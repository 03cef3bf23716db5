"""From key terms to the part of a statement that is fixed when a request is sent."""

import math
import re
import unicodedata
from collections.abc import Sequence

from voicecore.errors import BadTermError, StatementTooLongError
from voicecore.statements.models import MAX_PHRASES, Kind, Phrase, Role, Statement, Term
from voicecore.statements.pace import CLOSING_SECONDS, MAX_STATEMENT_SECONDS
from voicecore.statements.patterns import Lattice
from voicecore.statements.scanning import NUMBER_WORDS, scan
from voicecore.statements.spans import Figure

MAX_TERM_CHARACTERS = 300
MAX_LABEL_CHARACTERS = 60

_MAX_TERMS = MAX_PHRASES - 3  # The signer, the date and the fresh words have a phrase each.
_HIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u2060\ufeff]")  # Left by word processors.
_TIME_UNIT = re.compile(r"\b(?:minute|hour|hr|day|night|week|month|quarter|year|yr)s?\b", re.I)
_PLURAL = re.compile(r"(?:(?! of | for | per ).)*[^su'’\W]s(?: (?:of|for|per) .*)?", re.I)


def check_term(term: Term) -> None:
    """Raise BadTermError, with the cause and the fix, if the term cannot be read aloud."""
    match term.kind:
        case Kind.TITLE:
            _assent(term, ".")
        case Kind.PARTY:
            _party(term, "with", ".")
        case _:
            _sentence(term)


def compose(signer: str, terms: Sequence[Term]) -> Statement:
    if len(terms) > _MAX_TERMS:
        raise StatementTooLongError("There are too many terms to read aloud. Keep the key ones.")
    titles = [term for term in terms if term.kind is Kind.TITLE]
    if len(titles) != 1:
        raise BadTermError("A statement needs exactly one title.")
    parties = [term for term in terms if term.kind is Kind.PARTY]
    statement = Statement(
        phrases=(
            make_phrase(f"I, {_tidy(signer, 'The signer’s name')},", Role.NAME),
            _assent(titles[0], "" if parties else "."),
            *_parties(parties),
            *(_sentence(term) for term in terms if term.kind not in (Kind.TITLE, Kind.PARTY)),
        )
    )
    seconds = statement.seconds + CLOSING_SECONDS
    if seconds > MAX_STATEMENT_SECONDS:
        raise StatementTooLongError(
            f"The statement would take about {math.ceil(seconds)} seconds to read, and the limit "
            f"is {MAX_STATEMENT_SECONDS}. Shorten or remove some terms."
        )
    return statement


def plain_statement(*phrases: str) -> Statement:
    """Return a statement of any English, such as the words of a real recording."""
    return Statement(phrases=tuple(make_phrase(" ".join(text.split())) for text in phrases))


def make_phrase(text: str, role: Role = Role.TERM) -> Phrase:
    # Twice, so that the spoken form comes from the display, as the check's readings will.
    spans = scan("".join(span.display for span in scan(text, role)), role)
    spoken = re.sub(r" (?=[,.;:!?])", "", " ".join("".join(s.spoken for s in spans).split()))
    if not Lattice(span.pattern for span in spans).nodes:
        raise BadTermError(f"“{text}” has no words to read aloud.")
    return Phrase(display="".join(span.display for span in spans), spoken=spoken, role=role)


def _assent(title: Term, ending: str) -> Phrase:
    text = _tidy(title.text, "The title")
    article = "" if re.match(r"(?i:the|this) ", text) else "the "
    return make_phrase(_ended(f"accept {article}{text}", ending), Role.ASSENT)


def _parties(parties: Sequence[Term]) -> list[Phrase]:
    if len(parties) < 2:
        return [_party(party, "with", ".") for party in parties]
    *others, last = parties
    return [
        *(
            _party(party, "" if place else "between", "," if place < len(others) - 1 else "")
            for place, party in enumerate(others)
        ),
        _party(last, "and", "."),
    ]


def _party(party: Term, lead: str, ending: str) -> Phrase:
    label = _label(party)
    capacity = f" as {label}" if label and not re.match(r"(?i:party)\b", label) else ""
    text = f"{lead} {_tidy(party.text, 'A party’s name')}{capacity}".lstrip()
    return make_phrase(_ended(text, ending), Role.NAME)


def _sentence(term: Term) -> Phrase:
    text, label = _tidy(term.text, f"The {term.kind}"), _label(term)
    text = "".join(str(unicodedata.decimal(mark, mark)) for mark in text)
    text = re.sub(r" ?/ ?(?=(?:hour|hr|day|week|month|mo|quarter|year|yr)\b)", " per ", text)
    _require_kind(term.kind, text)
    if term.kind is Kind.TEXT:
        text = f"{label}: {text}" if label else text
        return make_phrase(_ended(text[0].upper() + text[1:], "."))
    verb = "are" if _PLURAL.fullmatch(label) else "is"
    return make_phrase(_ended(f"The {label or term.kind} {verb} {text}", "."))


def _require_kind(kind: Kind, text: str) -> None:
    spans = [span for span in scan(text, Role.TERM) if span.pattern]
    figures = {span.figure for span in spans}
    has_number = Figure.NUMBER in figures or any(s.display.lower() in NUMBER_WORDS for s in spans)
    if kind is Kind.DATE and Figure.DATE not in figures:
        raise BadTermError(f"“{text}” holds no date. Write it like 2 January 2027, or as text.")
    if kind is Kind.DURATION and not (has_number and _TIME_UNIT.search(text)):
        raise BadTermError(
            f"“{text}” needs a number and a unit of time. Write it like 12 months, or as text."
        )
    if kind is Kind.AMOUNT and not figures & {Figure.MONEY, Figure.PERCENTAGE}:
        if not has_number:
            raise BadTermError(f"“{text}” holds no amount. Write it like 1,250.50 USD, or as text.")
        if all(span.figure or span.display.lower() in NUMBER_WORDS for span in spans):
            raise BadTermError(f"“{text}” has no currency or unit. Write it like 1,250.50 USD.")


def _label(term: Term) -> str:
    if not term.label.strip():
        return ""
    label = _tidy(term.label, "A label", limit=MAX_LABEL_CHARACTERS).rstrip(": ")
    return re.sub(r"^(?i:the) ", "", label)


def _tidy(text: str, what: str, *, limit: int = MAX_TERM_CHARACTERS) -> str:
    if len(text) > limit:
        raise BadTermError(f"{what} is too long to read aloud. Keep it to {limit} characters.")
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())
    if _HIDDEN.search(text):
        raise BadTermError(f"{what} holds a hidden control character. Type it again.")
    if not any(unicodedata.category(mark)[0] in "LNS" for mark in text):
        raise BadTermError(f"{what} is empty.")
    return text


def _ended(text: str, ending: str) -> str:
    text = text.rstrip(",;: ")
    return text if ending == "." and text.endswith((".", "!", "?")) else text + ending

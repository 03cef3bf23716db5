"""Finds amounts, dates and durations, and what each is for."""

from collections.abc import Iterable, Iterator

from voicecore.statements import Kind, Term
from voicesig.documents.terms.amounts import find_amounts
from voicesig.documents.terms.dates import find_dates
from voicesig.documents.terms.durations import find_durations
from voicesig.documents.terms.labels import meaning_of
from voicesig.documents.terms.proposals import Find, Value


def find_values(text: str, page: int) -> Iterator[Find]:
    dates, durations = list(find_dates(text)), list(find_durations(text))
    amounts = find_amounts(_without([*dates, *durations], text))
    for kind, values in ((Kind.AMOUNT, amounts), (Kind.DATE, dates), (Kind.DURATION, durations)):
        last_end = 0
        for each in values:
            label, weight, purpose = meaning_of(kind, text, each.start, each.end, last_end=last_end)
            last_end = each.end
            term = Term(kind=kind, text=" ".join(each.written.split()), label=label)
            yield Find(term, page, each.start, each.end, weight, each.identity, purpose)


def _without(values: Iterable[Value], text: str) -> str:
    """So that neither "2027 EUR" nor "EUR 30" is found in "May 2027 EUR" or "EUR 30 days"."""
    characters = list(text)
    for value in values:
        characters[value.start : value.end] = "#" * (value.end - value.start)
    return "".join(characters)

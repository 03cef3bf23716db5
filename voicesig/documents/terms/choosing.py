"""Reads every page, and keeps the best of what it finds that can be seen and said."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache, partial

import pypdfium2 as pdfium

from voicecore.statements import BadTermError, Kind, Term, check_term
from voicesig.documents.drawing import has_ink
from voicesig.documents.errors import DamagedDocumentError
from voicesig.documents.terms.parties import find_parties
from voicesig.documents.terms.proposals import Find, Proposal
from voicesig.documents.terms.text import PageText
from voicesig.documents.terms.title import find_titles, title_from
from voicesig.documents.terms.values import find_values

MAX_PROPOSALS = 12

_MOST = {Kind.TITLE: 1, Kind.PARTY: 4, Kind.AMOUNT: 4, Kind.DATE: 4, Kind.DURATION: 3}
_LEAST_WEIGHT = 3
_TELLING = 4.5  # Anything less is proposed only where there is little else of its kind.
_SURE_PARTY = 10
_PARTY_PAGES = 3  # At each end: the preamble or cover, and the signature block.
_MAX_LOOKS = 40  # Each draws a part of a page.
_MAX_PAGE_CHARACTERS = 30_000


def propose(pdf: bytes, filename: str) -> tuple[Proposal, ...]:
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            chosen = list(_choose(document, _ranked(list(_find_all(document)))))
    except pdfium.PdfiumError as error:
        raise DamagedDocumentError(
            "The PDF is damaged: not all of its pages can be shown. Export it again."
        ) from error
    if not chosen or chosen[0].term.kind is not Kind.TITLE:
        named = Term(kind=Kind.TITLE, text=title_from(filename) or "Document")
        chosen.insert(
            0, Proposal(named if _fits(named) else Term(kind=Kind.TITLE, text="Document"), None)
        )
    return tuple(chosen[:MAX_PROPOSALS])


def _find_all(document: pdfium.PdfDocument) -> Iterator[Find]:
    count = len(document)
    for index in range(count):
        with closing(document[index]) as page:
            read = PageText(page, index)
            text = read.text[:_MAX_PAGE_CHARACTERS]
            if index == 0:
                yield from find_titles(read)
            if index < _PARTY_PAGES or index >= count - _PARTY_PAGES:
                yield from find_parties(text, index)
            yield from find_values(text, index)


def _ranked(finds: list[Find]) -> list[Find]:
    # Once both sides are known, any other company named is a bank, an insurer or a court.
    sure = {f.identity for f in finds if f.term.kind is Kind.PARTY and f.weight >= _SURE_PARTY}
    least = dict.fromkeys(Kind, _LEAST_WEIGHT) | (
        {Kind.PARTY: _SURE_PARTY} if len(sure) > 1 else {}
    )
    return sorted(
        (find for find in finds if find.weight >= least[find.term.kind]),
        key=lambda find: (
            find.term.kind is not Kind.TITLE,
            find.term.kind is not Kind.PARTY,
            -find.weight,
            find.page,
            find.start,
        ),
    )


def _choose(document: pdfium.PdfDocument, finds: list[Find]) -> Iterator[Proposal]:
    opened = lru_cache(maxsize=2)(partial(_open, document))
    taken: list[Find] = []
    counts: Counter[Kind] = Counter()
    looks = 0
    for find in finds:
        kind = find.term.kind
        if counts[kind] == _MOST[kind] or any(_repeats(find, each) for each in taken):
            continue
        if (find.weight < _TELLING and counts[kind] >= 2) or not _fits(find.term):
            continue
        if (looks := looks + 1) > _MAX_LOOKS or len(taken) == MAX_PROPOSALS:
            return
        page, text = opened(find.page)
        if (box := text.box(find.start, find.end)) and has_ink(page, box):
            taken.append(find)
            counts[kind] += 1
            yield Proposal(find.term, box)


def _open(document: pdfium.PdfDocument, index: int) -> tuple[pdfium.PdfPage, PageText]:
    page = document[index]
    return page, PageText(page, index)


def _repeats(find: Find, taken: Find) -> bool:
    if find.term.kind is not taken.term.kind:
        return False
    if find.term.kind is Kind.PARTY:
        words, known = set(find.identity.split()), set(taken.identity.split())
        return words == known or (find.weight < _SURE_PARTY and (words <= known or known <= words))
    same_purpose = find.term.kind is not Kind.AMOUNT and find.purpose == taken.purpose != ""
    return same_purpose or find.identity == taken.identity


def _fits(term: Term) -> bool:
    try:
        check_term(term)
    except BadTermError:
        # An ambiguous value is still a key term. The sender is asked what it means.
        return term.kind in (Kind.DATE, Kind.AMOUNT, Kind.DURATION)
    return True

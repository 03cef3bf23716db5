"""Finds what a document calls itself."""

import re
import statistics
from collections.abc import Iterator
from pathlib import PureWindowsPath

from voicecore.statements import Kind, Term
from voicesig.documents.terms.proposals import Find
from voicesig.documents.terms.text import PageText

_NAMES = (
    "agreement|contract|lease|deed|addendum|amendment|licen[cs]e|memorandum|note|order|waiver"
    "|release|statement of work|bill of sale|offer|letter|nda|quot(?:e|ation)|proposal|consent"
    "|power of attorney|guarant(?:ee|y)|assignment|term sheet|terms (?:of|and) \\w+|resolution|form"
)
_NAMES_A_DOCUMENT = re.compile(rf"\b(?:{_NAMES})\b", re.IGNORECASE)
_SELF_REFERENCE = re.compile(
    rf"\b(?:This|THIS)\s+(?P<title>(?:[A-Z][\w-]*\s+(?:(?:and|of|&)\s+)?){{1,6}}(?i:{_NAMES}))\b"
)
_LINE = re.compile(r"(?m)^ *(?P<subject>(?i:re|subject) ?: *)?(?P<words>\S.*?) *$")
_PROSE = re.compile(
    r"(?i:^(?:this|dear|page|\d+[.)]) |\b(?:is|are|shall|will|between)\b)|[,;:]$|: "
)
_JOINS = re.compile(r"(?i:\b(?:of|for|and|to)|[&-])$")
_LINES_READ = 25
_MAX_WORDS = 12
_LARGER = 1.12


def find_titles(page: PageText) -> Iterator[Find]:
    lines = list(_LINE.finditer(page.text))[: _LINES_READ * 4]
    if not lines:
        return
    sizes = [round(page.size(line.start("words")), 1) for line in lines]
    body = statistics.median(
        size for size, line in zip(sizes, lines, strict=True) for _ in line["words"].split()
    )
    for at, line in enumerate(lines):
        large = sizes[at] > body * _LARGER
        if at >= _LINES_READ and not large:
            continue
        start, end = line.span("words")
        for after in range(at + 1, min(at + 3, len(lines))):  # A title may run over lines.
            unfinished = not _NAMES_A_DOCUMENT.search(page.text[start:end]) and large
            if sizes[after] != sizes[at] or not (unfinished or _JOINS.search(page.text[start:end])):
                break
            end = lines[after].end("words")
        words = page.text[start:end]
        if _reads_as_heading(words):
            named = bool(_NAMES_A_DOCUMENT.search(words))
            capitals = not re.search(r"\b[a-z]{5,}", words)
            if large or line["subject"] or (named and (capitals or at == 0)):
                prominence = min(sizes[at] / max(body, 1), 2.5) * 2 + bool(line["subject"])
                yield _title(page, start, end, 2 + 5 * named + prominence - min(at, 15) / 5)
    if found := _SELF_REFERENCE.search(page.text):
        yield _title(page, *found.span("title"), 7.2)


def title_from(filename: str) -> str:
    name = re.sub(r"(?i:\.(?:pdf|docx))+$", "", PureWindowsPath(filename).name)
    return " ".join(re.findall(r"[^\W_]+(?:['’][^\W_]+)?", name)[:_MAX_WORDS])[:80].strip()


def _reads_as_heading(words: str) -> bool:
    letters = sum(character.isalpha() for character in words)
    return (
        len(words.split()) <= _MAX_WORDS
        and letters >= max(3, len(words) / 2)  # Fonts with no map to Unicode give mere signs.
        and not _PROSE.search(words)
    )


def _title(page: PageText, start: int, end: int, weight: float) -> Find:
    text = " ".join(page.text[start:end].split()).rstrip(".")
    return Find(Term(kind=Kind.TITLE, text=text), page.index, start, end, weight, "")

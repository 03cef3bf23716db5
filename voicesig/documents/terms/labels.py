"""Says what a value is for, from the words around it, and so how much it matters."""

import re
from typing import NamedTuple

from voicecore.statements import Kind
from voicesig.documents.terms.cues import CUES, Cue

_UNLABELLED = {Kind.AMOUNT: 4.0, Kind.DATE: 4.0, Kind.DURATION: 1.0}
_REACH = 170  # Characters.
_BEFORE = {cue: re.compile(rf"\b(?:{cue.before})\b") for cues in CUES.values() for cue in cues}
_AFTER = {cue: re.compile(cue.after) for cues in CUES.values() for cue in cues if cue.after}
_SENTENCE_END = re.compile(r"(?<!\bInc)(?<!\bLtd)(?<!\bCo)(?<!\bNo)(?<!\b[A-Z])[.;]\s+(?=[A-Z(\d])")
_HEADING = re.compile(r"[\d.\s]*[A-Z][\w-]*(?: [\w-]+){0,3}\Z")
_ROW = re.compile(r"\n(?P<name>[A-Z][A-Za-z-]*(?: [A-Za-z-]+){0,3})(?P<colon> ?:)?\s*\Z")
_NEW_ROW = re.compile(r"\n(?=[A-Z][A-Za-z -]{1,30}:)")
_DEFINED = re.compile(r"\)?[^.;()\d]{0,25}\((?:the |an? )?[“\"](?P<name>[A-Za-z -]{3,30})[”\"]")
_NOUNS = {
    Kind.AMOUNT: "fee|price|rent|salary|deposit|amount|rate|bonus|charge|cost|payment|credit|value",
    Kind.DATE: r"date|deadline",
    Kind.DURATION: r"term|period|duration|time",
}
_RANGE = re.compile(r"\s*(?:to|\u2013|-|and)\s*")
_OPENS_A_RANGE = re.compile(r"(?:to|until|through|\u2013|-) ?(?:\d\d?[ ./a-z]|[A-Z][a-z.]+ \d)")
_WITHIN = re.compile(r"\b(?:within|after|every) $")
_RENEWED = re.compile(r"\b(?:successive|additional|further|renews? for) (?:\w+ )?$")


class Meaning(NamedTuple):
    label: str
    weight: float
    purpose: str  # The label in our words, where `label` may be in the document's.


def meaning_of(kind: Kind, text: str, start: int, end: int, *, last_end: int) -> Meaning:
    """Words before `last_end` describe the previous value of this kind, and not this one."""
    since = max(start - _REACH, last_end, _row_start(text, start, end))
    before = ("" if since else "\n") + text[since:start]
    after = " ".join(text[end : end + 70].split())
    for named in (_DEFINED.match(after), _ROW.search(before)):
        if named and (meaning := _by_its_name(kind, named["name"].lower())):
            return meaning
    if kind is Kind.DATE and not last_end and _heads_a_letter(text, start, end):
        return Meaning("date", 5, "date")
    sentence = _sentence(before)
    if kind is Kind.DATE and last_end and _RANGE.fullmatch(before):
        cue = _nearest(kind, "end")
    elif kind is Kind.DURATION and _RENEWED.search(sentence):
        cue = _nearest(kind, "renewal")
    else:
        cue = _following(kind, after) or _nearest(kind, sentence)
    if kind is Kind.DATE and (cue is None or cue.vague) and _OPENS_A_RANGE.match(after):
        cue = _nearest(kind, "start")
    is_time_limit = kind is Kind.DURATION and _WITHIN.search(sentence)
    if cue is None or (is_time_limit and cue.label not in ("payment term", "delivery time")):
        return Meaning("", _UNLABELLED[kind], "")
    return Meaning(cue.label, cue.weight, cue.label)


def _row_start(text: str, start: int, end: int) -> int:
    """In a row of several figures, the nearest heading above may be another column's."""
    line_start = max(text.rfind("\n", 0, start), 0)
    line = text[line_start:end] + text[end : end + _REACH].partition("\n")[0]
    is_a_later_cell = line.strip() == text[start:end] and text[line_start - 1].isdigit()
    return line_start if "\t" in line or is_a_later_cell else 0


def _heads_a_letter(text: str, start: int, end: int) -> bool:
    on_its_own_line = text[start - 1 : start] in ("", "\n") and text.startswith("\n", end)
    return on_its_own_line and "\nDear " in text[end : end + 2 * _REACH]


def _by_its_name(kind: Kind, name: str) -> Meaning | None:
    """From a table's caption, or a definition such as (the "Closing Date")."""
    if not re.fullmatch(rf"(?!the |this |an? )(?:\S+ ){{0,2}}(?:{_NOUNS[kind]})s?", name):
        return None
    cue = _nearest(kind, name) or Cue(name, 5, "")
    return Meaning(name, cue.weight + 1 if cue.weight else 0, cue.label)


def _sentence(before: str) -> str:
    """The value's sentence so far, with a heading such as "3. Rent." that leads it."""
    *earlier, sentence = _SENTENCE_END.split(_NEW_ROW.split(before)[-1])
    heading = earlier[-1] if earlier and _HEADING.match(earlier[-1]) else ""
    return " ".join(f"{heading} {sentence}".lower().split()) + " "


def _following(kind: Kind, after: str) -> Cue | None:
    words = after.lower().lstrip("’') ")
    return next((cue for cue in CUES[kind] if cue.after and _AFTER[cue].match(words)), None)


def _nearest(kind: Kind, words: str) -> Cue | None:
    """The cue that ends last, and of two that end together the longer."""
    found = [
        ((not cue.vague, match.end(), -match.start()), cue)
        for cue in CUES[kind]
        for match in _BEFORE[cue].finditer(words)
    ]
    return max(found)[1] if found else None

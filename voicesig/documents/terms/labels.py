"""Says what a value is for, from the words around it, and so how much it matters."""

import re
from typing import NamedTuple

from voicecore.statements import Kind

UNLABELLED = {Kind.AMOUNT: 4.0, Kind.DATE: 4.0, Kind.DURATION: 1.0}
_REACH = 170  # Characters.


class _Cue(NamedTuple):
    label: str
    weight: float
    before: str  # Words that may come anywhere earlier in the sentence.
    after: str = ""  # Words that follow at once.
    vague: bool = False  # Counts only if no other cue does.


_CUES = {
    Kind.AMOUNT: (
        _Cue("purchase price", 10, "purchase price|sale price"),
        _Cue("price", 9, "price|consideration"),
        _Cue("rent", 10, "rent|rental", "(?:in|as) rent"),
        _Cue("salary", 10, "salary|wages?|remuneration|base pay"),
        _Cue("principal", 10, "principal|loan|lends?|borrows?"),
        _Cue("total", 9.5, "total|contract (?:sum|value)"),
        _Cue("fee", 9, "fees?", "(?:\\w+ )?fee"),
        _Cue("retainer", 8, "retainer", "retainer"),
        _Cue("rate", 8, "rate"),
        _Cue("deposit", 7, "deposit|down payment|earnest money", "(?:(?:\\w+ ){0,3}as an? )?(?:\\w+ )?deposit"),
        _Cue("advance", 7, "an advance"),
        _Cue("bonus", 6, "bonus", "(?:\\w+ )?bonus"),
        _Cue("royalty", 7, "royalt(?:y|ies)"),
        _Cue("instalment", 6, "instal?lments?", "instal?lments?"),
        _Cue("balance", 6, "balance|remainder|remaining"),
        _Cue("severance", 8, "severance"),
        _Cue("settlement", 9, "settlement"),
        _Cue("investment", 9, "invests?|investment|purchase amount"),
        _Cue("budget", 6, "budget"),
        _Cue("allowance", 5, "allowance|stipend"),
        _Cue("liability cap", 5.5, "(?:total |aggregate )?liability(?! insurance)|cap amount"),
        _Cue("damages", 5, "damages|penalty"),
        _Cue("late fee", 3, "late (?:payment )?(?:fee|charge)s?", "late (?:fee|charge)"),
        _Cue("insurance", 3, "insurance", "(?:per|each) (?:occurrence|claim)"),
        _Cue("expenses", 3, "expenses?"),
        _Cue("payment", 7, "pays?|paid|payments?|payable|compensation|costs?|charges?", vague=True),
    ),
    Kind.DATE: (
        _Cue("effective date", 9, "effective|takes? effect|into (?:force|effect)|as of"),
        _Cue("start date", 9, "start(?:s|ing)?|commenc\\w+|begin(?:s|ning)?|first day"),
        _Cue("end date", 8, "end(?:s|ing)?|expir\\w+|terminat\\w+|until|through|last day"),
        _Cue("closing date", 8, "closing"),
        _Cue("completion date", 8, "complet\\w+|finish\\w*"),
        _Cue("delivery date", 7, "deliver\\w*"),
        _Cue("maturity date", 8, "matur\\w+|repa(?:y|id)"),
        _Cue("event date", 8, "event|wedding|takes? place"),
        _Cue("due date", 6.5, "due|payable|paid|pay"),
        _Cue("date of birth", 0, "born|birth"),
        _Cue("", 0, "version|revised|updated|printed|regulation|directive"),
        _Cue("agreement date", 7, "dated|made|entered into"),
        _Cue("deadline", 6, "no later than|on or before|deadline|by(?= *$)", vague=True),
        _Cue("date", 5, "date|signed", vague=True),
    ),
    Kind.DURATION: (
        _Cue(
            "term",
            8.5,
            "term|duration|(?:subscription|rental|lease|licen[cs]e|hire) period",
            "(?:\\w+ )?(?:term|lease|tenancy|subscription|contract)",
        ),
        _Cue("renewal term", 4.5, "renew\\w*(?: terms?)?|successive|extend\\w*", "renewal"),
        _Cue(
            "notice period",
            5.5,
            "notice(?: period)?",
            "(?:of )?(?:(?:prior|advance|written) )*notice",
        ),
        _Cue("probation period", 5.5, "probation\\w*|trial period", "probation|trial"),
        _Cue("payment term", 5, "payment (?:terms?|period)|invoices?|payable|due|pay|net"),
        _Cue("confidentiality period", 6, "(?:term of )?confidential\\w*|surviv\\w+|secret"),
        _Cue("warranty period", 5, "warrant\\w+|guarantee\\w*", "warranty|guarantee"),
        _Cue("restricted period", 5, "compet[ei]\\w*|solicit\\w*"),
        _Cue(
            "leave",
            3,
            "holidays?|vacation|leave",
            "(?:of )?(?:\\w+ ){0,2}(?:holiday|vacation|leave)",
        ),
        _Cue("", 1, "cure[ds]?|remed\\w+|breach|liabil\\w+|delet\\w+|dispute\\w*|force majeure"),
        _Cue(
            "term",
            7.5,
            "continues?|lasts?|runs?|in (?:full )?(?:force|effect)|expires?|ends?",
            vague=True,
        ),
        _Cue("period", 3, "period of", vague=True),
    ),
}
_BEFORE = {cue: re.compile(rf"\b(?:{cue.before})\b") for cues in _CUES.values() for cue in cues}
_SENTENCE_END = re.compile(r"(?<!\bInc)(?<!\bLtd)(?<!\bCo)(?<!\bNo)(?<!\b[A-Z])[.;]\s+(?=[A-Z(\d])")
_HEADING = re.compile(r"(?:^|\n)[\d. ]*[A-Z][\w-]*(?: [\w-]+){0,3}\Z")
_ROW = re.compile(r"\n ?(?P<caption>[A-Z][A-Za-z-]*(?: [A-Za-z-]+){0,3})(?P<colon> ?:)?\s*\Z")
_NEW_ROW = re.compile(r"\n(?=[A-Z][A-Za-z -]{1,30}:)")
_DEFINED = re.compile(r"\)?[^.;()\d]{0,25}\((?:the |an? )?[“\"](?P<name>[A-Za-z -]{3,30})[”\"]")
_RANGE = re.compile(r"\d{2}\s*(?:to|–|-|and)\s*\Z")  # noqa: RUF001
_WITHIN = re.compile(r"\b(?:within|than|after|every) $")


def label_for(kind: Kind, text: str, start: int, end: int, *, last_end: int) -> tuple[str, float]:
    """Words before `last_end` describe the previous value of this kind, and not this one."""
    before, after = text[max(start - _REACH, 0) : start], " ".join(text[end : end + 70].split())
    if start <= _REACH:
        before = f"\n{before}"
    if (defined := _DEFINED.match(after)) and (cue := _nearest(kind, defined["name"])):
        return _own_words(defined["name"], cue), cue.weight + 1
    if (row := _ROW.search(before)) and (cue := _nearest(kind, row["caption"])):
        if row["colon"] or not re.search(
            r" (?:of|is|on|for|be|to|at|by|a|the|within|are)$", row["caption"]
        ):
            return _own_words(row["caption"], cue), cue.weight + 1
    following = after.lower().lstrip("’') ")
    for cue in _CUES[kind]:
        if cue.after and re.match(rf"(?:{cue.after})", following):
            return cue.label, cue.weight
    if kind is Kind.DATE and _RANGE.search(before):
        return "end date", 8
    if kind is Kind.DATE and re.search(r"\bfrom\s*$", before) and "effect" not in before[-20:]:
        return "start date", 8.5
    sentence = _sentence(before[max(len(before) - (start - last_end), 0) :])
    if (cue := _nearest(kind, sentence)) is None:
        return "", UNLABELLED[kind]
    if kind is Kind.DURATION and _WITHIN.search(sentence) and cue.label != "payment term":
        return "", UNLABELLED[kind]  # A time limit for some step, whatever its sentence is about.
    return cue.label, cue.weight


def _sentence(before: str) -> str:
    """The value's sentence so far, with a heading such as "3. Rent." that leads it."""
    *earlier, sentence = _SENTENCE_END.split(_NEW_ROW.split(before)[-1])
    heading = earlier[-1] if earlier and _HEADING.match(earlier[-1]) else ""
    return " ".join(f"{heading} {sentence}".split()) + " "


def _nearest(kind: Kind, words: str) -> _Cue | None:
    """The cue that ends last, and of two that end together the longer."""
    words = words.lower()
    found = [
        ((not cue.vague, match.end(), -match.start()), cue)
        for cue in _CUES[kind]
        for match in _BEFORE[cue].finditer(words)
    ]
    return max(found)[1] if found else None


def _own_words(caption: str, cue: _Cue) -> str:
    """The document's own name for the value, if that is short enough to say."""
    words = caption.lower().split()
    return " ".join(words) if len(words) <= 3 and words not in (["total"], ["dated"]) else cue.label

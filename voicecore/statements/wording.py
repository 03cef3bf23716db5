"""Whatever is not a figure: words, initials, abbreviations and symbols."""

import re
import unicodedata

from voicecore.statements.numbers import numeral_pattern
from voicecore.statements.patterns import either
from voicecore.statements.spans import Span, figure_span, spelled

_ABBREVIATIONS = {
    "inc": "(incorporated|inc)",
    "corp": "(corporation|corp)",
    "co": "(company|co)",
    "ltd": "(limited|ltd)",
    "pty": "(p. t. y.|proprietary)",
    "plc": "p. l. c.",
    "gmbh": "g. m. b. h.",
    "bros": "(brothers|bros)",
    "dr": "(doctor|drive)",
    "mr": "mister",
    "mrs": "missus",
    "prof": "(professor|prof)",
    "jr": "junior",
    "sr": "senior",
    "st": "(saint|street)",
    "ave": "(avenue|ave)",
    "dept": "department",
    "vs": "(versus|v. s.)",
    "etc": "et cetera",
    "incl": "(including|inclusive of)",
    "excl": "(excluding|exclusive of)",
    "approx": "approximately",
    "p.a": "(per annum|per year|p. a.)",
    "e.g": "(for example|e. g.)",
    "mo": "(month|mo)",
    "yr": "year",
    "yrs": "years",
    "hr": "(hour|h. r.)",
    "hrs": "hours",
}
_ROMAN = {"II": "(two|the second)", "III": "(three|the third)", "IV": "(four|the fourth|i. v.)"}
_SYMBOLS = {
    "&": "and", "+": "(plus|and)", "@": "at", "%": "percent", "§": "section", "=": "equals",
    "#": "(number|hash|)", "<": "less than", ">": "(more|greater) than", "≤": "at most",
    "≥": "at least", "\u00d7": "(times|by)", "/": "(|slash|per|or)", "~": "(about|approximately)",
}  # fmt: skip
_PAUSES = ",.;:!?"

_NUMBER_SIGN = re.compile(r"N[or]\.(?= ?[0-9])")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z](?![^\W0-9])")
_LETTERS = re.compile(r"[^\W0-9_]+(?:['’][^\W0-9_]+)*")
_DIGITS = re.compile(r"[0-9]+")
_CAMEL_CASE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def wording_span(text: str, at: int) -> Span:
    """Return the span that starts at `at`. Its display is the text as it stands."""
    if found := _NUMBER_SIGN.match(text, at):
        return _said(found[0], "(number|no)")
    if found := _INITIALS.match(text, at):
        letters = spelled(found[0].replace(".", ""))
        return _said(_with_stop(text, found), _ABBREVIATIONS.get(found[0], letters))
    if found := _LETTERS.match(text, at):
        return _word_span(text, found)
    if found := _DIGITS.match(text, at):
        return _said(found[0], numeral_pattern(found[0]))
    mark = text[at]
    if mark in _SYMBOLS:
        return _said(mark, _SYMBOLS[mark])
    if text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit():
        return _said(mark, "(point|dot|)" if mark == "." else "(|to|dash)")
    if mark == "." and text[at + 1 : at + 2].islower():
        return _said(mark, "(dot|)")
    is_kept = mark in _PAUSES or unicodedata.category(mark).startswith("M")
    return Span(display=mark, spoken=mark if is_kept else " ", pattern="")


def _word_span(text: str, found: re.Match[str]) -> Span:
    typed = found[0]
    decomposed = unicodedata.normalize("NFKD", typed.replace("’", "'")).casefold()
    word = "".join(letter for letter in decomposed if letter.isalpha() or letter == "'")
    options = [word]
    if typed.isascii() and typed.isalpha():
        if typed.isupper() and len(typed) <= 5:
            options.append(spelled(typed))
        elif 1 < len(parts := _CAMEL_CASE.findall(typed)) <= 4:  # "OpenWidget".
            options.append(" ".join(spelled(p) if p.isupper() else p.lower() for p in parts))
    if typed in _ROMAN:
        return _said(typed, _ROMAN[typed])
    if word in _ABBREVIATIONS and text[found.end() : found.end() + 1] != "-":  # Not "co-owner".
        is_sure = text.startswith(".", found.end()) or not re.search("[aeiou]", word)
        if is_sure and (not typed.isupper() or len(typed) > 2):
            return _said(_with_stop(text, found), _ABBREVIATIONS[word])
        options.append(_ABBREVIATIONS[word])
    if len(typed) == 1 and typed.isupper() and typed.isascii():
        return Span(display=_with_stop(text, found), spoken=typed, pattern=either(*options))
    return Span(display=typed, spoken=typed, pattern=either(*options))


def _with_stop(text: str, found: re.Match[str]) -> str:
    """Take in an abbreviation's full stop, unless it also ends the phrase."""
    return found[0] + ("." if text.startswith(".", found.end(), len(text) - 1) else "")


def _said(display: str, pattern: str) -> Span:
    spoken = figure_span(None, display, pattern).spoken
    return Span(display=display, spoken=f" {spoken} ", pattern=pattern)

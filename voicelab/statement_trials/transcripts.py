"""Misreadings by real people, made by changing the text and leaving the recording alone.

A "not" that is put into the text is one that the reader dropped, and so on.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from voicecore.audio import RATE_HZ, Samples
from voicecore.statements import Phrase, Role, Statement
from voicecore.statements.dates import MONTHS
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.words.statement.misreadings import AUXILIARIES, COUNTS, MULTIPLES, TWINS
from voicelab.corpus import Clip
from voicelab.errors import BadCorpusError
from voicelab.statement_trials.cases import RIGHT, Case
from voicelab.words_trials.recordings import every_second_speaker
from voicelab.words_trials.swaps import SWAPS, near_swap

_WORDS_IN_A_READING = 40
_DIGITS_IN_A_READING = 10
_WORDS_IN_A_STRAY_PHRASE = 4
_GAP = np.zeros(RATE_HZ // 10, np.float32)
_LONG_WORD_LETTERS = 6

Reading = list[list[Clip]]  # The clips of each phrase.


def readings(clips: Sequence[Clip], *, held_out: bool) -> list[Reading]:
    """Join each speaker's clips into readings. Every second speaker was held out from tuning."""
    found: list[Reading] = []
    for own in every_second_speaker(clips, held_out=held_out):
        if all(clip.text in COUNTS for clip in own):  # Single digits make one long number.
            random.Random(own[0].speaker).shuffle(own)  # noqa: S311
            size = _DIGITS_IN_A_READING
            found += [[own[start : start + size]] for start in range(0, len(own), size)]
            continue
        found.append([])
        for clip in own:
            if sum(len(phrase[0].text.split()) for phrase in found[-1]) >= _WORDS_IN_A_READING:
                found.append([])
            found[-1].append([clip])
    if not found:
        raise BadCorpusError("The corpus needs transcripts from at least two speakers.")
    return found


def recording(reading: Reading) -> Samples:
    clips = [clip.decode() for phrase in reading for clip in phrase]
    return np.concatenate([part for samples in clips for part in (samples, _GAP)])


def cases(reading: Reading, strays: Sequence[str], rng: random.Random) -> Iterator[Case]:
    """Yield the right text, and one wrong text of each kind that these words allow."""
    texts = [" ".join(clip.text for clip in phrase).lower().split() for phrase in reading]
    yield Case(RIGHT, _statement(texts))
    changes: dict[str, list[tuple[int, list[str]]]] = {}
    for number, words in enumerate(texts):
        for place in range(len(words)):
            for kind, written in _changes(words, place, rng):
                changed = [*words[:place], *written, *words[place + 1 :]]
                changes.setdefault(kind, []).append((number, changed))
    for kind, options in changes.items():
        number, changed = rng.choice(options)
        statement = _statement([*texts[:number], changed, *texts[number + 1 :]])
        yield Case(kind, statement, number)
    number, stray = rng.randrange(len(texts)), rng.choice(strays).lower().split()
    before, after = texts[:number], texts[number + 1 :]
    short = stray[:_WORDS_IN_A_STRAY_PHRASE]
    yield Case("phrase left out", _statement([*before, short, *texts[number:]]), number)
    if len(words := texts[number]) > 2 * _WORDS_IN_A_STRAY_PHRASE:
        cut = rng.randrange(1, len(words) - _WORDS_IN_A_STRAY_PHRASE)
        shorter = [*words[:cut], *words[cut + _WORDS_IN_A_STRAY_PHRASE :]]
        yield Case("four words added", _statement([*before, shorter, *after]), number)
    if stray != texts[number] and len(texts) > 1:
        yield Case("another phrase", _statement([*before, stray, *after]), number)
    for distance, kind in SWAPS.items():
        if swapped := near_swap(" ".join(texts[number]), distance, rng):
            yield Case(kind, _statement([*before, swapped.split(), *after]), number)


def _changes(words: list[str], place: int, rng: random.Random) -> Iterator[tuple[str, list[str]]]:
    """Yield what the text might have had in this word's place."""
    word = words[place]
    before, after = ["", *words][place], [*words, ""][place + 1]

    def another(choices: Sequence[str]) -> list[str]:
        return [rng.choice([choice for choice in choices if choice != word])]

    if word in COUNTS:
        yield "another number", another(COUNTS)
        yield "number word dropped", [word, *another(COUNTS[1:10] + MULTIPLES[:1] + MULTIPLES[-2:])]
    if word in TWINS:
        yield "fifteen for fifty, or the reverse", [TWINS[word]]
    if word in MULTIPLES:
        yield "another multiple", another(MULTIPLES)
    if word in (*COUNTS, *MULTIPLES) and before in (*COUNTS, *MULTIPLES):
        yield "number word added", []
    if word in MONTHS and word not in ("may", "march"):
        yield "another month", another([m for m in MONTHS if m not in ("may", "march")])
    if word in ("dollars", "pounds") and before in (*COUNTS, *MULTIPLES):
        yield "another currency", another(("dollars", "pounds", "euros", "francs"))
    if word in FRESH_WORDS:
        yield "another fresh word", another(FRESH_WORDS)
    if len(word) >= _LONG_WORD_LETTERS and word not in FRESH_WORDS:
        yield "another long word", another(("landlord", "monthly", "supplier", "payment"))
    if word in AUXILIARIES and after not in ("not", "never", "no"):
        yield "“not” dropped", [word, "not"]
    if word == "not" and before in AUXILIARIES:
        yield "“not” added", []


def _statement(texts: Sequence[list[str]]) -> Statement:
    return Statement(phrases=tuple(map(_phrase, texts)))


def _phrase(words: list[str]) -> Phrase:
    role = Role.TERM if set(words).isdisjoint(FRESH_WORDS) else Role.FRESH
    return Phrase(display=" ".join(words), spoken=" ".join(words), role=role)

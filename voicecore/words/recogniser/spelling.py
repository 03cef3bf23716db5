"""How well a spelling matches the letters that were heard, by connectionist temporal alignment."""

from collections.abc import Sequence

import numpy as np

from voicecore.dsp.spectra import Floats

_LETTERS = "etaonihsrdlumwcfgypbvk'xjqz"  # In the model's order, after the five below.
_BLANK, _GAP, _FIRST_LETTER = 0, 4, 5
_COLUMNS = {letter: n for n, letter in enumerate(_LETTERS, _FIRST_LETTER) if letter.isalpha()}
_APOSTROPHE = _FIRST_LETTER + _LETTERS.index("'")
_ANY, _WALL = 1, 2  # Columns that the model never uses are put to work.
_WORST = -12.0  # One letter must not decide.

ANY_WORD = "0"


class Transcript:
    """What the recogniser made of some speech. It cannot hear gaps or apostrophes reliably."""

    def __init__(self, letters: Floats) -> None:
        table = letters.copy()
        table[:, _BLANK] = np.logaddexp.reduce(letters[:, [_BLANK, _GAP, _APOSTROPHE]], axis=1)
        table = np.maximum(table - table.max(axis=1, keepdims=True), _WORST)
        table[:, _ANY], table[:, _WALL] = 0, -np.inf
        self._table = table

    def costs(self, texts: Sequence[Sequence[str]]) -> Floats:
        """Return how far each text, given as words, falls short of the likeliest letters, in nats.

        A word that is not spelt in English letters, such as a numeral, matches any.
        """
        chains = [_chain(words) for words in texts]
        states = np.concatenate(chains)
        ends = np.cumsum([len(chain) for chain in chains]) - 1
        # A blank may be skipped, unless it parts two of the same letter.
        skips = np.where((states[2:] != states[:-2]) & (states[1:-1] == _BLANK), 0, -np.inf)
        skips = skips.astype(np.float32)
        totals = np.where(states == _WALL, np.float32(0), np.float32(-np.inf))
        moved = totals.copy()
        for step in self._table:
            np.maximum(totals[1:], totals[:-1], out=moved[1:])
            np.maximum(moved[2:], totals[:-2] + skips, out=moved[2:])
            np.add(moved, step.take(states), out=totals)
        return np.asarray(-np.maximum(totals[ends], totals[ends - 1]))


def n_letters(words: Sequence[str]) -> int:
    return sum(column != _ANY for word in words for column in _columns(word))


def _columns(word: str) -> list[int]:
    letters = [letter for letter in word if letter.isalnum()]
    return [_COLUMNS[each] for each in letters] if _COLUMNS.keys() >= set(letters) else [_ANY]


def _chain(words: Sequence[str]) -> list[int]:
    columns = [column for word in words for column in _columns(word)]
    return [_WALL, _BLANK, *(state for column in columns for state in (column, _BLANK))]

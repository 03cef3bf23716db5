"""Forced alignment: the best path through a text's HMM states, with pauses between words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import NOISE, SILENCE, AcousticModel
from voicecore.words.lexicon import Word
from voicecore.words.model_files import Indices

# Two states have no senone: a pause, and any speech, for words outside the dictionary.
_PAUSE, _ANYTHING = -1, -2
_UNKNOWN_WORD = [_ANYTHING] * 6
_WORST_FIT = -7.0  # One click or slip must not steer the path.
_WORST_PAUSE_FIT = -8.0  # A pause can hide a cough or a restart, but at a higher price.


@dataclass(frozen=True, slots=True, kw_only=True)
class Alignment:
    """Each array has an entry for each frame."""

    word: Indices  # The word's place in the text, or -1 in a pause.
    phone: Indices  # The phone's place in that word.
    fit: Floats  # Of the frame to its state, as in AcousticModel.fit.
    plain_fits: Floats  # Of the frame to each of AcousticModel.plain, for trying other words.


def align(model: AcousticModel, features: Floats, words: Sequence[Word]) -> Alignment | None:
    """Return None if there are too few frames to hold the words."""
    graph = _Graph(model, words)
    senones, columns = np.unique(graph.senones, return_inverse=True)
    fits, plain_fits = _fits(model, features, senones)
    path = _best_path(graph, np.ascontiguousarray(fits.T).take(columns, axis=1))
    if path is None:
        return None
    return Alignment(
        word=np.array(graph.words)[path],
        phone=np.array(graph.phones)[path],
        fit=fits[columns[path], np.arange(len(path))],
        plain_fits=plain_fits.T,
    )


class _Graph:
    """A chain of states for each pronunciation of each word. Any state may repeat."""

    def __init__(self, model: AcousticModel, words: Sequence[Word]) -> None:
        self.senones: list[int] = []
        self.words: list[int] = []
        self.phones: list[int] = []
        self.sources: list[list[int]] = []
        self.ends = [self._add_chain([_PAUSE], -1, [])]
        for place, word in enumerate(words):
            before, after = _edge(words, place - 1, -1), _edge(words, place + 1, 0)
            chains = [model.states(each, before, after).tolist() for each in word.pronunciations]
            ends = [self._add_chain(chain, place, self.ends) for chain in chains or [_UNKNOWN_WORD]]
            self.ends = [*ends, self._add_chain([_PAUSE], -1, ends)]

    def _add_chain(self, senones: list[int], word: int, sources: list[int]) -> int:
        for step, senone in enumerate(senones):
            state = len(self.senones)
            self.senones.append(senone)
            self.words.append(word)
            self.phones.append(step // 3)
            self.sources.append([state, *sources])
            sources = [state]
        return sources[0]


def _edge(words: Sequence[Word], place: int, side: int) -> str:
    if 0 <= place < len(words) and words[place].pronunciations:
        return words[place].pronunciations[0][side]
    return SILENCE


def _fits(model: AcousticModel, features: Floats, senones: Indices) -> tuple[Floats, Floats]:
    """Return the fits of the graph's senones and of the plain ones, a column for each frame."""
    real = senones >= 0
    scored = model.fit(features, np.concatenate([model.plain, senones[real]]))
    plain, wanted = np.split(scored, [len(model.plain)])
    fits = np.zeros((len(senones), features.shape[1]), np.float32)  # Any speech fits by chance.
    fits[real] = np.maximum(wanted, _WORST_FIT)
    quiet = plain[model.plain_states((SILENCE, NOISE))]
    fits[senones == _PAUSE] = np.maximum(quiet.max(axis=0), _WORST_PAUSE_FIT)
    return fits, np.maximum(plain, _WORST_FIT)


def _best_path(graph: _Graph, totals: Floats) -> Indices | None:
    """Viterbi search without pruning.

    totals: shape (n_frames, n_states). It comes in holding the fits, and is summed in place.
    """
    # Only the first state of a chain can be reached from further away than its neighbour.
    entries = np.array([n for n, row in enumerate(graph.sources) if row != [n, n - 1]])
    rows = [graph.sources[entry] for entry in entries]
    width = max(map(len, rows))
    sources = np.array([row + row[:1] * (width - len(row)) for row in rows]).T.copy()
    previous = np.full(len(graph.sources), -np.inf, np.float32)
    previous[0] = 0
    best = np.empty_like(previous)
    for frame in totals:
        np.maximum(previous[1:], previous[:-1], out=best[1:])
        best[entries] = previous.take(sources).max(axis=0)
        frame += best
        previous = frame
    path = [max(graph.ends, key=totals[-1].item)]
    if not np.isfinite(totals[-1, path[0]]):
        return None
    for frame in totals[-2::-1]:
        path.append(max(graph.sources[path[-1]], key=frame.item))
    return np.array(path[::-1])

"""Viterbi search through any graph of HMM states."""

from collections.abc import Sequence

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import NOISE, SILENCE, AcousticModel, Frames
from voicecore.words.model_files import Indices

# Three states have no senone: a pause; any speech, for words outside the dictionary; and a
# shortcut past words that were left out.
PAUSE, ANYTHING, SHORTCUT = -1, -2, -3
UNKNOWN_WORD = [ANYTHING] * 6

_WORST_FIT = -7.0  # One click or slip must not steer the path.
_WORST_PAUSE_FIT = -8.0  # A pause can hide a cough or a restart, but at a higher price.
_SHORTCUT_FIT = -40.0


class Graph:
    """Chains of states, joined end to start. Any state may repeat. It opens with a pause."""

    def __init__(self) -> None:
        self.senones: list[int] = []
        self.words: list[int] = []
        self.phones: list[int] = []
        self.sources: list[list[int]] = []
        self.ends = [self.add_chain([PAUSE], -1, [])]

    def add_chain(self, senones: Sequence[int], word: int, sources: list[int]) -> int:
        """Return the chain's last state."""
        for step, senone in enumerate(senones):
            state = len(self.senones)
            self.senones.append(senone)
            self.words.append(word)
            self.phones.append(step // 3)
            self.sources.append([state, *sources])
            sources = [state]
        return sources[0]


def state_fits(model: AcousticModel, frames: Frames, senones: Indices) -> tuple[Floats, Floats]:
    """Return the fits of the graph's senones and of the plain ones, a column for each frame."""
    real = senones >= 0
    scored = model.fit(frames, np.concatenate([model.plain, senones[real]]))
    plain, wanted = np.split(scored, [len(model.plain)])
    fits = np.zeros((len(senones), len(frames)), np.float32)  # Any speech fits by chance.
    fits[real] = np.maximum(wanted, _WORST_FIT)
    quiet = plain[model.plain_states((SILENCE, NOISE))]
    fits[senones == PAUSE] = np.maximum(quiet.max(axis=0), _WORST_PAUSE_FIT)
    fits[senones == SHORTCUT] = _SHORTCUT_FIT
    return fits, np.maximum(plain, _WORST_FIT)


def best_path(graph: Graph, totals: Floats) -> Indices | None:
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

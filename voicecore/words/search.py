"""Viterbi search through any graph of HMM states."""

from collections.abc import Iterator, Sequence

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.memory import make_room
from voicecore.words.acoustics import NOISE, SILENCE, AcousticModel, Frames
from voicecore.words.model_files import Indices

# Three states have no senone: a pause; any speech, for words outside the dictionary; and a
# shortcut past words that were left out.
PAUSE, ANYTHING, SHORTCUT = -1, -2, -3
UNKNOWN_WORD = [ANYTHING] * 6

_WORST_FIT = -7.0  # One click or slip must not steer the path.
_WORST_PAUSE_FIT = -8.0  # A pause can hide a cough or a restart, but at a higher price.
_SHORTCUT_FIT = -40.0

# Work goes by blocks, which stay in the processor's cache however long the audio.
_SCORED_FRAMES, _SEARCHED_FRAMES = 512, 64
_MB_A_FRAME = 0.02  # With a text of that length.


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
    wanted = np.concatenate([model.plain, senones[real]])
    quiet = model.plain_states((SILENCE, NOISE))
    make_room(_MB_A_FRAME * len(frames))
    fits = np.zeros((len(senones), len(frames)), np.float32)  # Any speech fits by chance.
    plain_fits = np.empty((len(model.plain), len(frames)), np.float32)
    for block in _blocks(len(frames), _SCORED_FRAMES):
        plain, own = np.split(model.fit(frames[block], wanted), [len(model.plain)])
        fits[real, block] = np.maximum(own, _WORST_FIT)
        fits[senones == PAUSE, block] = np.maximum(plain[quiet].max(axis=0), _WORST_PAUSE_FIT)
        plain_fits[:, block] = np.maximum(plain, _WORST_FIT)
    fits[senones == SHORTCUT] = _SHORTCUT_FIT
    return fits, plain_fits


def best_path(graph: Graph, fits: Floats, rows: Indices) -> Indices | None:
    """Viterbi search without pruning.

    fits: a column for each frame. rows: the row of `fits` for each state.
    """
    # Only the first state of a chain can be reached from further away than its neighbour.
    entries = {n: row for n, row in enumerate(graph.sources) if row != [n, n - 1]}
    width = max(map(len, entries.values()))
    sources = np.array([row + row[:1] * (width - len(row)) for row in entries.values()]).T.copy()
    firsts, junctions = np.array(list(entries)), np.unique(sources)
    # The way back needs the totals at junctions, and elsewhere only which neighbour was ahead.
    n_frames, n_states = fits.shape[1], len(rows)
    at_junctions = np.empty((n_frames, len(junctions)), np.float32)
    behind = np.empty((n_frames, (n_states + 6) // 8), np.uint8)
    previous = np.full(n_states, -np.inf, np.float32)
    previous[0] = 0
    best = np.empty_like(previous)
    for block in _blocks(n_frames, _SEARCHED_FRAMES):
        totals = np.ascontiguousarray(fits[:, block].T).take(rows, axis=1)
        for frame in totals:
            np.maximum(previous[1:], previous[:-1], out=best[1:])
            best[firsts] = previous.take(sources).max(axis=0)
            frame += best
            previous = frame
        at_junctions[block] = totals.take(junctions, axis=1)
        behind[block] = np.packbits(totals[:, 1:] < totals[:, :-1], axis=1, bitorder="little")
    path = [state := max(graph.ends, key=previous.item)]
    if not np.isfinite(previous[state]):
        return None
    columns = {junction: column for column, junction in enumerate(junctions.tolist())}
    for time in range(n_frames - 2, -1, -1):
        if state in entries:
            reached = [at_junctions.item(time, columns[source]) for source in entries[state]]
            state = entries[state][reached.index(max(reached))]
        else:
            byte, bit = divmod(state - 1, 8)
            state -= behind.item(time, byte) >> bit & 1
        path.append(state)
    return np.array(path[::-1])


def _blocks(n_frames: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, n_frames, size))

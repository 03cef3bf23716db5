"""Forced alignment: the best path through a text's HMM states, with pauses between words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import SILENCE, AcousticModel, Frames
from voicecore.words.features import FRAME_SECONDS, Features
from voicecore.words.lexicon import Word
from voicecore.words.model_files import Indices
from voicecore.words.search import PAUSE, UNKNOWN_WORD, Graph, best_path, state_fits


@dataclass(frozen=True, slots=True, kw_only=True)
class Alignment:
    """Each array has an entry for each frame."""

    word: Indices  # The word's place in the text, or -1 in a pause.
    phone: Indices  # The phone's place in that word.
    senone: Indices  # Negative in a pause or an unknown word.
    fit: Floats  # Of the frame to its state, as in AcousticModel.fit.
    plain_fits: Floats  # Of the frame to each of AcousticModel.plain, for trying other words.


class Span(NamedTuple):
    """In seconds from the start of the recording."""

    start: float
    end: float


def word_spans(alignment: Alignment, features: Features) -> list[Span]:
    times = (features.seconds[alignment.word == n] for n in range(alignment.word.max() + 1))
    return [Span(float(each[0]), float(each[-1]) + FRAME_SECONDS) for each in times]


def align(model: AcousticModel, frames: Frames, words: Sequence[Word]) -> Alignment | None:
    """Return None if there are too few frames to hold the words."""
    return align_graph(model, frames, _graph(model, words))


def align_graph(model: AcousticModel, frames: Frames, graph: Graph) -> Alignment | None:
    senones, columns = np.unique(graph.senones, return_inverse=True)
    fits, plain_fits = state_fits(model, frames, senones)
    path = best_path(graph, fits, columns)
    if path is None:
        return None
    return Alignment(
        word=np.array(graph.words)[path],
        phone=np.array(graph.phones)[path],
        senone=senones[columns[path]],
        fit=fits[columns[path], np.arange(len(path))],
        plain_fits=plain_fits.T,
    )


def _graph(model: AcousticModel, words: Sequence[Word]) -> Graph:
    """A chain for each pronunciation of each word, and a pause that may follow it."""
    graph = Graph()
    for place, word in enumerate(words):
        before, after = edge_phone(words, place - 1, -1), edge_phone(words, place + 1, 0)
        chains = [model.states(each, before, after).tolist() for each in word.pronunciations]
        ends = [graph.add_chain(chain, place, graph.ends) for chain in chains or [UNKNOWN_WORD]]
        graph.ends = [*ends, graph.add_chain([PAUSE], -1, ends)]
    return graph


def edge_phone(words: Sequence[Word], place: int, side: int) -> str:
    if 0 <= place < len(words) and words[place].pronunciations:
        return words[place].pronunciations[0][side]
    return SILENCE

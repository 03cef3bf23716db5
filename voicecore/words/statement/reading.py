"""Finds which of a statement's right readings the recording is nearest, and where its words lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecore.statements.patterns import START, Lattice
from voicecore.statements.spans import Figure
from voicecore.words.acoustics import SILENCE, AcousticModel, Frames
from voicecore.words.alignment import Alignment, align_graph
from voicecore.words.lexicon import Phones, Word
from voicecore.words.search import PAUSE, SHORTCUT, UNKNOWN_WORD, Graph
from voicecore.words.statement.script import Line
from voicecore.words.statement.sounds import sounds_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Said:
    """One word of a reading."""

    word: str
    phones: Phones  # Empty for a word outside the dictionary.
    phrase: int
    figure: Figure | None
    start: int = 0  # In frames.
    stop: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    words: list[Said]  # A phrase that was left out has none.
    alignment: Alignment  # Its words are places in `words`.

    def words_of(self, phrase: int) -> dict[int, Said]:
        """Return a phrase's words, by their places."""
        return {place: said for place, said in enumerate(self.words) if said.phrase == phrase}

    def as_text(self) -> list[Word]:
        return [Word(said.word, (said.phones,) if said.phones else ()) for said in self.words]


def find_reading(model: AcousticModel, frames: Frames, script: Sequence[Line]) -> Reading | None:
    """Return None if no word was found."""
    graph = Graph()
    candidates: list[Said] = []
    for phrase, line in enumerate(script):
        _add_phrase(graph, model, line, phrase, candidates)
    alignment = align_graph(model, frames, graph)
    if alignment is None or alignment.word.max() < 0:
        return None
    places = np.full_like(alignment.word, -1)
    words = []
    for place, candidate in enumerate(np.unique(alignment.word[alignment.word >= 0])):
        span = np.flatnonzero(alignment.word == candidate)
        places[span] = place
        words.append(replace(candidates[candidate], start=span[0], stop=span[-1] + 1))
    return Reading(words=words, alignment=replace(alignment, word=places))


def _add_phrase(
    graph: Graph, model: AcousticModel, line: Line, phrase: int, candidates: list[Said]
) -> None:
    """Add a chain for each pronunciation of each word, and a candidate that describes it."""
    nodes = line.lattice.nodes
    exits = {START: graph.ends}
    for number, (node, edges) in enumerate(zip(nodes, _contexts(line.lattice), strict=True)):
        sources = [state for earlier in node.follows for state in exits[earlier]]
        ends = []
        for phones in sounds_of(node.word) or [()]:
            chain = model.states(phones, *edges).tolist() if phones else UNKNOWN_WORD
            ends.append(graph.add_chain(chain, len(candidates), sources))
            figure = line.figures[node.part]
            candidates.append(Said(word=node.word, phones=phones, phrase=phrase, figure=figure))
        exits[number] = [*ends, graph.add_chain([PAUSE], -1, ends)]
    # Without a way past it, a phrase that was left out would be squeezed into its neighbours.
    shortcut = graph.add_chain([SHORTCUT], -1, graph.ends)
    last = [shortcut, *(state for end in line.lattice.ends if end != START for state in exits[end])]
    graph.ends = [graph.add_chain([PAUSE], -1, last)]


def _contexts(lattice: Lattice) -> list[tuple[str, str]]:
    """Return the phones before and after each word, taking its first neighbour on each side."""
    sounds = [(sounds_of(node.word) or [(SILENCE,)])[0] for node in lattice.nodes]
    after: dict[int, str] = {}
    for node, phones in zip(lattice.nodes, sounds, strict=True):
        for earlier in node.follows:
            after.setdefault(earlier, phones[0])
    return [
        (
            SILENCE if node.follows[0] == START else sounds[node.follows[0]][-1],
            after.get(number, SILENCE),
        )
        for number, node in enumerate(lattice.nodes)
    ]

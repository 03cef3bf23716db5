"""Sets of readings, written like "(one|a) hundred (and|) five". The first is the plain one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

START = -1

_PIECE = re.compile(r"[(|)]|[^\s(|)]+")


def either(*options: str) -> str:
    return f"({'|'.join(dict.fromkeys(options))})"


def plain_reading(pattern: str) -> str:
    while "(" in pattern:
        pattern = re.sub(r"\(([^()|]*)[^()]*\)", r"\1", pattern)
    return " ".join(pattern.split())


@dataclass(frozen=True, slots=True)
class Node:
    word: str
    follows: tuple[int, ...]  # The nodes that may come just before it, all earlier in the lattice.
    part: int  # Which of the lattice's patterns it came from.


class Lattice:
    """The readings of some patterns, one after another, as a graph of words."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.nodes: list[Node] = []
        self.ends: tuple[int, ...] = (START,)
        for part, pattern in enumerate(patterns):
            self.ends = self._add(iter(_PIECE.findall(pattern)), self.ends, part)

    def accepts(self, words: Sequence[str]) -> bool:
        reached = {START}
        for word in words:
            reached = {
                number
                for number, node in enumerate(self.nodes)
                if node.word == word and not reached.isdisjoint(node.follows)
            }
            if not reached:
                return False
        return not reached.isdisjoint(self.ends)

    def _add(self, pieces: Iterator[str], entry: tuple[int, ...], part: int) -> tuple[int, ...]:
        """Add alternatives up to the closing bracket, and return the nodes that can end them."""
        ends: list[int] = []
        last = entry
        for piece in pieces:
            if piece == ")":
                break
            if piece == "(":
                last = self._add(pieces, last, part)
            elif piece == "|":
                ends += last
                last = entry
            else:
                self.nodes.append(Node(piece, last, part))
                last = (len(self.nodes) - 1,)
        return tuple(dict.fromkeys([*ends, *last]))

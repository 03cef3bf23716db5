"""Breaks text into lines, and shrinks it to fit. Nothing is ever cut off. Lengths are in points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from voicesig.typesetting.characters import made_visible
from voicesig.typesetting.direction import runs_right_to_left, visual_order
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.shaping import Cluster, shape

LEADING = 1.4  # A line's height, in ems.
_SHRINK = 0.95
_BREAK_AFTER = regex.compile(r"[ \p{Han}\p{Hiragana}\p{Katakana}、。]")
_NO_BREAK_BEFORE = regex.compile(r"[ \p{Pe}\p{Pf}\p{Terminal_Punctuation}]")


@dataclass(frozen=True)
class Line:
    clusters: Sequence[Cluster]  # From left to right.
    size: float
    indent: float = 0

    @property
    def width(self) -> float:
        return self.size * _ems(self.clusters)

    @property
    def height(self) -> float:
        return self.size * LEADING


class Paragraph:
    def __init__(self, text: str, style: Style = Style.PLAIN) -> None:
        visible = made_visible(text)
        self._right_to_left = runs_right_to_left(visible)
        self._words = list(_words(shape(visible, style)))

    def wrap(self, *, size: float, width: float) -> list[Line]:
        """Break between words, and inside a word only if it is wider than a line."""
        rows = list(self._rows(width / size))
        widest = max(map(_ems, rows))
        return [
            Line(
                [row[position] for position in visual_order([cluster.level for cluster in row])],
                size,
                indent=(widest - _ems(row)) * size if self._right_to_left else 0,
            )
            for row in rows
        ]

    def flow(self, *, size: float, least_size: float, width: float) -> list[Line]:
        """Wrap, but first shrink a little if that keeps a long word, such as a hash, whole."""
        longest = max((_ems(_trimmed(word)) for word in self._words), default=0)
        if longest * least_size < width < longest * size:
            size = width / longest * 0.999
        return self.wrap(size=size, width=width)

    def fit(self, *, size: float, width: float, height: float) -> list[Line]:
        """The largest setting, up to `size`, that stays inside `width` and `height`."""
        size = min(size, height / LEADING)
        if (inked := sum(_ems(_trimmed(word)) for word in self._words)) > 0:
            size = min(size, math.sqrt(width * height / (inked * LEADING)))  # No more has room.
        while True:
            rows = list(self._rows(width / size))
            if len(rows) * size * LEADING <= height + 1e-6 and max(map(_ems, rows)) * size <= width:
                return self.wrap(size=size, width=width)
            size *= _SHRINK

    def _rows(self, limit: float) -> Iterator[Sequence[Cluster]]:
        row: list[Cluster] = []
        used = 0.0
        for word in self._words:
            too_wide = _ems(_trimmed(word)) > limit
            for piece in [[cluster] for cluster in word] if too_wide else [word]:
                if row and (inked := _ems(_trimmed(piece))) and used + inked > limit:
                    yield _trimmed(row)
                    row, used = [], 0.0
                row += piece
                used += _ems(piece)
        yield row


def _words(clusters: Sequence[Cluster]) -> Iterator[list[Cluster]]:
    """Each word keeps the space that follows it."""
    word: list[Cluster] = []
    for cluster in clusters:
        if word and _BREAK_AFTER.match(word[-1].text) and not _NO_BREAK_BEFORE.match(cluster.text):
            yield word
            word = []
        word.append(cluster)
    yield word


def _trimmed(clusters: Sequence[Cluster]) -> Sequence[Cluster]:
    return clusters[:-1] if clusters and clusters[-1].text == " " else clusters


def _ems(clusters: Sequence[Cluster]) -> float:
    return sum(cluster.width for cluster in clusters)

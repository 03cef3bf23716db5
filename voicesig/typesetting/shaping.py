"""Turns text into positioned glyphs with HarfBuzz. Lengths here are in ems."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb

from voicesig.typesetting.characters import code_point
from voicesig.typesetting.direction import embedding_levels
from voicesig.typesetting.fonts import Font, Style, font_for

# The bound keeps the search linear on long runs of flags or joined emoji.
_WINDOW = 256
_GRAPHEME = regex.compile(r"\X")
_FEATURES = {"liga": False}  # So that "ff" in a hash stays two characters.


class Glyph(NamedTuple):
    id: int
    advance: float
    right: float
    up: float


class Cluster(NamedTuple):
    """The least piece of text that is drawn as a whole. Its glyphs run from left to right."""

    text: str
    font: Font
    level: int
    glyphs: tuple[Glyph, ...]
    width: float

    def is_accent(self, glyph: Glyph) -> bool:
        return glyph.advance == 0 and self.width != 0


def shape(text: str, style: Style) -> list[Cluster]:
    """The clusters of one paragraph, in reading order. `text` has been through `made_visible`."""
    pieces = [piece for grapheme in _graphemes(text) for piece in _with_fonts(grapheme, style)]
    levels = embedding_levels([grapheme for grapheme, _ in pieces])
    runs = groupby(zip(pieces, levels, strict=True), lambda pair: (pair[0][1], pair[1]))
    return [
        cluster
        for (font, level), run in runs
        for cluster in _shape_run("".join(grapheme for (grapheme, _), _ in run), font, level)
    ]


def _graphemes(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        found = _GRAPHEME.findall(text[start : start + _WINDOW])
        whole = found[:-1] or found  # The last may go on past the window.
        yield from whole
        start += sum(map(len, whole))


def _with_fonts(grapheme: str, style: Style) -> Iterator[tuple[str, Font]]:
    if font := font_for(grapheme, style):
        yield grapheme, font
    else:
        for character in grapheme if len(grapheme) > 1 else code_point(grapheme):
            yield from _with_fonts(character, style)


def _shape_run(text: str, font: Font, level: int) -> Iterator[Cluster]:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.direction = "rtl" if level % 2 else "ltr"
    buffer.language = "und"  # Not the server's locale.
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer, _FEATURES)

    em = font.face.upem
    glyphs: dict[int, list[Glyph]] = {}
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyph = Glyph(info.codepoint, at.x_advance / em, at.x_offset / em, at.y_offset / em)
        glyphs.setdefault(info.cluster, []).append(glyph)
    starts = sorted(glyphs)
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        width = sum(glyph.advance for glyph in glyphs[start])
        yield Cluster(text[start:end], font, level, tuple(glyphs[start]), width)

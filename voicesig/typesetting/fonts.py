"""The Noto fonts, from their Python packages, and the choice of one for each character."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files

import regex
import uharfbuzz as hb

_SCRIPTS = (
    "Arabic Hebrew Devanagari Thai Armenian Bengali Ethiopic Georgian Gujarati Gurmukhi Kannada "
    "Khmer Lao Malayalam Myanmar Oriya Sinhala Tamil Telugu"
)
_CJK = ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
_STEERS_SHAPING = regex.compile(r"\p{Default_Ignorable_Code_Point}")


class Style(Enum):
    """A family for Latin, Greek and Cyrillic, and a weight for every script that has weights."""

    PLAIN = ("NotoSans", 400)
    STRONG = ("NotoSans", 600)
    SIGNATURE = ("NotoSans-Italic", 500)


@dataclass(frozen=True, eq=False)
class Font:
    """Never changed once opened, so threads can share it."""

    name: str
    weight: int
    face: hb.Face
    shaper: hb.Font

    def draws(self, character: str) -> bool:
        glyph = self.shaper.get_nominal_glyph(ord(character))
        return bool(glyph) and (character == " " or self.shaper.get_glyph_extents(glyph).width != 0)


@lru_cache(maxsize=4096)
def font_for(grapheme: str, style: Style) -> Font | None:
    """The first font that has a letter together with its accents, if any does."""
    family, weight = style.value
    emoji = ["NotoEmoji"] if _EMOJI.search(grapheme) else []
    scripts = [f"NotoSans{script}" for script in _SCRIPTS.split()]
    drawn = _STEERS_SHAPING.sub("", grapheme)
    for name in [*emoji, family, *scripts, "CJK", "NotoSansSymbols", "NotoEmoji"]:
        font = _open(name, weight)
        if all(font.draws(character) for character in drawn):
            return font
    return None


@cache
def _open(name: str, weight: int) -> Font:
    package, file = _CJK if name == "CJK" else ("manimgx_fonts", f"{name}[wght].ttf")
    # The file is mapped, not read: a font that draws nothing costs next to nothing.
    face = hb.Face(hb.Blob.from_file_path(str(files(package) / file)))
    shaper = hb.Font(face)
    if not face.has_var_data:
        return Font(file.removesuffix(".otf"), weight, face, shaper)
    shaper.set_variations({"wght": weight})
    return Font(f"{name}-{weight}", weight, face, shaper)

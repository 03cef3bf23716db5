"""Embeds just the glyphs that were drawn, with the text that each stands for (ISO 32000, 9.7)."""

import hashlib
from collections.abc import Mapping

import uharfbuzz as hb
from pikepdf import Dictionary, Name, Object, Pdf

from voicesig.typesetting.fonts import Font

# Shaping is done, so a viewer needs only the outlines and their metrics.
_UNUSED_TABLES = b"BASE GDEF GPOS GSUB OS/2 STAT VORG cmap gasp name post vhea vmtx"
_SYMBOLIC = 4
_CMAP_BLOCK = 100  # The most entries that one block of a CMap may have.
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class Subset:
    """The part of one font that one PDF uses."""

    def __init__(self, font: Font, resource_name: str) -> None:
        self.resource_name = resource_name
        self._font = font
        self._is_cff = "CFF " in font.face.table_tags
        self._codes: dict[tuple[int, str], int] = {}
        self._meanings: dict[int, tuple[int, str]] = {}

    def code(self, glyph: int, text: str) -> int:
        """The code that draws `glyph`.

        One outline can serve several letters, as in Arabic, so each meaning gets a code of its
        own. A CFF font fixes its codes, and there the first meaning stands: see `means`.
        """
        code = (
            glyph if self._is_cff else self._codes.setdefault((glyph, text), len(self._codes) + 1)
        )
        self._meanings.setdefault(code, (glyph, text))
        return code

    def means(self, code: int) -> str:
        return self._meanings[code][1]

    def width(self, glyph: int) -> int:
        """In thousandths of an em."""
        advance: float = self._font.shaper.get_glyph_h_advance(glyph) / self._font.face.upem
        return round(1000 * advance)

    def embed(self, pdf: Pdf) -> Object:
        program, new_ids = self._cut()
        tag = "".join(chr(ord("A") + byte % 26) for byte in hashlib.sha256(program).digest()[:6])
        name = Name(f"/{tag}+{self._font.name}")
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            Flags=_SYMBOLIC,
            FontBBox=[-1000, -500, 3000, 1200],
            ItalicAngle=0,
            Ascent=1000,
            Descent=-300,
            CapHeight=714,
            StemV=80,
        )
        meanings = sorted(self._meanings.items())
        glyphs = Dictionary(
            Type=Name.Font,
            BaseFont=name,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        )
        if self._is_cff:
            descriptor.FontFile3 = pdf.make_stream(program, Subtype=Name.CIDFontType0C)
            glyphs.Subtype = Name.CIDFontType0
            glyphs.W = [part for code, (old, _) in meanings for part in (code, [self.width(old)])]
        else:
            descriptor.FontFile2 = pdf.make_stream(program, Length1=len(program))
            glyphs.Subtype = Name.CIDFontType2
            glyphs.W = [1, [self.width(old) for _, (old, _) in meanings]]
            by_code = [0, *(new_ids[old] for _, (old, _) in meanings)]
            glyphs.CIDToGIDMap = pdf.make_stream(b"".join(new.to_bytes(2) for new in by_code))
        glyphs.FontDescriptor = pdf.make_indirect(descriptor)
        return pdf.make_indirect(
            Dictionary(
                Type=Name.Font,
                Subtype=Name.Type0,
                BaseFont=name,
                Encoding=Name("/Identity-H"),
                DescendantFonts=[pdf.make_indirect(glyphs)],
                ToUnicode=pdf.make_stream(self._to_unicode()),
            )
        )

    def _cut(self) -> tuple[bytes, Mapping[int, int]]:
        """The font program, and the new number of each glyph in it."""
        wanted = hb.SubsetInput()
        wanted.glyph_set.update({glyph for glyph, _ in self._meanings.values()})
        wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in _UNUSED_TABLES.split()})
        wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NO_LAYOUT_CLOSURE
        if self._font.face.has_var_data:
            wanted.pin_axis_location(self._font.face, "wght", self._font.weight)
        plan = hb.SubsetPlan(self._font.face, wanted)
        face = plan.execute()
        program = face.reference_table("CFF ") if self._is_cff else face.blob
        return program.data, dict(plan.old_to_new_glyph_mapping.items())

    def _to_unicode(self) -> bytes:
        entries = [
            f"<{code:04X}><{utf16_hex(text)}>" for code, (_, text) in sorted(self._meanings.items())
        ]
        blocks = (entries[at : at + _CMAP_BLOCK] for at in range(0, len(entries), _CMAP_BLOCK))
        body = ("\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"]) for block in blocks)
        return _CMAP.format("\n".join(body)).encode()


def utf16_hex(text: str) -> str:
    return text.encode("utf-16-be").hex().upper()

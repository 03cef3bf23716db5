"""Validators take broken XMP metadata for tampering, so only sound metadata is kept."""

import pikepdf
from lxml import etree
from pikepdf import Name, Pdf, Stream

from voicesig.documents.pdf.objects import remove

_MAX_BYTES = 2**20


def settle_metadata(pdf: Pdf) -> None:
    stream = pdf.Root.get("/Metadata")
    remove(pdf.Root, "/Metadata")
    if isinstance(stream, Stream) and (xmp := _sound(stream)):
        pdf.Root.Metadata = pdf.make_stream(xmp, Type=Name.Metadata, Subtype=Name.XML)


def _sound(stream: Stream) -> bytes | None:
    try:
        if len(xmp := stream.read_bytes()) > _MAX_BYTES:
            return None
        root = etree.fromstring(xmp, etree.XMLParser(resolve_entities=False, encoding="utf-8"))
    except (pikepdf.PdfError, pikepdf.DataDecodingError, etree.XMLSyntaxError):
        return None
    plain = root.tag == "{adobe:ns:meta/}xmpmeta" and not root.getroottree().docinfo.doctype
    return xmp if plain else None

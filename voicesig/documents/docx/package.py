"""Rebuilds a DOCX from parts that can be checked, so that it refers to nothing outside itself."""

import posixpath
import re
import zipfile
import zlib
from io import BytesIO
from urllib.parse import unquote

from lxml import etree

from voicesig.documents.docx.markup import Change, clean_markup, local_name
from voicesig.documents.errors import (
    AlreadySignedError,
    DamagedDocumentError,
    DocumentTooComplexError,
    ProtectedDocumentError,
    UnsupportedDocumentError,
)
from voicesig.documents.limits import MAX_PART_BYTES, MAX_UNPACKED_BYTES

_MAX_PARTS = 5000
_MAX_MARKUP_BYTES = MAX_PART_BYTES // 2
_DAMAGED = "The Word document is damaged or cut short. Save it again, or upload it as a PDF."
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0",  # The last three are metafiles.
    re.DOTALL,
)
# What may be left out without a word, as it never shows on a page.
_UNSEEN = frozenset({"attachedTemplate", "printerSettings", "thumbnail", "hdphoto"})
# Each of these would be handed to another of LibreOffice's many importers.
_NEVER_FOLLOWED = frozenset({"oleObject", "package", "control", "vbaProject", "subDocument"})


def clean(data: bytes) -> tuple[bytes, list[str]]:
    parts = _unpack(data)
    _require_word_document(parts)
    changes: set[Change] = set()
    trees = {name: _parse(part) for name, part in parts.items() if name.endswith((".xml", ".rels"))}
    # SVG can link to files. Word always stores a plain picture beside it.
    trees = {name: tree for name, tree in trees.items() if local_name(tree.tag) != "svg"}
    kept = {
        name: part
        for name, part in parts.items()
        if name not in trees and (_PICTURE.match(part) or name.endswith(".odttf"))
    }
    names = {name.lower() for name in (*kept, *trees)}
    for name, tree in trees.items():
        if name.endswith(".rels"):
            _clean_relationships(name, tree, names, changes)
        else:
            clean_markup(tree, changes)
        kept[name] = etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
    with zipfile.ZipFile(rebuilt := BytesIO(), "w") as archive:
        for name, part in kept.items():
            archive.writestr(name, part)
    return rebuilt.getvalue(), [change.value for change in Change if change in changes]


def _unpack(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _require_bounded(members)
            # Reading stops at the stated size, so a member cannot unpack to more.
            return {each.filename: archive.open(each).read(each.file_size + 1) for each in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise DamagedDocumentError(_DAMAGED) from error


def _require_bounded(members: list[zipfile.ZipInfo]) -> None:
    if any(member.flag_bits & 1 for member in members):
        raise ProtectedDocumentError("The file is a ZIP archive with a password. Upload a PDF.")
    sizes = [member.file_size for member in members]
    markup = sum(each.file_size for each in members if each.filename.endswith((".xml", ".rels")))
    if (
        len(members) > _MAX_PARTS
        or max(sizes, default=0) > MAX_PART_BYTES
        or sum(sizes) > MAX_UNPACKED_BYTES
        or markup > _MAX_MARKUP_BYTES
    ):
        raise DocumentTooComplexError(
            "The file unpacks to far more than a document needs. Save it as a PDF."
        )


def _require_word_document(parts: dict[str, bytes]) -> None:
    types = parts.get("[Content_Types].xml", b"")
    if not re.search(rb"(wordprocessingml|ms-word)\.(document|template)\.", types) or not any(
        name.startswith("word/") for name in parts
    ):
        raise UnsupportedDocumentError(
            "The file is neither a PDF nor a Word document (DOCX). Save or print it as a PDF."
        )
    if any(name.startswith("_xmlsignatures/") and name.endswith(".xml") for name in parts):
        raise AlreadySignedError(
            "The Word document already has a digital signature, which a PDF of it would lose. "
            "Save it as a PDF yourself, and keep this file as the proof of that signature."
        )


def _parse(part: bytes) -> etree._Element:
    try:
        tree = etree.fromstring(
            part.strip() or b"<empty/>",
            etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True),
        )
    except etree.XMLSyntaxError as error:
        raise DamagedDocumentError(_DAMAGED) from error
    if tree.getroottree().docinfo.doctype:  # Word writes none, and its entities can name files.
        raise DamagedDocumentError(_DAMAGED)
    return tree


def _clean_relationships(
    name: str, tree: etree._Element, parts: set[str], changes: set[Change]
) -> None:
    folder = posixpath.dirname(posixpath.dirname(name))
    for relationship in list(tree):
        kind = relationship.get("Type", "").rpartition("/")[2]
        target = relationship.get("Target", "")
        if kind == "aFChunk":
            raise UnsupportedDocumentError(
                "The Word document holds text in another format, such as HTML, which only Word "
                "can merge. Open it in Word and save it again, or upload it as a PDF."
            )
        # Hyperlinks go too: a picture can name any relationship, whatever its kind.
        external = relationship.get("TargetMode", "Internal") != "Internal" or ":" in target
        part = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:].lower()
        if external or part not in parts or kind in _NEVER_FOLLOWED or len(relationship):
            tree.remove(relationship)
            if kind == "hyperlink":
                changes.add(Change.HYPERLINKS)
            elif kind not in _UNSEEN and not target.endswith(".svg"):
                changes.add(Change.LINKED if external else Change.EMBEDDED)

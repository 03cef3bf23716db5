"""Removes whatever runs, fetches, or is carried along unseen."""

import re
from collections.abc import Iterator
from typing import TypeGuard

from pikepdf import Dictionary, Name, Object, Pdf, Stream, String

from voicesig.documents.pdf.objects import dictionaries_with, dictionary, keep_only, remove

_CATALOG = frozenset(
    [
        "/Type",
        "/Version",
        "/Pages",
        "/PageLabels",
        "/PageLayout",
        "/PageMode",
        "/ViewerPreferences",
        "/Lang",
        "/Metadata",
        "/Names",
        "/Dests",
        "/Outlines",
        "/OpenAction",
        "/StructTreeRoot",
        "/MarkInfo",
        "/OutputIntents",
        "/OCProperties",
    ]
)
_ACTION_SLOTS = ("/A", "/PA", "/NA", "/OpenAction")
# Each has a stream drawn from another file, or drawn differently by some viewer or printer.
_STAND_INS = ("/F", "/FFilter", "/FDecodeParms", "/Ref", "/OPI", "/Alternates")
_WEB_ADDRESS = re.compile(rb"\s*(https?://|mailto:|tel:|www\.)", re.IGNORECASE)


def remove_active_content(pdf: Pdf) -> Iterator[str]:
    names = dictionary(pdf.Root.get("/Names"))
    active, attached = "/JavaScript" in names, False
    keys = (*_ACTION_SLOTS, *_STAND_INS, "/AA", "/EF", "/AF", "/Annots", "/PresSteps")
    for holder in dictionaries_with(pdf, *keys):
        active |= _remove_actions(holder)
        if isinstance(holder, Stream):
            active |= remove(holder, *_STAND_INS)
        if isinstance(dictionary(holder.get("/EF")).get("/F"), Stream):
            attached |= remove(holder, "/EF", "/RF")
        if holder.get("/Type") == Name.Pages:
            remove(holder, "/Annots")  # One viewer lets pages inherit them.
        elif holder.get("/Type") == Name.Page:
            active |= remove(holder, "/PresSteps")
            remove(holder, "/AF")
    if active:
        yield "Scripts and other active content were removed."
    if attached:
        yield "Attached files were removed, as signers would not see them. Send them separately."
    if {"/UR", "/UR3"} & dictionary(pdf.Root.get("/Perms")).keys():
        yield "The extra editing rights that the file granted in Adobe Reader were removed."
    keep_only(names, frozenset({"/Dests"}))
    keep_only(pdf.Root, _CATALOG)


def _remove_actions(holder: Object) -> bool:
    # Fonts and tags use these keys too, so it is the value that shows an action.
    unwanted = []
    chained = False
    for slot in _ACTION_SLOTS:
        if _is_action(action := holder.get(slot)):
            if _only_navigates(action, on_click=slot == "/A"):
                chained |= remove(action, "/Next")
            else:
                unwanted.append(slot)
    if any(_is_action(each) for _, each in _entries(holder.get("/AA"))):
        unwanted.append("/AA")
    return remove(holder, *unwanted) or chained


def _entries(value: object) -> list[tuple[str, Object]]:
    return list(value.items()) if isinstance(value, Dictionary | Stream) else []


def _is_action(value: object) -> TypeGuard[Object]:
    return isinstance(value, Dictionary | Stream) and ("/S" in value or "/JS" in value)


def _only_navigates(action: Object, *, on_click: bool) -> bool:
    if "/JS" in action:
        return False
    if on_click and action.get("/S") == Name.URI:
        address = action.get("/URI")
        return isinstance(address, String) and bool(_WEB_ADDRESS.match(bytes(address)))
    return bool(action.get("/S") == Name.GoTo)

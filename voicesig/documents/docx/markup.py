"""Takes out of a DOCX's XML whatever would be fetched, run or worked out anew on conversion."""

import re
from dataclasses import dataclass, field
from enum import Enum

from lxml import etree


class Change(Enum):
    LINKED = "Content linked from other files or the web was not fetched."
    EMBEDDED = "Macros and embedded files were left out."
    HYPERLINKS = "Links keep their text, but can no longer be clicked."
    TRACKED = "It has tracked changes, which show as marks. To lose them, accept or reject them."
    COMMENTS = "Comments were left out."


# Fields that depend only on the document. Any other keeps the result that Word last showed.
_LIVE_FIELD = re.compile(
    r"\s*(PAGE|NUMPAGES|SECTIONPAGES|SECTION|PAGEREF|SEQ|LISTNUM|AUTONUM(LGL|OUT)?|SYMBOL|EQ"
    r"|FORMCHECKBOX|FORMDROPDOWN)(\s|$)",
    re.IGNORECASE,
)
_LINKING_FIELD = re.compile(r"\s*(INCLUDE|LINK|DDE|IMPORT|DATABASE)", re.IGNORECASE)
_ADDRESSES = frozenset({"src", "href", "althref", "codebase", "movie"})
_REMOVED = frozenset({"mailMerge", "frameset", "OLEObject", "control", "altChunk", "externalData"})
_NOTED = {
    **dict.fromkeys(("ins", "del", "moveFrom", "moveTo"), Change.TRACKED),
    "commentReference": Change.COMMENTS,
}


@dataclass
class _Field:
    """A field is a run of siblings and cousins: begin, instruction, separate, result, end."""

    marks: list[etree._Element]
    instruction: list[etree._Element] = field(default_factory=list)
    nests: bool = False


def local_name(name: object) -> str:
    return str(name).rpartition("}")[2]


def clean_markup(tree: etree._Element, changes: set[Change]) -> None:
    elements = list(tree.iter())
    for element in elements:
        name = local_name(element.tag)
        for attribute in element.keys():  # noqa: SIM118
            if local_name(attribute).lower() in _ADDRESSES:
                del element.attrib[attribute]
        if name in _NOTED:
            changes.add(_NOTED[name])
        elif name in _REMOVED:
            _remove(element)
        elif name == "fldSimple":
            _settle_simple_field(element, changes)
    _settle_fields(elements, changes)


def _remove(element: etree._Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _attribute(element: etree._Element, name: str) -> str:
    values = [str(value) for key, value in element.items() if local_name(key) == name]
    return values[0] if len(values) == 1 else ""


def _stays_live(instruction: str, changes: set[Change]) -> bool:
    if _LINKING_FIELD.match(instruction):
        changes.add(Change.LINKED)
    return bool(_LIVE_FIELD.match(instruction))


def _settle_simple_field(element: etree._Element, changes: set[Change]) -> None:
    if not _stays_live(_attribute(element, "instr"), changes):
        for result in list(element):
            element.addprevious(result)
        _remove(element)


def _settle_fields(elements: list[etree._Element], changes: set[Change]) -> None:
    open_fields: list[_Field] = []
    instructing: list[_Field] = []  # Those of them whose instruction is still being read.
    for element in elements:
        name = local_name(element.tag)
        step = _attribute(element, "fldCharType") if name == "fldChar" else None
        if step == "begin":
            if instructing:
                instructing[-1].nests = True
            open_fields.append(_Field([element], nests=bool(instructing)))
            instructing.append(open_fields[-1])
        elif step in ("separate", "end") and open_fields:
            open_fields[-1].marks.append(element)
            if instructing and instructing[-1] is open_fields[-1]:
                instructing.pop()
            if step == "end":
                _settle(open_fields.pop(), changes)
        elif name in ("instrText", "delInstrText", "t", "delText") and instructing:
            instructing[-1].instruction.append(element)
        elif name in ("instrText", "delInstrText", "fldChar"):
            _remove(element)
    for unclosed in open_fields:
        for element in unclosed.marks:
            _remove(element)
        for element in unclosed.instruction:
            if local_name(element.tag) != "t":
                _remove(element)


def _settle(found: _Field, changes: set[Change]) -> None:
    instruction = "".join(element.text or "" for element in found.instruction)
    if _stays_live(instruction, changes) and not found.nests:
        # In one piece, so that LibreOffice cannot skip a part and read another instruction.
        found.instruction[0].text = instruction
        found.instruction[0].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        unwanted = found.instruction[1:]
    else:
        unwanted = found.marks + found.instruction
    for element in unwanted:
        _remove(element)

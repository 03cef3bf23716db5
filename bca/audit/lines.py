"""Reading the lines of log.jsonl. docs/log.md describes them."""

import codecs
from collections.abc import Iterator
from functools import partial
from typing import Annotated, BinaryIO, Literal, NotRequired

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict  # Pydantic cannot read Python 3.11's own.

from bca.audit.errors import Fault, TamperedError, UncheckableError
from bca.log.format import SALT_PATTERN, VERSION

MAX_LINE_BYTES = 4 * 2**20


class Head(TypedDict):
    checkpoint: str  # Where the export ends.
    signers: list[str]  # The chain of each key that the log has had, in PEM.


class Line(TypedDict):
    version: Literal[1]
    index: int
    type: str
    time: str
    commitment: str
    salt: Annotated[str, Field(pattern=SALT_PATTERN)]
    body: str
    leaf_hash: str
    export: NotRequired[Head]  # On the first line.
    checkpoint: NotRequired[str]  # One that was signed when this record was the last.


_validator = TypeAdapter(Line).validator


def read_lines(file: BinaryIO) -> Iterator[Line]:
    count = 0
    for number, text in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
        try:
            yield _validator.validate_json(text.removeprefix(codecs.BOM_UTF8), strict=True)
        except ValidationError as error:
            if not text.isspace():
                raise _unreadable(text, error, number=number, index=count) from None
        else:
            count += 1


def _is_other_version(error: ErrorDetails) -> bool:
    return error["loc"] == ("version",) and isinstance(error["input"], int)


def _unreadable(text: bytes, error: ValidationError, *, number: int, index: int) -> Exception:
    if len(text) == MAX_LINE_BYTES:
        return UncheckableError(f"Line {number} is longer than {MAX_LINE_BYTES // 2**20} MiB.")
    if index == 0 and b'"leaf_hash"' not in text:
        return UncheckableError("This is not a log export: JSON Lines, in UTF-8.")
    if index == 0 and any(_is_other_version(each) for each in error.errors()):
        return UncheckableError(f"This release of Sayso reads only logs of version {VERSION}.")
    if not text.endswith(b"\n") and "EOF while parsing" in error.errors()[0]["msg"]:
        message = f"The file ends in the middle of record {index}."
        return TamperedError(Fault.TRUNCATED, message, index=index)
    message = f"Line {number}, where record {index} belongs, is damaged."
    return TamperedError(Fault.DAMAGED, message, index=index)

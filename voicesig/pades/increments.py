"""Appending one revision, with room for a signature that is made afterwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign.signers.cms_embedder import PdfCMSEmbedder, SigIOSetup, SigObjSetup
from pyhanko.sign.signers.constants import ESIC_EXTENSION_1
from pyhanko.sign.signers.pdf_byterange import PdfSignedData

from common.errors import SaysoError
from voicesig.pades.errors import UnsignableError


class Writer(IncrementalPdfFileWriter):
    def _update_meta(self) -> None:
        """Leave the metadata alone, so that validation can refuse any change to it."""


@dataclass(frozen=True)
class Increment:
    appended: bytes
    hole_start: int  # Of the hexadecimal digits, within `appended`.
    hole_length: int
    sha256: bytes  # Of the whole file but the hole.

    def filled(self, container: bytes) -> bytes:
        digits = container.hex().upper().encode()
        if len(digits) > self.hole_length:
            raise UnsignableError("The signature is larger than the room that was kept for it.")
        start = self.hole_start
        return self.appended[:start] + digits + self.appended[start + len(digits) :]


def open_for_appending(pdf: bytes) -> Writer:
    writer = Writer(BytesIO(pdf))
    if writer.prev.encrypted:
        raise UnsignableError("The PDF is protected by a password.")
    return writer


def reserve(
    writer: Writer,
    field: str,
    placeholder: PdfSignedData,
    *,
    draw: Callable[[generic.DictionaryObject], None] | None = None,
) -> Increment:
    """Write the revision. `draw` gets the field, which must exist. Without it, one is made."""
    writer.ensure_output_version((1, 7))  # type: ignore[no-untyped-call]
    if writer.output_version < (2, 0):
        writer.register_extension(ESIC_EXTENSION_1)
    steps = PdfCMSEmbedder().write_cms(field, writer, existing_fields_only=draw is not None)
    field_reference = next(steps)
    if draw:
        draw(field_reference.get_object())
    steps.send(SigObjSetup(placeholder))
    start = writer.prev.stream.seek(0, 2)
    digest, output = steps.send(SigIOSetup("sha256", in_place=True))
    output.seek(start)
    return Increment(
        appended=output.read(),
        hole_start=digest.reserved_region_start + 1 - start,
        hole_length=digest.reserved_region_end - digest.reserved_region_start - 2,
        sha256=digest.document_digest,
    )


@contextmanager
def refusing_bad_pdfs() -> Iterator[None]:
    """Turn whatever the PDF library raises into a refusal that names the cause."""
    try:
        yield
    except (SaysoError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise UnsignableError(f"The PDF cannot be signed: {cause}") from error

"""Finding out at upload, and not after people have signed, whether a PDF can be signed."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.writer import PageObject, PdfFileWriter
from pyhanko.sign.fields import SigFieldSpec, append_signature_field, enumerate_sig_fields

from bca.protocol.signers import IdentityCheck, KeyProtection, SignerFacts
from voicesig.pades.archiving import archive
from voicesig.pades.binding import Binding
from voicesig.pades.errors import BadSignatureError, UnsignableError
from voicesig.pades.increments import open_for_appending, refusing_bad_pdfs
from voicesig.pades.report import Status
from voicesig.pades.signing import complete, prepare
from voicesig.pades.throwaway import ThrowawayAuthority
from voicesig.pades.validation import validate

_FIELDS = ("SaysoTrial1", "SaysoTrial2")
_FACTS = SignerFacts(
    "trial", "Trial", "trial@trial.invalid", IdentityCheck.EMAIL, KeyProtection.DEVICE, None
)


def trial_sign(pdf: bytes) -> None:
    """Sign twice, archive and validate. Raises UnsignableError with the cause."""
    now = datetime.now(UTC)
    authority = ThrowawayAuthority(now)
    signer, trust = authority.certify_signer(_FACTS, now), authority.trust(now)
    with refusing_bad_pdfs():
        signed = with_empty_fields(pdf, _FIELDS)
    binding = Binding(hashlib.sha256(signed).hexdigest(), len(signed), None, None)
    stamp = _blank_stamp()
    for field in _FIELDS:
        prepared = prepare(
            signed, field=field, appearance=stamp, chain=signer.chain, binding=binding, now=now
        )
        try:
            signed = complete(signed, prepared, signer.sign(prepared.to_sign), trust)
        except BadSignatureError as error:
            raise UnsignableError(f"A trial signature did not validate. {error}") from error
    report = validate(archive(signed, trust), roots=trust.roots, now=datetime.now(UTC))
    if report.status is not Status.VALID:
        raise UnsignableError(
            "The PDF is built in a way that would make its signatures fail validation. "
            "Print it to a new PDF, and upload that."
        )


def with_empty_fields(pdf: bytes, fields: Sequence[str]) -> bytes:
    writer = open_for_appending(pdf)
    if any(enumerate_sig_fields(writer, filled_status=True)):
        raise UnsignableError("The PDF already has a digital signature.")
    if any(enumerate_sig_fields(writer, filled_status=False)):
        raise UnsignableError("The PDF has signature fields of its own, which nobody would sign.")
    for index, field in enumerate(fields):
        box = (20, 20 + 70 * index, 220, 80 + 70 * index)
        append_signature_field(writer, SigFieldSpec(field, on_page=-1, box=box))
    output = BytesIO()
    writer.write(output)  # type: ignore[no-untyped-call]
    return output.getvalue()


def _blank_stamp() -> bytes:
    writer, output = PdfFileWriter(stream_xrefs=False), BytesIO()
    contents = writer.add_object(generic.StreamObject(stream_data=b""))
    writer.insert_page(PageObject(contents, media_box=(0, 0, 200, 60)))
    writer.write(output)
    return output.getvalue()

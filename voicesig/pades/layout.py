"""A signed file is the original, then one revision for each signature or timestamp, and no more."""

import hashlib
from collections.abc import Sequence

from asn1crypto import parser
from pyhanko.pdf_utils.reader import PdfFileReader, process_data_at_eof
from pyhanko.sign import diff_analysis
from pyhanko.sign.diff_analysis.constants import ACROFORM_EXEMPT_STRICT_COMPARISON
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature
from pyhanko.sign.validation.status import SignatureCoverageLevel

from voicesig.pades.binding import Binding
from voicesig.pades.findings import InvalidError

# pyHanko compares from a first signature on. We start before it, when its flag is not yet set.
_POLICY = diff_analysis.StandardDiffPolicy(
    global_rules=diff_analysis.DEFAULT_DIFF_POLICY.global_rules,
    form_rule=diff_analysis.FormUpdatingRule(
        [diff_analysis.SigFieldCreationRule(), diff_analysis.SigFieldModificationRule()],
        ignored_acroform_keys=ACROFORM_EXEMPT_STRICT_COMPARISON | {"/SigFlags"},
    ),
)


def require_no_gaps(reader: PdfFileReader, embedded: Sequence[EmbeddedPdfSignature]) -> None:
    """Require that no byte from the first signature on is outside a signature's cover."""
    coverage = [each.evaluate_signature_coverage() for each in embedded]
    if min(coverage) < SignatureCoverageLevel.ENTIRE_REVISION:
        raise InvalidError("A signature does not cover all of the file that came before it.")
    if coverage[-1] != SignatureCoverageLevel.ENTIRE_FILE:
        raise InvalidError("Something was added to the file after it was signed.")
    revisions = [each.signed_revision for each in embedded]
    if revisions != list(range(revisions[0], reader.xrefs.total_revisions)):
        raise InvalidError("The document was changed between two signatures.")


def require_plain_container(pdf: bytes, last: EmbeddedPdfSignature) -> None:
    """Nothing covers the last container's own bytes, so they may be written in one way only."""
    _, start, end, _ = last.byte_range
    container = last.pkcs7_content[: parser.peek(last.pkcs7_content)]
    if pdf[start + 1 : end - 1] != container.hex().upper().encode().ljust(end - start - 2, b"0"):
        raise InvalidError("The bytes around the last signature have been changed.")


def require_original(
    pdf: bytes, first: EmbeddedPdfSignature, bindings: Sequence[Binding | None]
) -> None:
    """Require that all signers name one original, and that the first signed straight after it."""
    binding = bindings[0]
    if binding is None or None in bindings:
        raise InvalidError("The document has a signature that Sayso did not make.")
    if len({(each.original_sha256, each.original_length) for each in bindings if each}) > 1:
        raise InvalidError("The signers did not all sign the same original.")
    length = binding.original_length
    digest = hashlib.sha256(memoryview(pdf)[:length]).hexdigest()
    if not 0 < length < first.byte_range[1] or digest != binding.original_sha256:
        raise InvalidError("The file does not begin with the original that was signed.")
    reader, revision = first.reader, first.signed_revision - 1
    reader.stream.seek(length - 1)
    ends_at = process_data_at_eof(reader.stream)
    if revision < 0 or ends_at != reader.xrefs.get_startxref_for_revision(revision):
        raise InvalidError("The document was changed between the original and a signature.")


def require_no_side_effects(reader: PdfFileReader, *, since: int) -> None:
    """Have pyHanko trace each written object through the whole file, for any second use of it."""
    old = reader.get_historical_resolver(since)
    for revision in range(since + 1, reader.xrefs.total_revisions):
        try:
            _POLICY.apply(old, reader.get_historical_resolver(revision))
        except diff_analysis.SuspiciousModification as error:
            raise InvalidError("Signing changed more of the document than it should.") from error

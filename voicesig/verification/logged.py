"""Whether the authority's log holds what a valid bundle shows."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from bca.audit.errors import TamperedError, UncheckableError
from bca.audit.receipts import check_receipt, read_receipt
from bca.log.format import RecordType
from bca.protocol.signers import certificate_sha256
from bca.protocol.trust import Roots
from voicesig.pades import PdfReport
from voicesig.verification.bundle import Bundle
from voicesig.verification.report import Report, indeterminate, invalid, notice

_Fact = tuple[str, RecordType, Mapping[str, object]]  # In words, and what its record must say.

_a_body = TypeAdapter(dict[str, object])


def add_log_check(report: Report, bundle: Bundle, found: PdfReport, *, roots: Roots) -> Report:
    if not bundle.receipts:
        return report.adding(notice("The bundle has no log proofs. Download it again for them."))
    try:
        receipts = [read_receipt(each) for each in bundle.receipts]
        checkpoints = [check_receipt(each, roots=roots) for each in receipts]
        logged = [(each.type, _a_body.validate_json(each.body)) for each in receipts]
    except TamperedError:
        return report.adding(invalid("A log proof in the bundle was altered."))
    except (UncheckableError, ValidationError):
        return report.adding(
            indeterminate("A log proof in the bundle is damaged, or from another authority.")
        )
    originals = {each.binding.original_sha256 for each in found.signatures if each.binding}
    if {body["original_sha256"] for _, body in logged if "original_sha256" in body} - originals:
        return report.adding(invalid("A log proof in the bundle is about another document."))
    unproved = [
        name
        for name, kind, said in _facts(bundle, found)
        if not any(kind == each and said.items() <= body.items() for each, body in logged)
    ]
    if unproved:
        return report.adding(notice(f"The bundle has no log proof of {', '.join(unproved)}."))
    return replace(report, checkpoint=max(checkpoints, key=lambda each: each.size))


def _facts(bundle: Bundle, found: PdfReport) -> Iterator[_Fact]:
    final = {"final_sha256": hashlib.sha256(bundle.pdf).hexdigest()}
    yield "the finished document", RecordType.DOCUMENT_COMPLETED, final
    for number, signature in enumerate(found.signatures, 1):
        if not (signature.binding and signature.certificate):
            continue
        certificate = certificate_sha256(signature.certificate)
        made = {
            "certificate_sha256": certificate,
            "evidence_sha256": signature.binding.evidence_sha256,
        }
        yield f"signature {number}", RecordType.SIGNATURE_MADE, made
        yield f"certificate {number}", RecordType.CERTIFICATE_ISSUED, {"sha256": certificate}
        if (files := bundle.proofs.get(signature.field)) and files.manifest:
            token = {"token": files.manifest.decode(errors="replace").strip()}
            yield f"manifest {number}", RecordType.MANIFEST_ISSUED, token

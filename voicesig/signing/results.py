"""What a completed request gives: the signed PDF, its audit certificate and the bundle."""

from datetime import datetime
from itertools import chain

from bca.log.format import RecordType
from bca.log.models import Record
from bca.log.proofs import receipts
from bca.log.records import records_about
from voicesig.evidence import store
from voicesig.evidence.sharing import recorded_signatures
from voicesig.requests import files
from voicesig.requests.models import SigningRequest
from voicesig.requests.states import Status, require_status
from voicesig.signing.models import Signature
from voicesig.trust import current_trust
from voicesig.verification.bundle import VoiceProof, write_bundle

_PROVED = (
    RecordType.DOCUMENT_COMPLETED,
    RecordType.SIGNATURE_MADE,
    RecordType.CERTIFICATE_ISSUED,
    RecordType.MANIFEST_ISSUED,
)


def signed_pdf(request: SigningRequest) -> bytes:
    require_status(request, Status.COMPLETED)
    return files.current_pdf(request)


def audit_certificate(request: SigningRequest) -> bytes:
    require_status(request, Status.COMPLETED)
    return files.get(request, files.AUDIT_CERTIFICATE)


def bundle(request: SigningRequest, *, now: datetime) -> bytes:
    """Made anew each time, so that it has today's CRLs and recipients, and no erased model."""
    pdf, trust = signed_pdf(request), current_trust(now)
    proofs = [
        VoiceProof(
            field=signature.party.field,
            verdict=signature.verdict,
            manifest=signature.use.manifest.token,
            evidence=store.evidence_of(signature),
            model=store.model_of(signature),
        )
        for signature in recorded_signatures().filter(party__request=request)
        if signature.use
    ]
    return write_bundle(
        pdf=pdf,
        audit_certificate=audit_certificate(request),
        proofs=proofs,
        chain=trust.chain,
        crls=trust.crls,
        receipts=receipts(_log_records(request), now=now),
    )


def _log_records(request: SigningRequest) -> list[Record]:
    signatures = Signature.objects.filter(party__request=request)
    ids = signatures.values_list("certificate__serial", "use__manifest")
    about = filter(None, [request.original_sha256, *chain(*ids)])
    return [each for each in records_about(about) if each.type in _PROVED]

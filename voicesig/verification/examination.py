"""Every check that needs no key, in order. Runs in a worker, as it parses untrusted bytes."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from cryptography import x509

from bca.pki.names import units_of
from bca.protocol.signers import NotASignerCertificateError, SignerFacts, read_signer
from bca.protocol.trust import Roots, is_demo_root
from voicesig import pades
from voicesig.verification.authority import Authority, authority_in
from voicesig.verification.bundle import Bundle, ProofFiles, read_bundle
from voicesig.verification.errors import DeceptiveBundleError, UnreadableFileError
from voicesig.verification.logged import add_log_check
from voicesig.verification.report import (
    Kind,
    Remark,
    Report,
    Signature,
    Status,
    indeterminate,
    invalid,
    notice,
    quoted,
)
from voicesig.verification.verdicts import add_voice_check

_NAMES_SHOWN = 5


def examine(data: bytes, *, roots: Roots, now: datetime) -> Report:
    try:
        if data.startswith(b"PK"):
            return _examine_bundle(read_bundle(data), roots, now)
        if b"%PDF-" in data[:1024] or b"%%EOF" in data[-1024:]:
            return _examine_pdf(data, roots, now)
    except UnreadableFileError as refusal:
        return Report().adding(indeterminate(str(refusal)))
    except DeceptiveBundleError as refusal:
        return Report().adding(invalid(str(refusal)))
    fault = "is neither a PDF nor a bundle (a ZIP)" if data else "is empty"
    return Report().adding(indeterminate(f"This file {fault}."))


def _examine_pdf(pdf: bytes, roots: Roots, now: datetime) -> Report:
    found = pades.validate(pdf, roots=roots, now=now)
    report = _report(Kind.PDF, pdf, found, roots)
    if found.audited_sha256:
        (seal,) = report.signatures
        about = found.audited_sha256 if seal.trusted else None
        as_certificate = replace(
            report, kind=Kind.AUDIT_CERTIFICATE, document_sha256=about, signatures=()
        )
        return as_certificate.adding(*seal.remarks)
    if any(signature.trusted and signature.by_voice for signature in report.signatures):
        return report.adding(
            notice("A PDF holds no voice evidence. To confirm the voice checks, verify its bundle.")
        )
    return report


def _examine_bundle(bundle: Bundle, roots: Roots, now: datetime) -> Report:
    authority = authority_in(bundle, roots)
    found = pades.validate(bundle.pdf, roots=roots, crls=bundle.crls, now=now)
    report = _report(Kind.BUNDLE, bundle.pdf, found, roots)
    signatures = tuple(
        add_voice_check(signature, of_pdf, bundle.proofs.get(of_pdf.field, ProofFiles()), authority)
        for signature, of_pdf in zip(report.signatures, found.signatures, strict=True)
    )
    own_roots = {root for each in found.signatures for root in authority.roots_of(each)}
    report = replace(report, signatures=signatures).adding(
        *_audit_certificate(bundle, own_roots, authority, now),
        *_loose_parts(bundle, found, authority),
    )
    if report.status != Status.VALID:
        return report
    return add_log_check(report, bundle, found, roots=list(own_roots or roots))


def _report(kind: Kind, pdf: bytes, found: pades.PdfReport, roots: Roots) -> Report:
    report = Report(
        kind=kind,
        document_sha256=hashlib.sha256(pdf).hexdigest(),
        signatures=tuple(map(_signature, found.signatures)),
        unsigned_fields=found.unsigned_fields,
        demo=any(_is_demo(signature, roots) for signature in found.signatures),
    )
    if found.reasons or report.status != found.status.value:
        return report.adding(*_remarks(found.status, found.reasons))
    return report


def _signature(found: pades.SignatureReport) -> Signature:
    trusted, binding = found.status == pades.Status.VALID, found.binding
    return Signature(
        field=found.field,
        trusted=trusted,
        signer=_signer(found.certificate),
        signed_at=found.signed_at,
        by_voice=bool(binding.verdict_sha256 or binding.evidence_sha256) if binding else None,
        remarks=() if trusted else _remarks(found.status, found.reasons),
    )


def _remarks(status: pades.Status, reasons: Sequence[str]) -> tuple[Remark, ...]:
    return tuple(Remark(Status(status), text) for text in reasons or ["A check did not pass."])


def _signer(certificate: x509.Certificate | None) -> SignerFacts | None:
    try:
        return read_signer(certificate) if certificate else None
    except NotASignerCertificateError:
        return None


def _is_demo(signature: pades.SignatureReport, roots: Roots) -> bool:
    if signature.status != pades.Status.VALID or not signature.certificate:
        return False
    # Among several roots, an issuer's name tells which is its own: it repeats that root's units.
    unit = x509.NameOID.ORGANIZATIONAL_UNIT_NAME
    units = signature.certificate.issuer.get_attributes_for_oid(unit)
    own = [root for root in roots if root.subject.get_attributes_for_oid(unit) == units]
    return any(map(is_demo_root, own or roots))


def _audit_certificate(
    bundle: Bundle, signers_roots: set[x509.Certificate], authority: Authority, now: datetime
) -> Iterator[Remark]:
    if bundle.audit_certificate is None:
        yield notice("The audit certificate is not in the bundle. The signatures do not need it.")
        return
    found = pades.validate(
        bundle.audit_certificate, roots=authority.roots, crls=bundle.crls, now=now
    )
    if found.status == pades.Status.INVALID or not found.audited_sha256:
        yield invalid("The audit certificate was altered, or is not one that Sayso sealed.")
    elif found.audited_sha256 != hashlib.sha256(bundle.pdf).hexdigest():
        yield invalid("The audit certificate is about another document, or another version of it.")
    elif not _may_be_under(signers_roots, found.signatures[0], authority):
        yield invalid("The audit certificate was not sealed by the signers' authority.")
    elif found.status != pades.Status.VALID:
        yield indeterminate("The seal on the audit certificate could not be confirmed.")


def _may_be_under(
    roots: set[x509.Certificate], seal: pades.SignatureReport, authority: Authority
) -> bool:
    if trusted := authority.roots_of(seal):
        return roots <= set(trusted)
    # It may hang from a later root of the same authority, which the reader does not have yet.
    named = seal.certificate and units_of(seal.certificate.issuer)
    return all(units_of(root.subject) == named for root in roots)


def _loose_parts(bundle: Bundle, found: pades.PdfReport, authority: Authority) -> Iterator[Remark]:
    if found.audited_sha256:
        yield invalid("The bundle holds an audit certificate in place of the signed document.")
    # Of a PDF that could not be read, nothing says which signatures it has.
    if found.signatures and bundle.proofs.keys() - {each.field for each in found.signatures}:
        yield invalid("The bundle has voice evidence for a signature that the document lacks.")
    if found.status == pades.Status.VALID and not authority.signed_every_crl:
        yield indeterminate("A revocation list in the bundle cannot be shown to be genuine.")
    if others := bundle.other_files:
        names = ", ".join(map(quoted, others[:_NAMES_SHOWN]))
        more = f" and {len(others) - _NAMES_SHOWN} more" if len(others) > _NAMES_SHOWN else ""
        yield notice(f"Nothing vouches for these other files in the ZIP: {names}{more}.")

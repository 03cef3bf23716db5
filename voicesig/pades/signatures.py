"""Checking one signature: intact, timestamped, and by a certificate that was good at the time."""

from dataclasses import replace
from datetime import datetime

from asn1crypto import cms
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature

from bca.pki.profiles import is_audit_seal
from bca.protocol.signers import NotASignerCertificateError, read_signer
from voicesig.pades.binding import read_audited, read_binding
from voicesig.pades.containers import Signed, Token, digest_of, open_signature, open_token
from voicesig.pades.findings import FindingError, IndeterminateError, InvalidError
from voicesig.pades.judging import Judge
from voicesig.pades.report import SignatureReport, Status


def check_signature(embedded: EmbeddedPdfSignature, judge: Judge) -> SignatureReport:
    attributes = embedded.signer_info["signed_attrs"]
    report = SignatureReport(
        field=str(embedded.field_name),
        status=Status.VALID,
        reasons=(),
        binding=read_binding(attributes),
        audited_sha256=read_audited(attributes),
    )
    try:
        signed = open_signature(embedded.signed_data, embedded.compute_digest)
        report = replace(report, certificate=signed.certificate)
        _require_role(report, signed)
        token = _timestamp_of(embedded)
        report = replace(report, signed_at=token.time)
        judge.require_trusted_time(token)
        judge.require_trusted_signer(signed, token.time)
    except FindingError as finding:
        return replace(report, status=finding.status, reasons=(str(finding),))
    return report


def check_timestamp(embedded: EmbeddedPdfSignature, judge: Judge) -> datetime:
    token = document_timestamp(embedded)
    judge.require_trusted_time(token)
    return token.time


def document_timestamp(embedded: EmbeddedPdfSignature) -> Token:
    return open_token(cms.ContentInfo.load(embedded.pkcs7_content), embedded.compute_digest)


def _timestamp_of(embedded: EmbeddedPdfSignature) -> Token:
    signer = embedded.signer_info
    for attribute in signer["unsigned_attrs"] or ():
        if attribute["type"].native == "signature_time_stamp_token":
            return open_token(attribute["values"][0], digest_of(signer["signature"].native))
    raise InvalidError("The signature's timestamp has been removed.")


def _require_role(report: SignatureReport, signed: Signed) -> None:
    if report.audited_sha256 is not None:
        if report.binding or not is_audit_seal(signed.certificate):
            raise InvalidError("This certificate may not seal an audit certificate.")
    elif report.binding:
        try:
            read_signer(signed.certificate)
        except NotASignerCertificateError:
            raise InvalidError("This certificate may not sign for a person.") from None
    else:
        raise IndeterminateError("Sayso did not make this signature, so it cannot judge it.")

"""Certifying the keys with which people sign documents."""

import re
from datetime import datetime

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction

from bca.authority.issuance import BadRequestForCertificateError, as_issuer, newest
from bca.authority.models import Certificate
from bca.log import records
from bca.log.format import RecordType
from bca.pki import names
from bca.pki.profiles import Role, build_certificate
from bca.protocol.signers import (
    MAX_NAME_LENGTH,
    SignerFacts,
    certificate_sha256,
    signer_extensions,
)

_MAX_EMAIL_LENGTH = 254
_MAX_ID_LENGTH = 100


@transaction.atomic
def certify_signer(
    public_key: ec.EllipticCurvePublicKey, facts: SignerFacts, *, now: datetime
) -> list[x509.Certificate]:
    """Return the chain, leaf first and without the root. The caller has checked possession.

    The BCA keeps no copy, as the certificate holds a name and the log is for good.
    """
    _check(public_key, facts)
    issuer = newest(Role.ISSUING)
    certificate = build_certificate(
        Role.SIGNER,
        subject=names.signer_subject(facts, names.units_of(issuer.parsed.subject)),
        public_key=public_key,
        issuer=as_issuer(issuer),
        extensions=signer_extensions(facts),
        now=now,
    )
    kept = {
        "serial": f"{certificate.serial_number:x}",
        "role": Role.SIGNER,
        "subject_id": facts.subject_id,
        "sha256": certificate_sha256(certificate),
    }
    expires_at = certificate.not_valid_after_utc
    Certificate.objects.create(**kept, issuer=issuer, issued_at=now, expires_at=expires_at)
    records.append(RecordType.CERTIFICATE_ISSUED, kept, now=now)
    return [certificate, issuer.parsed]


def _check(public_key: ec.EllipticCurvePublicKey, facts: SignerFacts) -> None:
    if not isinstance(getattr(public_key, "curve", None), ec.SECP256R1):
        raise BadRequestForCertificateError("A signer's key must be on P-256.")
    for what, text, limit in (
        ("name", facts.name, MAX_NAME_LENGTH),
        ("e-mail address", facts.email, _MAX_EMAIL_LENGTH),
        ("id", facts.subject_id, _MAX_ID_LENGTH),
    ):
        if not text.strip() or len(text) > limit or re.search("[\ud800-\udfff]", text):
            raise BadRequestForCertificateError(
                f"A signer's {what} must be text of 1 to {limit} characters."
            )
    commitment = facts.model_commitment
    if commitment is not None and not re.fullmatch("[0-9a-f]{64}", commitment):
        raise BadRequestForCertificateError("A model's commitment must be a SHA-256 hash.")

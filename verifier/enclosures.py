"""What comes with a recording that is to be sealed. The ticket holds only their hashes."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.verification import (
    ExtensionPolicy,
    PolicyBuilder,
    Store,
    VerificationError,
)

from bca.protocol.evidence import key_id
from bca.protocol.messages import SealOrder
from bca.protocol.signers import read_signer
from common.errors import SaysoError
from verifier.models import StoredVoiceprint
from verifier.tickets import AdmittedTicket
from voicecore.statements import Statement

_MAX_CERTIFICATES = 3


class BadEnclosureError(SaysoError):
    code = "bad_enclosure"


class UncertifiedSignerError(SaysoError):
    code = "uncertified_signer"
    status = 403


class OtherModelError(SaysoError):
    code = "other_model_certified"
    status = 409


@dataclass(frozen=True, slots=True)
class Enclosures:
    """They match the ticket, and the certificate is a trusted one that commits to `enrolled`."""

    order: SealOrder
    statement: str
    certificate: bytes
    enrolled: StoredVoiceprint


def check_enclosures(
    admitted: AdmittedTicket,
    order: SealOrder,
    fields: Mapping[str, Sequence[str]],
    *,
    now: datetime,
) -> Enclosures:
    for jwk in (*order.recipients, *order.model_recipients):
        key_id(jwk)  # Refuses now what nothing could be encrypted to afterwards.
    statement = _statement(fields.get("statement", ()), order)
    certificate, *issuers = _certificates(fields.get("certificate", ()), order)
    _require_trusted(certificate, [*issuers, *admitted.issuers], admitted.identity.roots, now=now)
    commitment, enrolled = read_signer(certificate).model_commitment, admitted.voiceprints.first()
    if not enrolled or enrolled.model.commitment != commitment:
        raise OtherModelError("The signer's certificate is not for the voice that is enrolled now.")
    return Enclosures(order, statement, certificate.public_bytes(Encoding.DER), enrolled)


def _statement(values: Sequence[str], order: SealOrder) -> str:
    if [_sha256(value.encode()) for value in values] != [order.statement_sha256]:
        raise BadEnclosureError("Send the statement that the ticket names, as `statement`.")
    Statement.from_json(values[0])
    return values[0]


def _certificates(values: Sequence[str], order: SealOrder) -> list[x509.Certificate]:
    try:
        ders = [base64.b64decode(value, validate=True) for value in values[:_MAX_CERTIFICATES]]
        if ders and _sha256(ders[0]) == order.certificate_sha256:
            return [x509.load_der_x509_certificate(der) for der in ders]
    except (ValueError, x509.InvalidVersion):
        pass
    raise BadEnclosureError("Send the certificate that the ticket names, as `certificate`.")


def _require_trusted(
    certificate: x509.Certificate,
    issuers: list[x509.Certificate],
    roots: list[x509.Certificate],
    *,
    now: datetime,
) -> None:
    # A signer is no TLS client: `read_signer` is what checks the leaf's extensions.
    policy = PolicyBuilder().extension_policies(
        ca_policy=ExtensionPolicy.webpki_defaults_ca(), ee_policy=ExtensionPolicy.permit_all()
    )
    try:
        policy.store(Store(roots)).time(now).build_client_verifier().verify(certificate, issuers)
    except VerificationError:
        raise UncertifiedSignerError(
            "The signer's certificate has expired or is not from the trusted authority."
        ) from None


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

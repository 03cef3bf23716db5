"""Creating the authority, and issuing and logging certificates."""

import secrets
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from django.db import transaction

from bca.authority.models import AuthorityKey, Certificate
from bca.authority.profiles import Role, build_certificate
from bca.log import records
from bca.log.format import RecordType
from bca.protocol.signing import Signer, new_private_key, signing_key
from bca.protocol.trust import AUTHORITY_PREFIX, CONSUMER_PREFIX, DEMO_UNIT
from common.errors import SaysoError

_COMMON_NAMES = {
    Role.ROOT: "Sayso BCA root",
    Role.ISSUING: "Sayso BCA issuing authority",
    Role.MANIFEST_SIGNER: "Sayso BCA manifest signer",
    Role.CONSUMER: "Sayso consumer",
}


class BadRequestForCertificateError(SaysoError):
    code = "bad_certificate_request"


@transaction.atomic
def ensure_authority(*, demo: bool, now: datetime) -> None:
    """Create the root and issuing keys, unless they exist."""
    if Certificate.objects.filter(role=Role.ROOT).exists():
        return
    # The random unit keeps two instances' names apart in one trust store.
    units = [secrets.token_hex(8), *([DEMO_UNIT] if demo else [])]
    root = _create_key(Role.ROOT, units=units, issuer=None, now=now)
    _create_key(Role.ISSUING, units=units, issuer=root, now=now)


def root_certificate() -> x509.Certificate:
    return _newest(Role.ROOT).parsed


def authority_id() -> str:
    return AUTHORITY_PREFIX + _units()[0]


@transaction.atomic
def manifest_signer(*, valid_for: timedelta, now: datetime) -> Signer:
    """Return a signer whose certificate outlives the manifest, with a new key if need be."""
    lasting = Certificate.objects.filter(role=Role.MANIFEST_SIGNER, expires_at__gt=now + valid_for)
    certificate = lasting.first() or _create_key(
        Role.MANIFEST_SIGNER,
        units=_units(),
        holder_id=authority_id(),
        issuer=_newest(Role.ISSUING),
        now=now,
    )
    return Signer(certificate.key.private_key, certificate.chain)


@transaction.atomic
def certify_consumer(
    request: x509.CertificateSigningRequest, *, consumer_id: str, now: datetime
) -> Certificate:
    """Certify a key to issue tickets. Only the key is taken from the request."""
    public_key = request.public_key()
    if not request.is_signature_valid:
        raise BadRequestForCertificateError("The request is not signed by its own key.")
    if (
        not isinstance(public_key, ec.EllipticCurvePublicKey)
        or public_key.curve.name != "secp256r1"
    ):
        raise BadRequestForCertificateError("A consumer's key must be on P-256.")
    if not consumer_id.startswith(CONSUMER_PREFIX):
        raise BadRequestForCertificateError(f"A consumer's id starts with {CONSUMER_PREFIX}")
    issuer = _newest(Role.ISSUING)
    certificate = build_certificate(
        Role.CONSUMER,
        subject=_name(Role.CONSUMER, _units()),
        holder_id=consumer_id,
        public_key=public_key,
        issuer=issuer.parsed.subject,
        issuer_key=signing_key(issuer.key.private_key),
        now=now,
    )
    return _store(Role.CONSUMER, certificate, issuer=issuer, now=now)


def _create_key(
    role: Role,
    *,
    units: list[str],
    issuer: Certificate | None,
    holder_id: str | None = None,
    now: datetime,
) -> Certificate:
    private_key, subject = new_private_key(), _name(role, units)
    certificate = build_certificate(
        role,
        subject=subject,
        holder_id=holder_id,
        public_key=signing_key(private_key).public_key(),
        issuer=issuer.parsed.subject if issuer else subject,
        issuer_key=signing_key(issuer.key.private_key if issuer else private_key),
        now=now,
    )
    stored = _store(role, certificate, issuer=issuer, now=now)
    AuthorityKey.objects.create(certificate=stored, private_key=private_key)
    return stored


def _store(
    role: Role, certificate: x509.Certificate, *, issuer: Certificate | None, now: datetime
) -> Certificate:
    stored = Certificate.objects.create(
        serial=f"{certificate.serial_number:x}",
        role=role,
        issuer=issuer,
        pem=certificate.public_bytes(Encoding.PEM).decode(),
        issued_at=now,
        expires_at=certificate.not_valid_after_utc,
    )
    body = {"serial": stored.serial, "role": role, "certificate": stored.pem}
    records.append(RecordType.CERTIFICATE_ISSUED, body, now=now)
    return stored


def _newest(role: Role) -> Certificate:
    return Certificate.objects.filter(role=role).latest("issued_at")


def _units() -> list[str]:
    subject = root_certificate().subject
    units = subject.get_attributes_for_oid(x509.NameOID.ORGANIZATIONAL_UNIT_NAME)
    return [str(unit.value) for unit in units]


def _name(role: Role, units: list[str]) -> x509.Name:
    return x509.Name(
        [
            *(x509.NameAttribute(x509.NameOID.ORGANIZATIONAL_UNIT_NAME, unit) for unit in units),
            x509.NameAttribute(x509.NameOID.COMMON_NAME, _COMMON_NAMES[role]),
        ]
    )

"""Creating the authority, and issuing and logging certificates."""

import secrets
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.db import transaction
from django.db.models import F, Q

from bca.authority.models import AuthorityKey, Certificate
from bca.log import records
from bca.log.format import RecordType
from bca.pki import names
from bca.pki.profiles import COMMON_NAMES, Issuer, PublicKey, Role, build_certificate, build_root
from bca.pki.timestamps import TimestampAuthority
from bca.protocol.signing import Signer, new_private_key, signing_key
from bca.protocol.trust import AUTHORITY_PREFIX, CONSUMER_PREFIX, DEMO_UNIT, LOG_PREFIX
from common.errors import SaysoError

# Whatever these keys sign must outlive the day by this much, in readers that ignore timestamps.
_DOCUMENT_KEYS_VALID_FOR = timedelta(days=20 * 365)


class BadRequestForCertificateError(SaysoError):
    code = "bad_certificate_request"


@transaction.atomic
def ensure_authority(*, demo: bool, now: datetime) -> None:
    """Create the authority's keys, unless they exist."""
    if not Certificate.objects.filter(role=Role.ROOT).exists():
        # The random unit keeps two instances' names apart in one trust store.
        units = [secrets.token_hex(8), *([DEMO_UNIT] if demo else [])]
        key, subject = new_private_key(), names.subject(COMMON_NAMES[Role.ROOT], units)
        root = _store(Role.ROOT, build_root(subject, signing_key(key), now=now), None, now)
        AuthorityKey.objects.create(certificate=root, private_key=key)
        _create_key(Role.ISSUING, now=now)
    timestamp_authority(now)
    audit_sealer(now)
    log_signer(now)


def root_certificate() -> x509.Certificate:
    return newest(Role.ROOT).parsed


def root_certificates() -> list[x509.Certificate]:
    """Every root that this authority has had, oldest first."""
    return x509.load_pem_x509_certificates(roots_pem().encode())


def roots_pem() -> str:
    roots = Certificate.objects.filter(role=Role.ROOT).order_by("issued_at")
    return "".join(roots.values_list("pem", flat=True))


def authority_id() -> str:
    return AUTHORITY_PREFIX + _instance_name()


def log_origin() -> str:
    """The log's name in its checkpoints. It never changes."""
    return LOG_PREFIX + _instance_name()


def _instance_name() -> str:
    return names.units_of(root_certificate().subject)[0]


def log_signer(now: datetime) -> tuple[Ed25519PrivateKey, Certificate]:
    certificate = _lasting(Role.LOG_SIGNER, _DOCUMENT_KEYS_VALID_FOR, now)
    return Ed25519PrivateKey.from_private_bytes(certificate.key.private_key), certificate


def manifest_signer(*, valid_for: timedelta, now: datetime) -> Signer:
    """Return a signer whose certificate outlives the manifest."""
    certificate = _lasting(Role.MANIFEST_SIGNER, valid_for, now)
    return Signer(certificate.key.private_key, certificate.chain)


def timestamp_authority(now: datetime) -> TimestampAuthority:
    certificate = _lasting(Role.TIMESTAMPER, _DOCUMENT_KEYS_VALID_FOR, now)
    return TimestampAuthority(certificate.parsed, signing_key(certificate.key.private_key))


def audit_sealer(now: datetime) -> Signer:
    certificate = _lasting(Role.AUDIT_SEAL, _DOCUMENT_KEYS_VALID_FOR, now)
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
    return _issue(Role.CONSUMER, public_key, holder_id=consumer_id, now=now)


def newest(role: Role) -> Certificate:
    return Certificate.objects.filter(role=role).select_related("key").latest("issued_at")


def as_issuer(authority: Certificate) -> Issuer:
    crl_url = f"{settings.PUBLIC_URL}/bca/crls/{authority.serial}.crl"
    return Issuer(authority.parsed, signing_key(authority.key.private_key), crl_url)


def _lasting(role: Role, valid_for: timedelta, now: datetime) -> Certificate:
    """Return a key that lasts that long, or as long as its issuer, making one if need be."""
    lasts = Q(expires_at__gt=now + valid_for) | Q(expires_at=F("issuer__expires_at"))
    usable = Certificate.objects.filter(lasts, role=role, revoked_at=None).select_related("key")
    if certificate := usable.first():
        return certificate
    with transaction.atomic():
        return usable.first() or _create_key(role, now=now)


def _create_key(role: Role, *, now: datetime) -> Certificate:
    if role is Role.LOG_SIGNER:  # Ed25519 is what witnesses and other logs' tools can check.
        key = Ed25519PrivateKey.generate()
        private_key = key.private_bytes_raw()
        stored = _issue(role, key.public_key(), holder_id=log_origin(), now=now)
    else:
        private_key = new_private_key()
        holder_id = authority_id() if role is Role.MANIFEST_SIGNER else None
        stored = _issue(role, signing_key(private_key).public_key(), holder_id=holder_id, now=now)
    AuthorityKey.objects.create(certificate=stored, private_key=private_key)
    return stored


def _issue(
    role: Role, public_key: PublicKey, *, holder_id: str | None, now: datetime
) -> Certificate:
    # Timestamps hang from the root, so that they outlast a revoked issuing key.
    issuer = newest(Role.ROOT if role in (Role.ISSUING, Role.TIMESTAMPER) else Role.ISSUING)
    holders = [x509.UniformResourceIdentifier(holder_id)] if holder_id else []
    certificate = build_certificate(
        role,
        subject=names.subject(COMMON_NAMES[role], names.units_of(issuer.parsed.subject)),
        public_key=public_key,
        issuer=as_issuer(issuer),
        extensions=[x509.SubjectAlternativeName(holders)] if holders else [],
        now=now,
    )
    return _store(role, certificate, issuer, now)


def _store(
    role: Role, certificate: x509.Certificate, issuer: Certificate | None, now: datetime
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

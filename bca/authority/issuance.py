"""Creating the authority, and issuing and logging certificates."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.db import transaction
from django.db.models import Max

from bca.authority.models import AuthorityKey, Certificate
from bca.log import records
from bca.log.format import RecordType
from bca.pki import names
from bca.pki.keyfiles import RootKeys
from bca.pki.profiles import COMMON_NAMES, Issuer, PublicKey, Role, build_certificate, build_root
from bca.pki.timestamps import TimestampAuthority
from bca.protocol.signing import Signer, new_private_key, signing_key
from bca.protocol.trust import AUTHORITY_PREFIX, CONSUMER_PREFIX, DEMO_UNIT, LOG_PREFIX
from common.errors import SaysoError

# Whatever these keys sign must outlive the day by this much, in readers that ignore timestamps.
DOCUMENT_KEYS_VALID_FOR = timedelta(days=20 * 365)
# Timestamps hang from the root, so that they outlast a revoked issuing key.
UNDER_THE_ROOT = (Role.ISSUING, Role.TIMESTAMPER)


class BadRequestForCertificateError(SaysoError):
    code = "bad_certificate_request"


class RootOfflineError(SaysoError):
    code = "root_offline"
    status = 409


@transaction.atomic
def ensure_authority(*, demo: bool, now: datetime) -> None:
    """Create the authority's keys, unless they exist."""
    if not Certificate.objects.filter(role=Role.ROOT).exists():
        # The random unit keeps two instances' names apart in one trust store.
        units = [secrets.token_hex(8), *([DEMO_UNIT] if demo else [])]
        create_root(units, now=now)
        create_key(Role.ISSUING, now=now)
    timestamp_authority(now)
    audit_sealer(now)
    log_signer(now)


def root_certificate() -> x509.Certificate:
    return newest(Role.ROOT).parsed


def root_certificates() -> list[x509.Certificate]:
    """Every root that this authority has had, oldest first."""
    roots = Certificate.objects.filter(role=Role.ROOT).order_by("issued_at")
    return [root.parsed for root in roots]


def roots_pem() -> str:
    """The roots that others should trust: all but any that was revoked."""
    roots = Certificate.objects.filter(role=Role.ROOT, revoked_at=None).order_by("issued_at")
    return "".join(roots.values_list("pem", flat=True))


def authority_id() -> str:
    return AUTHORITY_PREFIX + _instance_name()


def log_origin() -> str:
    """The log's name in its checkpoints. It never changes."""
    return LOG_PREFIX + _instance_name()


def _instance_name() -> str:
    return names.units_of(root_certificate().subject)[0]


def log_signer(now: datetime) -> tuple[Ed25519PrivateKey, Certificate]:
    certificate = _lasting(Role.LOG_SIGNER, DOCUMENT_KEYS_VALID_FOR, now)
    return Ed25519PrivateKey.from_private_bytes(certificate.key.private_key), certificate


def manifest_signer(*, valid_for: timedelta, now: datetime) -> Signer:
    """Return a signer whose certificate outlives the manifest."""
    certificate = _lasting(Role.MANIFEST_SIGNER, valid_for, now)
    return Signer(certificate.key.private_key, certificate.chain)


def timestamp_authority(now: datetime) -> TimestampAuthority:
    certificate = _lasting(Role.TIMESTAMPER, DOCUMENT_KEYS_VALID_FOR, now)
    return TimestampAuthority(certificate.parsed, signing_key(certificate.key.private_key))


def audit_sealer(now: datetime) -> Signer:
    certificate = _lasting(Role.AUDIT_SEAL, DOCUMENT_KEYS_VALID_FOR, now)
    # A document outlives any cross-certificate, so it carries none.
    return Signer(certificate.key.private_key, certificate.chain[:2])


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


def is_online(authority: Certificate) -> bool:
    return AuthorityKey.objects.filter(certificate=authority).exists()


def key_among(root_keys: RootKeys, root: Certificate) -> ec.EllipticCurvePrivateKey | None:
    return next((key for key in root_keys if key.public_key() == root.parsed.public_key()), None)


def can_sign(authority: Certificate, root_keys: RootKeys) -> bool:
    return bool(key_among(root_keys, authority)) or is_online(authority)


def as_issuer(authority: Certificate, root_keys: RootKeys = ()) -> Issuer:
    key = key_among(root_keys, authority)
    if key is None and authority.role == Role.ROOT and not is_online(authority):
        raise RootOfflineError(
            f"This needs the key of root {authority.serial[:8]}, which is not in that file."
            if root_keys
            else "This needs the root key, which is offline. The operator can do it with "
            "`sayso keys`, and `--root-key FILE`."
        )
    crl_url = f"{settings.PUBLIC_URL}/bca/crls/{authority.serial}.crl"
    return Issuer(authority.parsed, key or signing_key(authority.key.private_key), crl_url)


def create_root(
    units: Sequence[str], *, offline_key: ec.EllipticCurvePrivateKey | None = None, now: datetime
) -> Certificate:
    private_key = new_private_key()
    key = offline_key or signing_key(private_key)
    root = _store(Role.ROOT, build_root(_subject(Role.ROOT, units), key, now=now), None, now)
    if offline_key is None:
        AuthorityKey.objects.create(certificate=root, private_key=private_key)
    return root


def create_key(role: Role, *, root_keys: RootKeys = (), now: datetime) -> Certificate:
    """Make the key that is in use from now on."""
    public_key: PublicKey
    if role is Role.LOG_SIGNER:  # Ed25519 is what witnesses and other logs' tools can check.
        key = Ed25519PrivateKey.generate()
        private_key, public_key = key.private_bytes_raw(), key.public_key()
    else:
        private_key = new_private_key()
        public_key = signing_key(private_key).public_key()
    holder_id = {Role.LOG_SIGNER: log_origin(), Role.MANIFEST_SIGNER: authority_id()}.get(role)
    stored = _issue(role, public_key, holder_id=holder_id, root_keys=root_keys, now=now)
    if role is not Role.ISSUING:  # Which goes on signing its revocation list.
        AuthorityKey.objects.filter(certificate__role=role).delete()
    AuthorityKey.objects.create(certificate=stored, private_key=private_key)
    return stored


def cross_certify(
    issuing: Certificate, former_root: Certificate, *, root_keys: RootKeys, now: datetime
) -> None:
    """Let those who trust only the former root accept the issuing key, for a while.

    Certifying the new root instead would make paths longer than the former root allows.
    """
    certificate = build_certificate(
        Role.CROSS,
        subject=issuing.parsed.subject,
        public_key=as_issuer(issuing).key.public_key(),
        issuer=as_issuer(former_root, root_keys),
        now=now,
    )
    issuing.cross = _store(Role.CROSS, certificate, former_root, now)
    issuing.save(update_fields=["cross"])


def _lasting(role: Role, valid_for: timedelta, now: datetime) -> Certificate:
    """Return a key that lasts that long, or as long as it can, making one if need be."""
    if certificate := _good_enough(role, valid_for, now):
        return certificate
    with transaction.atomic():
        return _good_enough(role, valid_for, now) or create_key(role, now=now)


def _good_enough(role: Role, valid_for: timedelta, now: datetime) -> Certificate | None:
    held = Certificate.objects.filter(role=role).select_related("key")
    certificate = held.order_by("issued_at").last()
    if certificate is None or certificate.issuer_id is None or certificate.revoked_at:
        return None
    if certificate.expires_at > now + valid_for:
        return certificate
    issuer = _issuer_for(role)
    can_be_bettered = issuer.expires_at > certificate.expires_at and is_online(issuer)
    return None if can_be_bettered or certificate.expires_at <= now else certificate


def _issuer_for(role: Role) -> Certificate:
    return newest(Role.ROOT if role in UNDER_THE_ROOT else Role.ISSUING)


def _subject(role: Role, units: Sequence[str]) -> x509.Name:
    """Number an authority's successors, as validators find an issuer and its list by name."""
    is_authority = role in (Role.ROOT, Role.ISSUING)
    before = Certificate.objects.filter(role=role).count() if is_authority else 0
    number = [x509.NameAttribute(x509.NameOID.SERIAL_NUMBER, str(before + 1))] if before else []
    return names.subject(COMMON_NAMES[role], units, *number)


def _issue(
    role: Role,
    public_key: PublicKey,
    *,
    holder_id: str | None,
    root_keys: RootKeys = (),
    now: datetime,
) -> Certificate:
    issuer = _issuer_for(role)
    holders = [x509.UniformResourceIdentifier(holder_id)] if holder_id else []
    certificate = build_certificate(
        role,
        subject=_subject(role, names.units_of(issuer.parsed.subject)),
        public_key=public_key,
        issuer=as_issuer(issuer, root_keys),
        extensions=[x509.SubjectAlternativeName(holders)] if holders else [],
        now=now,
    )
    return _store(role, certificate, issuer, now)


def _store(
    role: Role, certificate: x509.Certificate, issuer: Certificate | None, now: datetime
) -> Certificate:
    # The newest of a role is the one in use, even if the clock has been set back.
    latest = Certificate.objects.filter(role=role).aggregate(at=Max("issued_at"))["at"]
    stored = Certificate.objects.create(
        serial=f"{certificate.serial_number:x}",
        role=role,
        issuer=issuer,
        pem=certificate.public_bytes(Encoding.PEM).decode(),
        issued_at=max(now, latest + timedelta.resolution) if latest else now,
        expires_at=certificate.not_valid_after_utc,
    )
    body = {"serial": stored.serial, "role": role, "certificate": stored.pem}
    records.append(RecordType.CERTIFICATE_ISSUED, body, now=now)
    return stored

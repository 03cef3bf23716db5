"""Issuing, revoking and checking manifests."""

from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.db import transaction

from bca.authority.issuance import (
    authority_id,
    manifest_signer,
    root_certificate,
    root_certificates,
)
from bca.authority.senders import is_sender_revoked, revoked_senders
from bca.log import records
from bca.log.format import RecordType
from bca.protocol.errors import ExpiredMessageError, ProtocolError
from bca.protocol.locations import is_embedded
from bca.protocol.manifest import Manifest, ServiceDescription, open_manifest
from bca.protocol.messages import Category, stamp
from bca.protocol.trust import is_demo_root
from bca.services import measured, signals
from bca.services.models import Inspection, IssuedManifest, Service
from common.errors import SaysoError

LIFETIME = timedelta(days=90)


class NotCertifiedError(SaysoError):
    """The service may not be used now."""

    status = 503


class ManifestMissingError(NotCertifiedError):
    code = "manifest_missing"


class ManifestExpiredError(NotCertifiedError):
    code = "manifest_expired"


class ManifestRevokedError(NotCertifiedError):
    code = "manifest_revoked"


class ManifestInvalidError(NotCertifiedError):
    code = "manifest_invalid"


class OtherCategoryError(NotCertifiedError):
    code = "manifest_other_category"


class ServiceSuspendedError(NotCertifiedError):
    code = "service_suspended"


class ServiceDownError(NotCertifiedError):
    code = "service_unreachable"


class UncertifiableError(SaysoError):
    code = "uncertifiable"


def require_certifiable(description: ServiceDescription) -> None:
    if description.spoof_checks != "enforce" and not is_demo_root(root_certificate()):
        raise UncertifiableError("Only a demo authority certifies spoof checks that only observe.")


@transaction.atomic
def issue_manifest(
    description: ServiceDescription,
    *,
    self_certified: bool,
    inspection: Inspection | None = None,
    lifetime: timedelta = LIFETIME,
    now: datetime,
) -> IssuedManifest:
    require_certifiable(description)
    manifest = Manifest(
        iss=authority_id(),
        service=description,
        self_certified=self_certified,
        inspection_sha256=inspection.report_sha256 if inspection else None,
        revoked=revoked_senders(now),
        measured_rates=measured.rates_of(inspection, description),
        **stamp(now, lifetime),
    )
    token = manifest_signer(valid_for=LIFETIME, now=now).sign(manifest)
    service, _ = Service.objects.update_or_create(
        id=description.id,
        defaults={"name": description.name, "origin": _origin(description.location)},
    )
    body = {"service": service.id, "manifest": manifest.jti, "token": token}
    records.append(RecordType.MANIFEST_ISSUED, body, now=now)
    issued_at = now
    while service.manifests.filter(issued_at=issued_at).exists():  # One of them must be the newest.
        issued_at += timedelta.resolution
    return service.manifests.create(
        id=manifest.jti, token=token, issued_at=issued_at, inspection=inspection
    )


def _origin(location: str) -> str:
    address = urlsplit(location)
    return "" if is_embedded(location) else f"{address.scheme}://{address.netloc}"


@transaction.atomic
def revoke_service(service_id: str, *, officer: str, now: datetime) -> None:
    """Revoke every manifest of a service, so that no earlier one takes over."""
    for issued in IssuedManifest.objects.filter(service=service_id, revoked_at=None):
        issued.revoked_at = now
        issued.save(update_fields=["revoked_at"])
        body = {"service": service_id, "manifest": issued.id, "officer": officer}
        records.append(RecordType.MANIFEST_REVOKED, body, now=now)
    announce_stop(service_id, now=now)


def announce_stop(service_id: str, *, now: datetime) -> None:
    transaction.on_commit(
        lambda: signals.service_stopped.send(Service, service_id=service_id, now=now), robust=True
    )


def newest_manifest(service_id: str) -> IssuedManifest:
    """Return a service's newest manifest, valid or not."""
    try:
        return IssuedManifest.objects.filter(service=service_id).select_related("service").latest()
    except IssuedManifest.DoesNotExist:
        raise ManifestMissingError("No voice verifier has been certified.") from None


def read_manifest(issued: IssuedManifest) -> Manifest:
    """Return what a manifest said when it was issued, whether or not it still holds."""
    return _open(issued, at=issued.issued_at)


def require_valid(issued: IssuedManifest, category: Category, *, now: datetime) -> Manifest:
    if issued.revoked_at:
        raise ManifestRevokedError("The voice verifier's certification has been revoked.")
    manifest = _open(issued, at=now)
    if is_sender_revoked(issued.token):
        raise ManifestRevokedError("The key that certified the voice verifier has been revoked.")
    if not manifest.service.function(category):
        raise OtherCategoryError(f"The voice verifier is not certified to {category}.")
    service = Service.objects.get(pk=issued.service_id)  # As it stands now, not as it was cached.
    if service.suspended_at:
        raise ServiceSuspendedError("The voice verifier has been suspended.")
    if service.unreachable_since:
        raise ServiceDownError("The voice verifier is not answering.")
    return manifest


def _open(issued: IssuedManifest, *, at: datetime) -> Manifest:
    try:
        manifest = open_manifest(issued.token, roots=root_certificates(), now=at)
    except ExpiredMessageError:
        raise ManifestExpiredError("The voice verifier's certification has expired.") from None
    except ProtocolError:
        raise ManifestInvalidError("The voice verifier's certification is not valid.") from None
    if (manifest.jti, manifest.service.id) != (issued.id, issued.service_id):
        raise ManifestInvalidError("The voice verifier's certification is another service's.")
    return manifest

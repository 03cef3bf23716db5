"""The services that this authority has certified, and how each stands now."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from bca.protocol.manifest import Manifest
from bca.services.manifests import ManifestMissingError, newest_manifest, read_manifest
from bca.services.models import IssuedManifest, Service


class Status(StrEnum):
    CERTIFIED = "certified"
    OUTAGE = "outage"
    SUSPENDED = "suspended"
    REVOKED = "revoked"
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True)
class Listing:
    service: Service
    issued: IssuedManifest  # The newest.
    manifest: Manifest
    status: Status

    @property
    def usable(self) -> bool:
        return self.status is Status.CERTIFIED

    @property
    def expires_at(self) -> datetime:
        return datetime.fromtimestamp(self.manifest.exp, UTC)


def default_service_id() -> str:
    """Return the embedded verifier's id."""
    if service_id := Service.objects.filter(origin="").values_list("id", flat=True).first():
        return service_id
    raise ManifestMissingError("No voice verifier has been certified.")


def listing_of(service_id: str, *, now: datetime) -> Listing:
    issued = newest_manifest(service_id)
    manifest = read_manifest(issued)
    return Listing(issued.service, issued, manifest, _status(issued, manifest, now))


def listed_services(now: datetime) -> list[Listing]:
    """Return the embedded verifier, then the others by name."""
    services = Service.objects.exclude(manifests=None)
    ordered = sorted(services, key=lambda each: (not each.is_embedded, each.name.casefold()))
    return [listing_of(service.id, now=now) for service in ordered]


def _status(issued: IssuedManifest, manifest: Manifest, now: datetime) -> Status:
    if issued.revoked_at:
        return Status.REVOKED
    if now.timestamp() >= manifest.exp:
        return Status.EXPIRED
    if issued.service.suspended_at:
        return Status.SUSPENDED
    return Status.OUTAGE if issued.service.unreachable_since else Status.CERTIFIED

"""Mounts the verifier in this instance, and keeps it certified by this instance's BCA.

A new or changed verifier is certified at once, so that starting stays quick. The monitor's first
visit inspects it, and issues a manifest with the report's hash.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.dispatch import receiver

from bca.authority.issuance import roots_pem
from bca.authority.signals import roots_changed
from bca.protocol.manifest import ServiceDescription
from bca.services import manifests
from bca.services.delivery import deliver_soon
from bca.services.directory import Status, default_service_id, listing_of
from bca.services.models import Inspection
from common.outbox import chore
from verifier import identity
from verifier.models import Identity
from verifier.scoring import pool

LOCATION = "/verifier/"
RENEW_BEFORE = timedelta(days=30)


def mount(engine: str, *, lift_revocation: bool, now: datetime) -> None:
    """Test the engine, and certify the verifier if it is new, has changed or nears expiry."""
    pool.self_test(pool.engine_choice(engine))
    with transaction.atomic():
        identity.configure(engine=engine, trusted_root=roots_pem())
        recertify(now, lift_revocation=lift_revocation)
        renew_if_due(now)


@transaction.atomic
def recertify(now: datetime, *, lift_revocation: bool = False) -> None:
    """A revocation outlasts this unless it is lifted, and a suspension outlasts it in any case."""
    description = identity.describe(Identity.objects.get(), location=LOCATION)
    try:
        issued = manifests.newest_manifest(description.id)
    except manifests.ManifestMissingError:
        _certify(description, now=now)
        return
    changed = manifests.read_manifest(issued).service != description
    if lift_revocation if issued.revoked_at else changed:
        _certify(description, now=now)


@chore
@transaction.atomic
def renew_if_due(now: datetime) -> None:
    """Renew what was tested at start, whatever has happened to the files on disk since."""
    listing = listing_of(default_service_id(), now=now)
    if listing.status is not Status.REVOKED and listing.expires_at - now < RENEW_BEFORE:
        _certify(listing.manifest.service, inspection=listing.issued.inspection, now=now)


@receiver(roots_changed)
def _trust_new_roots(**_: object) -> None:
    Identity.objects.update(trusted_root=roots_pem())


def _certify(
    description: ServiceDescription, *, inspection: Inspection | None = None, now: datetime
) -> None:
    deliver_soon(
        manifests.issue_manifest(description, self_certified=True, inspection=inspection, now=now)
    )

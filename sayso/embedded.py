"""Mounts the verifier in this instance, and keeps it certified by this instance's BCA."""

from datetime import datetime, timedelta

from django.db import transaction

from bca.authority.issuance import roots_pem
from bca.protocol.manifest import ServiceDescription
from bca.services import manifests
from common.outbox import chore
from idp.voice.backchannel import Transport
from verifier import backchannel, identity
from verifier.scoring import pool

LOCATION = "/verifier/"
RENEW_AFTER = manifests.LIFETIME - timedelta(days=30)

transport: Transport = backchannel  # The same signed messages as over HTTP, by a function call.


def mount(engine: str, *, lift_revocation: bool, now: datetime) -> None:
    """Test the engine, and certify the verifier if it is new, has changed or nears expiry."""
    pool.self_test(pool.engine_choice(engine))
    with transaction.atomic():
        root = roots_pem()
        verifier = identity.configure(engine=engine, trusted_root=root)
        description = identity.describe(verifier, location=LOCATION)
        try:
            issued = manifests.newest_manifest(description.id)
        except manifests.ManifestMissingError:
            _certify(description, now=now)
            return
        # An officer's revocation outlasts any restart.
        changed = manifests.read_manifest(issued).service != description
        if lift_revocation if issued.revoked_at else changed:
            _certify(description, now=now)
        renew_if_due(now)


@chore
@transaction.atomic
def renew_if_due(now: datetime) -> None:
    """Renew what was tested at start, whatever has happened to the files on disk since."""
    issued = manifests.newest_manifest()
    if not issued.revoked_at and now - issued.issued_at > RENEW_AFTER:
        _certify(manifests.read_manifest(issued).service, now=now)


def _certify(description: ServiceDescription, *, now: datetime) -> None:
    issued = manifests.issue_manifest(description, self_certified=True, now=now)
    identity.install_manifest(issued.token)

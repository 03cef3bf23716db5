"""Applying for a manifest, taking it, and knowing whether it covers what is running."""

from datetime import UTC, datetime

from django.db import transaction

from bca.protocol import application
from bca.protocol.application import Application, Endorsement
from bca.protocol.errors import (
    CategoryNotCertifiedError,
    ProtocolError,
    UncertifiedSenderError,
    WrongAudienceError,
)
from bca.protocol.manifest import Manifest, open_manifest
from bca.protocol.messages import stamp
from bca.protocol.signing import Signer, chain_of, public_jwk, read_unverified, thumbprint
from verifier.digest import running_digest
from verifier.identity import describe
from verifier.models import Identity


def apply(*, now: datetime) -> str:
    """Return a signed application. The certified key vouches for a new one."""
    identity, endorsement = Identity.objects.get(), None
    service = describe(identity)
    if identity.next_key:
        vouching = Endorsement(
            iss=service.id, key=thumbprint(service.public_key), **stamp(now, application.LIFETIME)
        )
        endorsement = Signer(identity.private_key).sign(vouching)
    request = Application(
        iss=service.id, service=service, endorsement=endorsement, **stamp(now, application.LIFETIME)
    )
    return Signer(identity.newest_key).sign(request)


@transaction.atomic
def install_manifest(token: str, *, now: datetime) -> None:
    """Take a manifest from whoever brings it. They are public, so an older one changes nothing."""
    identity = Identity.objects.get()
    manifest = open_manifest(token, roots=identity.roots, now=now)
    if manifest.service.id != identity.service_id:
        raise WrongAudienceError("This manifest is another service's.")
    if (installed := _installed(identity)) and _order(manifest) < _order(installed):
        return
    require_unrevoked(token, identity)
    named = thumbprint(manifest.service.public_key)
    if identity.next_key and named == public_jwk(identity.next_key)["kid"]:
        identity.previous_key, identity.private_key = identity.private_key, identity.next_key
        identity.next_key = None
    elif named != public_jwk(identity.private_key)["kid"]:
        raise WrongAudienceError("This manifest names a key that this verifier does not sign with.")
    identity.manifest = token
    identity.save()


def require_certified(identity: Identity, *, now: datetime) -> Manifest:
    try:
        manifest = open_manifest(identity.manifest, roots=identity.roots, now=now)
    except ProtocolError:
        raise CategoryNotCertifiedError("This verifier has no valid manifest.") from None
    if manifest.service.digest != running_digest(identity.engine):
        raise CategoryNotCertifiedError("This verifier has changed since it was certified.")
    return manifest


def require_unrevoked(token: str, identity: Identity) -> None:
    """A revocation outlasts the manifest that brought it."""
    revoked = installed.revoked if (installed := _installed(identity)) else ()
    if revoked and any(f"{each.serial_number:x}" in revoked for each in chain_of(token)):
        raise UncertifiedSenderError("The sender's certificate has been revoked.")


def drop_untrusted_manifest(identity: Identity) -> None:
    """The word of a root that is no longer trusted must not keep a new root's manifest out."""
    if installed := _installed(identity):
        issued_at = datetime.fromtimestamp(installed.iat, UTC)
        try:
            open_manifest(identity.manifest, roots=identity.roots, now=issued_at)
        except ProtocolError:
            identity.manifest = ""
            identity.save(update_fields=["manifest"])


def _installed(identity: Identity) -> Manifest | None:
    """Return it even if it has expired. It was checked when it arrived."""
    try:
        return read_unverified(identity.manifest, Manifest)
    except ProtocolError:
        return None


def _order(manifest: Manifest) -> tuple[int, int]:
    """Of two manifests from the same second, the one that revokes more is the later."""
    return manifest.iat, len(manifest.revoked)

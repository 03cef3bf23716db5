"""Setting up or upgrading a verifier alone. Every step is safe to repeat."""

import sys
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from cryptography.hazmat.primitives.hashes import SHA256
from django.conf import settings
from django.core.management import call_command
from django.db import transaction

from bca.protocol.application import check_description
from bca.protocol.errors import CategoryNotCertifiedError
from bca.protocol.signing import public_jwk
from sayso.address import ConfigurationError
from sayso.words_setup import set_up_words_model
from verifier import certification, identity
from verifier.models import Identity
from verifier.scoring import pool

_to_stderr = partial(print, file=sys.stderr)


def set_up(
    *,
    roots: str | None = None,
    engine: str | None = None,
    name: str | None = None,
    provider: str | None = None,
    relocate: bool,
    install_words_model: bool = True,
    say: Callable[[str], None] = _to_stderr,
) -> Identity:
    """Change what is given, and keep the rest. `relocate` takes this process's address."""
    before = existing_identity()
    if not before and not (roots and name and provider):
        raise ConfigurationError(
            "A new verifier needs: sayso verifier setup --trust ROOT.pem --name NAME --provider WHO"
        )
    engine = engine or (before.engine if before else "neural")
    say(set_up_words_model(engine, say=say, install=install_words_model))
    pool.self_test(pool.engine_choice(engine))
    with transaction.atomic():
        verifier = identity.configure(engine=engine, trusted_root=roots)
        verifier.name = verifier.name if name is None else name.strip()
        verifier.provider = verifier.provider if provider is None else provider.strip()
        if relocate or not before:
            verifier.location = f"{settings.PUBLIC_URL}/verifier/"
        check_description(identity.describe(verifier))
        verifier.save()
        certification.drop_untrusted_manifest(verifier)
    return verifier


def existing_identity() -> Identity | None:
    call_command("migrate", verbosity=0, skip_checks=True)
    return Identity.objects.first()


def summary(verifier: Identity, *, now: datetime) -> str:
    """Say who it is, whether it is certified, and what to do if not."""
    facts = [
        ("Verifier", f"{verifier.name}, by {verifier.provider}"),
        ("Id", verifier.service_id),
        ("Location", verifier.location),
        ("Engine", verifier.engine),
        ("Key", public_jwk(verifier.private_key)["kid"]),
        *([("New key", public_jwk(verifier.next_key)["kid"])] if verifier.next_key else []),
        *(("Trusts", f"SHA-256 {root.fingerprint(SHA256()).hex()}") for root in verifier.roots),
    ]
    lines = "".join(f"{label:<10}{value}\n" for label, value in facts)
    return f"{lines}\n{_standing(verifier, now=now)}"


def _standing(verifier: Identity, *, now: datetime) -> str:
    advice = "Apply with: sayso verifier apply --to URL-OF-THE-AUTHORITY"
    try:
        manifest = certification.require_certified(verifier, now=now)
    except CategoryNotCertifiedError as refusal:
        return f"{refusal} It refuses voice checks, and still erases.\n{advice}"
    if manifest.service != identity.describe(verifier, key=verifier.private_key):
        return f"It differs from its manifest, so the authority will suspend it.\n{advice}"
    certified = f"Certified until {datetime.fromtimestamp(manifest.exp, UTC):%Y-%m-%d}."
    if verifier.next_key:
        return f"{certified} The old key signs until a manifest names the new one.\n{advice}"
    return certified

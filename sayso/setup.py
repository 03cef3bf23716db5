"""Setting up or upgrading an instance. Every step is safe to repeat."""

import os
from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from bca.authority import inventory
from bca.authority.issuance import ensure_authority, root_certificate
from bca.protocol.trust import is_demo_root
from bca.services.directory import Listing, Status, default_service_id, listing_of
from idp.oidc.keys import ensure_signing_key
from idp.voice.consumer import ensure_certified
from idp.voice.routing import outdated_enrolments
from sayso import embedded
from sayso.address import ConfigurationError
from sayso.demo.provider import register_demo_provider
from sayso.words_setup import set_up_words_model
from verifier.identity import current_engine
from verifier.scoring.pool import engine_choice
from voicecore.errors import ModelUnavailableError
from voicesig.evidence.dispute import dispute_key_file, ensure_dispute_key

Say = Callable[[str], None]

_ENROL_AGAIN = (
    "will be asked to enrol again. A new voice waits 72 hours, unless an officer or "
    "`sayso approve` approves it."
)


def set_up(*, engine: str | None = None, lift_revocation: bool = False, say: Say) -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    call_command("createcachetable", verbosity=0)
    provision(engine=engine, lift_revocation=lift_revocation, say=say)


def provision(*, engine: str | None, lift_revocation: bool, say: Say) -> None:
    now = timezone.now()
    ensure_authority(demo=settings.IS_DEMO, now=now)
    if is_demo_root(root_certificate()) != settings.IS_DEMO:
        raise ConfigurationError("A real instance cannot become a demo, nor a demo a real one.")
    ensure_signing_key(now)
    ensure_certified(now)
    ensure_dispute_key(now)
    register_demo_provider()

    previous = current_engine()
    engine = engine or previous or _first_engine(say)
    words = set_up_words_model(engine, say=say)
    embedded.mount(engine, lift_revocation=lift_revocation, now=now)
    listing = listing_of(default_service_id(), now=now)
    if previous and engine != previous:
        say(f"The engine changed from {previous} to {engine}, so people {_ENROL_AGAIN}")
    elif outdated := outdated_enrolments(listing.manifest.service).count():
        say(f"Voiceprints of an earlier model: {outdated:,}. Their owners {_ENROL_AGAIN}")
    if engine == "builtin":
        say(
            "Voice engine: builtin. It turns the right person away more often than neural does. "
            "To switch: sayso setup --engine neural"
        )
    else:
        say(f"Voice engine: {engine}.")
    say(words)
    if dispute_key_file().exists() and not settings.IS_LOCAL:
        say(
            f"Move {dispute_key_file()} off this machine, and keep it safe. It opens every "
            "signer's recording, the server does not need it, and it cannot be made again."
        )
    _say_how_the_verifier_stands(say, listing)
    for warning in inventory.warnings(now):
        say(warning)


def _say_how_the_verifier_stands(say: Say, listing: Listing) -> None:
    if listing.status is Status.REVOKED:
        say("The verifier is revoked, so voice checks are off. To undo: sayso setup --recertify")
    elif listing.status is Status.SUSPENDED:
        say(
            "The verifier is suspended, so its voice checks are off. To undo:\n"
            f"  sayso services inspect {listing.service.id}\n"
            f"  sayso services resume {listing.service.id}"
        )


def _first_engine(say: Say) -> str:
    try:
        engine_choice("neural")
    except ModelUnavailableError as error:
        if os.environ.get("SAYSO_SPEAKER_MODEL"):  # The operator chose these weights.
            raise
        if not settings.IS_LOCAL:
            raise ConfigurationError(
                f"{error} Set SAYSO_SPEAKER_MODEL to a copy of the model, or choose the weaker "
                "engine with `sayso setup --engine builtin`."
            ) from None
        say(f"{error} This instance takes the builtin engine instead.")
        return "builtin"
    return "neural"

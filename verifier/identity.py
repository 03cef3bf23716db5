"""This verifier's key and engine, and the description that the BCA certifies."""

import secrets

from bca.protocol.manifest import ErrorRates, Function, ServiceDescription
from bca.protocol.messages import Category, Ticket, Verdict
from bca.protocol.signing import new_private_key, public_jwk
from bca.protocol.trust import SERVICE_PREFIX, is_demo_root
from verifier.digest import running_digest
from verifier.models import Identity
from voicecore.cards import model_card

MODEL_RETENTION_DAYS = 3 * 365

_HEARS_AUDIO = {
    Category.ENROL: True,
    Category.VERIFY: True,
    Category.SEAL: True,
    Category.ERASE: False,
}


def current_engine() -> str | None:
    return Identity.objects.values_list("engine", flat=True).first()


def configure(*, engine: str, trusted_root: str | None) -> Identity:
    """Create this verifier, or change its engine and roots. `None` keeps the roots."""
    identity = Identity.objects.first() or Identity(
        service_id=SERVICE_PREFIX + secrets.token_hex(8), private_key=new_private_key()
    )
    identity.engine, identity.trusted_root = engine, trusted_root or identity.trusted_root
    identity.save()
    return identity


def describe(
    identity: Identity, *, location: str | None = None, key: bytes | None = None
) -> ServiceDescription:
    """Describe what is running, by default with the key that the next manifest is to name."""
    card = model_card(identity.engine)
    functions = tuple(
        Function(
            category=category,
            data_access="raw_audio" if hears_audio else "models_only",
            audio_retention_days=0,  # `SealOrder`, in the schema, says what a seal passes on.
            model_retention_days=MODEL_RETENTION_DAYS,
            adapts=category == Category.VERIFY,
        )
        for category, hears_audio in _HEARS_AUDIO.items()
    )
    return ServiceDescription(
        id=identity.service_id,
        name=identity.name,
        provider=identity.provider,
        location=location or identity.location,
        public_key=public_jwk(key or identity.newest_key),
        input_schema=Ticket.model_json_schema(),
        output_schema=Verdict.model_json_schema(),
        functions=functions,
        engine=identity.engine,
        model_id=card.model_id,
        digest=running_digest(identity.engine),
        error_rates=ErrorRates(
            false_match=card.false_match_rate,
            false_non_match=card.false_non_match_rate,
            basis="declared",
            method=card.measured_on,
        ),
        spoof_checks="observe" if is_demo_root(identity.roots[0]) else "enforce",
    )

"""Whether a person has stopped every use of their voice."""

from common.errors import SaysoError
from idp.accounts.models import Person
from idp.controls.models import controls_of


class VoiceHeldError(SaysoError):
    status = 409


class VoicePausedError(VoiceHeldError):
    code = "voice_paused"


class VoiceFrozenError(VoiceHeldError):
    code = "voice_frozen"


def require_no_hold(person: Person) -> None:
    controls = controls_of(person)
    if controls.frozen_at:
        raise VoiceFrozenError(
            "Your voice is frozen, because a use of it was reported as not yours. "
            "Your account says how to unfreeze it."
        )
    if controls.paused_at:
        raise VoicePausedError(
            "You have paused every use of your voice. You can resume in your account."
        )

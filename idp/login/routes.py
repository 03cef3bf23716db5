"""The choices that a person has, beside doing what a login asks."""

from dataclasses import dataclass
from datetime import datetime

from idp.accounts.sessions import SignIn
from idp.login.models import LoginRequest
from idp.login.policy import Passkeys, acceptable_levels
from idp.voice.models import VoiceStep


@dataclass(frozen=True, slots=True)
class WaysOut:
    login: LoginRequest
    passkeys: Passkeys
    has_other_level: bool


def ways_out(step: VoiceStep, sign_in: SignIn, *, now: datetime) -> WaysOut | None:
    login = LoginRequest.objects.filter(voice_step=step).first()
    if login is None:
        return None
    return WaysOut(login, Passkeys.of(sign_in, now=now), len(acceptable_levels(login)) > 1)


def choose(login: LoginRequest, choice: str) -> None:
    """Note a choice. None of them grants anything: the policy decides again afterwards."""
    match choice:
        case "passkey":
            login.by_passkey = True
        case "voice":
            login.by_passkey = False
        case "confirm":
            login.needs_confirmation = False
        case "skip_voice":
            login.declined_levels = [*{*login.declined_levels, "voice"}]
        case "give_up":
            login.declined_levels = [*login.declined_levels, *acceptable_levels(login)]
    login.save(update_fields=["by_passkey", "needs_confirmation", "declined_levels"])

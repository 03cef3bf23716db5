"""The choices that a person has, beside doing what a login asks."""

from idp.login.models import LoginRequest
from idp.login.policy import acceptable_levels


def choose(login: LoginRequest, choice: str) -> None:
    """Note a choice. None of them grants anything: the policy decides again afterwards."""
    match choice:
        case "passkey":
            login.by_passkey = True
        case "voice":
            login.by_passkey = False
        case "confirm":
            login.needs_confirmation = False
        case "skip_voice" | "skip_passkey":
            login.declined_levels = [*{*login.declined_levels, choice.removeprefix("skip_")}]
        case "give_up":
            login.declined_levels = [*login.declined_levels, *acceptable_levels(login)]
    login.save(update_fields=["by_passkey", "needs_confirmation", "declined_levels"])

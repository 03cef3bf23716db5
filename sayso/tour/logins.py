"""The tour's start: the administrator, the verifier, and signing in by voice."""

from django.urls import reverse

from bca.services import monitoring
from bca.services.directory import default_service_id
from bca.services.manifests import newest_manifest, read_manifest
from idp.accounts.roles import new_setup_token
from idp.levels import Level
from sayso.tour.cast import (
    ADMINISTRATOR,
    PASSWORD,
    PERSON,
    Say,
    expect,
    get_accepted,
    get_refused,
    other_voice,
    own_voice,
)
from sayso.tour.visitor import LostError, Visitor, Voice


def make_administrator(visitor: Visitor, say: Say) -> None:
    visitor.open(reverse("console:first_administrator", args=[new_setup_token()]))
    visitor.create_account(name="Demo Administrator", email=ADMINISTRATOR, password=PASSWORD)
    visitor.press("Become the administrator")
    expect(visitor, "Self-certified")
    say("The one-time link makes the first administrator.")


def inspect_verifier(say: Say) -> None:
    monitoring.visit(default_service_id())  # A served instance does so on its schedule.
    if not read_manifest(newest_manifest(default_service_id())).inspection_sha256:
        raise LostError("The verifier did not pass its inspection.")
    say("The authority inspects the verifier, and puts the report's hash in its manifest.")


def sign_in_by_voice(visitor: Visitor, say: Say) -> None:
    accepted = _first_sign_in(visitor, say)
    _fail_to_get_in(visitor, accepted, say)
    _withdraw(visitor, say)


def _first_sign_in(visitor: Visitor, say: Say) -> bytes:
    _ask_for_voice(visitor)
    visitor.create_account(name="Demo Person", email=PERSON, password=PASSWORD)
    expect(visitor, "For how long")
    visitor.press("I agree")
    say("A person picks “Sign in with voice” at Example Bank, creates an account and consents.")

    heard: dict[str, bytes] = {}

    def remembering(prompt: str) -> bytes:
        say(f"    “{prompt}”")
        heard[prompt] = own_voice(prompt)
        return heard[prompt]

    say("They enrol, by reading:")
    get_accepted(visitor, remembering, say)
    say("They answer a fresh prompt:")
    get_accepted(visitor, remembering, say)
    expect(visitor, Level.VOICE.acr)
    say(f"Example Bank validates an ID token with acr {Level.VOICE.acr}.")
    return list(heard.values())[-1]


def _fail_to_get_in(visitor: Visitor, accepted: bytes, say: Say) -> None:
    tricks: dict[str, Voice] = {
        "Another voice reads the prompt": other_voice,
        "The right voice says other words": lambda _: own_voice(
            "Please open my account straight away, because I am rather late for an appointment."
        ),
        "The accepted recording is played again": lambda _: accepted,
    }
    _ask_for_voice(visitor)
    get_refused(visitor, tricks, say)
    get_accepted(visitor, own_voice, say)
    say("The right voice reads the prompt: accept.")


def _withdraw(visitor: Visitor, say: Say) -> None:
    visitor.open(reverse("portal:home"))
    expect(visitor, "Not accepted")
    visitor.press("Withdraw")
    _ask_for_voice(visitor)
    expect(visitor, "What Example Bank may do")
    say("Their portal lists every use. They withdraw consent, and Example Bank has to ask again.")


def _ask_for_voice(visitor: Visitor) -> None:
    visitor.open(reverse("demo"))
    visitor.press("Sign in with voice")

"""The tour itself. It goes through the real pages, and stops if anything turns out otherwise."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cryptography.hazmat.primitives.serialization import Encoding
from django.urls import reverse

from bca.authority.issuance import root_certificate
from bca.log.records import export_lines
from common import outbox
from idp.accounts.models import Person
from idp.accounts.roles import new_setup_token
from idp.levels import Level
from sayso.demo.shortcuts import sign_in_path, speak
from sayso.tour.visitor import LostError, Visitor, Voice
from sayso.wsgi import in_process_client

PERSON = "person@example.com"
ADMINISTRATOR = "admin@example.com"

_TRIES = 3  # Like a person, the sample voice is now and then asked to read again.

Say = Callable[[str], None]
own_voice, impostor = partial(speak, who="sample"), partial(speak, who="impostor")


def take_tour(say: Say) -> None:
    _make_administrator(say)
    visitor = Visitor(in_process_client())
    accepted = _first_sign_in(visitor, say)
    _fail_to_get_in(visitor, accepted, say)
    _withdraw(visitor, say)
    outbox.run_due_jobs()


def _make_administrator(say: Say) -> None:
    visitor = Visitor(in_process_client())
    visitor.open(reverse("console:first_administrator", args=[new_setup_token()]))
    visitor.create_account(name="Demo Administrator", email=ADMINISTRATOR, password=_password())
    visitor.press("Become the administrator")
    _expect(visitor, "Self-certified")
    say("The one-time link makes the first administrator. The verifier is certified.")


def _first_sign_in(visitor: Visitor, say: Say) -> bytes:
    _ask_for_voice(visitor)
    visitor.create_account(name="Demo Person", email=PERSON, password=_password())
    _expect(visitor, "For how long")
    visitor.press("I agree")
    say("A person picks “Sign in with voice” at Example Bank, creates an account and consents.")

    heard: dict[str, bytes] = {}

    def remembering(prompt: str) -> bytes:
        say(f"    “{prompt}”")
        heard[prompt] = own_voice(prompt)
        return heard[prompt]

    say("They enrol, by reading:")
    _get_accepted(visitor, remembering, say)
    say("They answer a fresh prompt:")
    _get_accepted(visitor, remembering, say)
    _expect(visitor, Level.VOICE.acr)
    say(f"Example Bank validates an ID token with acr {Level.VOICE.acr}.")
    return list(heard.values())[-1]


def _fail_to_get_in(visitor: Visitor, accepted: bytes, say: Say) -> None:
    tricks: dict[str, Voice] = {
        "Another voice reads the prompt": impostor,
        "The right voice says other words": lambda _: own_voice(
            "Please open my account straight away, because I am rather late for an appointment."
        ),
        "The accepted recording is played again": lambda _: accepted,
    }
    _ask_for_voice(visitor)
    for trick, voice in tricks.items():
        result = visitor.read_aloud(voice)
        if result["outcome"] == "accept":
            raise LostError(f"{trick}, and was accepted.")
        say(f"{trick}: {result['outcome']}. “{result['advice']}”")
    _get_accepted(visitor, own_voice, say)
    say("The right voice reads the prompt: accept.")


def _withdraw(visitor: Visitor, say: Say) -> None:
    visitor.open(reverse("portal:home"))
    _expect(visitor, "Not accepted")
    visitor.press("Withdraw")
    _ask_for_voice(visitor)
    _expect(visitor, "What Example Bank may do")
    say("Their portal lists every use. They withdraw consent, and Example Bank has to ask again.")


def _ask_for_voice(visitor: Visitor) -> None:
    visitor.open(reverse("demo"))
    visitor.press("Sign in with voice")


def _get_accepted(visitor: Visitor, voice: Voice, say: Say) -> None:
    for _ in range(_TRIES):
        result = visitor.read_aloud(voice)
        if result["outcome"] == "accept":
            return
        say(f"    Asked to try again: {result['advice']}")
    raise LostError(f"The sample voice was not accepted in {_TRIES} tries.")


def _expect(visitor: Visitor, words: str) -> None:
    if words not in visitor.text:
        raise LostError(f"Expected “{words}” on the page that says: {visitor.text}")


def _password() -> str:
    return secrets.token_urlsafe(16)


def leave_files(folder: Path) -> list[Path]:
    root, log = folder / "root.pem", folder / "log.jsonl"
    root.write_bytes(root_certificate().public_bytes(Encoding.PEM))
    log.write_text("".join(export_lines()), encoding="utf-8")
    return [root, log]


def sign_in_paths() -> dict[str, str]:
    person, administrator = (Person.objects.get(email=each) for each in (PERSON, ADMINISTRATOR))
    return {
        "Sign in as the person": sign_in_path(person, then=reverse("demo")),
        "Sign in as the officer": sign_in_path(administrator, then=reverse("console:home")),
    }

"""The tour's people and voices, and what they expect of a page."""

import secrets
from collections.abc import Callable
from functools import partial

from sayso.demo.shortcuts import speak
from sayso.tour.visitor import LostError, Visitor, Voice

PERSON = "person@example.com"
SECOND_SIGNER = "signer@example.com"
ADMINISTRATOR = "admin@example.com"
AUDITOR = "auditor@example.com"
PASSWORD = secrets.token_urlsafe(16)  # Never shown: a served demo is entered by its links.

_TRIES = 3  # Like a person, the sample voice is now and then asked to read again.

Say = Callable[[str], None]
own_voice, other_voice = partial(speak, who="sample"), partial(speak, who="impostor")


def get_accepted(visitor: Visitor, voice: Voice, say: Say) -> None:
    for _ in range(_TRIES):
        result = visitor.read_aloud(voice)
        if result["outcome"] == "accept":
            return
        say(f"    Asked to try again: {result['advice']}")
    raise LostError(f"The sample voice was not accepted in {_TRIES} tries.")


def get_refused(visitor: Visitor, tricks: dict[str, Voice], say: Say) -> None:
    for trick, voice in tricks.items():
        result = visitor.read_aloud(voice)
        if result["outcome"] == "accept":
            raise LostError(f"{trick}, and was accepted.")
        say(f"{trick}: {result['outcome']}. “{result['advice']}”")


def expect(visitor: Visitor, words: str) -> None:
    if words not in visitor.text:
        raise LostError(f"Expected “{words}” on the page that says: {visitor.text}")

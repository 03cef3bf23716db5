"""What a statement gains at signing: the date, and words that nobody could have known before.

Offline checks derive the words again, years later. The list and the derivation never change.
"""

import hashlib
import json
from datetime import date
from typing import Protocol

from voicecore.statements.composing import make_phrase
from voicecore.statements.dates import date_span
from voicecore.statements.models import Phrase, Role, Statement

# Any two differ in four phones or more.
FRESH_WORDS = tuple(
    """
    academy airport apartment aquarium architect assistant astronaut backpack bicycle blanket
    bookstore briefcase cafeteria calculator calendar carnival cathedral cinema computer conference
    consultant container costume designer dictionary director electrician embassy engineer envelope
    exhibition festival gardener grandmother historian hospital institute instrument inventor
    journalist keyboard lantern library magazine manager market mechanic microphone motorcycle
    museum necklace newspaper notebook observatory ornament pharmacist photographer playground
    programmer projector radiator restaurant scientist sculpture secretary station studio suitcase
    supermarket telescope television terminal thermometer translator trumpet umbrella university
    violin volunteer wardrobe warehouse workshop
    """.split()  # noqa: SIM905
)
N_FRESH_WORDS = 4

_PURPOSE = "sayso fresh words 1"


class StatementSource(Protocol):
    def at_signing(
        self, fixed: Statement, *, day: date, nonce: str, original_sha256: str
    ) -> Statement:
        """Return what the signer is to read now."""


class FreshStatements:
    def at_signing(
        self, fixed: Statement, *, day: date, nonce: str, original_sha256: str
    ) -> Statement:
        today = make_phrase(f"Today is {date_span(day).display}.")
        return Statement(phrases=(*fixed.phrases, today, _fresh_phrase(nonce, original_sha256)))


def has_fresh_words(statement: Statement, *, nonce: str, original_sha256: str) -> bool:
    expected, last = _fresh_phrase(nonce, original_sha256), statement.phrases[-1]
    return (last.role, last.display) == (expected.role, expected.display)


def fresh_words(nonce: str, original_sha256: str) -> list[str]:
    """Return different words, chosen by the digits of a hash in a mixed radix."""
    seed = json.dumps([_PURPOSE, nonce, original_sha256], separators=(",", ":"))
    number = int.from_bytes(hashlib.sha256(seed.encode()).digest())
    left, chosen = list(FRESH_WORDS), []
    for _ in range(N_FRESH_WORDS):
        number, place = divmod(number, len(left))
        chosen.append(left.pop(place))
    return chosen


def _fresh_phrase(nonce: str, original_sha256: str) -> Phrase:
    words = ", ".join(fresh_words(nonce, original_sha256))
    return make_phrase(f"My words are {words}.", Role.FRESH)

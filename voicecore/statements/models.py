"""A contract's key terms, and the statement that is made of them."""

import hashlib
import json
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from voicecore.errors import BadStatementError
from voicecore.statements.pace import reading_seconds

MAX_JSON_CHARACTERS = 16_384
MAX_PHRASES = 40


class Kind(StrEnum):
    TITLE = "title"
    PARTY = "party"
    AMOUNT = "amount"
    DATE = "date"
    DURATION = "duration"
    TEXT = "text"


class Role(StrEnum):
    """What a phrase does, which sets how strictly it is heard."""

    NAME = "name"  # The signer or a party.
    ASSENT = "assent"  # "accept", and the title.
    TERM = "term"
    FRESH = "fresh"


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Term(_Frozen):
    kind: Kind
    text: str  # As typed: "€1.250,50".
    label: str = ""  # Such as "fee" or "start date".


class Phrase(_Frozen):
    display: str = Field(min_length=1)  # What the signer sees. A reading is checked against this.
    spoken: str = Field(min_length=1)  # One right reading, in words, fit for a synthesiser.
    role: Role = Role.TERM


class Statement(_Frozen):
    version: Literal[1] = 1
    phrases: tuple[Phrase, ...] = Field(min_length=1, max_length=MAX_PHRASES)

    @property
    def display(self) -> str:
        return " ".join(phrase.display for phrase in self.phrases)

    @property
    def spoken(self) -> str:
        return " ".join(phrase.spoken for phrase in self.phrases)

    @property
    def seconds(self) -> float:
        """An estimate of the time that it takes to read."""
        return sum(reading_seconds(phrase.spoken) for phrase in self.phrases)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()

    def to_json(self) -> str:
        """Return one line of ASCII. Signatures cover these bytes, so their form never changes."""
        return json.dumps(self.model_dump(mode="json"), sort_keys=True, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        if len(text) > MAX_JSON_CHARACTERS:
            raise BadStatementError("The statement is too long.")
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise BadStatementError("The statement is damaged, or of a newer version.") from error

"""What a check concludes, and what to tell the person. Loads no speech library."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    CANNOT_TELL = "cannot_tell"


class Reason(StrEnum):
    """Why a recording was not accepted. Verdicts and log records carry these values."""

    SILENT = "silent"
    TOO_QUIET = "too_quiet"
    TOO_SHORT = "too_short"
    TOO_NOISY = "too_noisy"
    CLIPPED = "clipped"
    NARROW_BAND = "narrow_band"
    NOT_SPEECH = "not_speech"
    WRONG_WORDS = "wrong_words"
    MISREAD = "misread"
    OTHER_SPEAKER = "other_speaker"
    TAKES_DIFFER = "takes_differ"
    UNEXPECTED = "unexpected"

    @property
    def advice(self) -> str:
        return _ADVICE[self]


_ADVICE = {
    Reason.SILENT: "We heard nothing. Check that the right microphone is on and not muted.",
    Reason.TOO_QUIET: "The recording is too quiet. Move closer to the microphone and speak up.",
    Reason.TOO_SHORT: "There was too little speech. Read all of the words, at your usual pace.",
    Reason.TOO_NOISY: "There was too much background noise. Find a quieter place.",
    Reason.CLIPPED: "The recording is distorted. Move back from the microphone a little.",
    Reason.NARROW_BAND: (
        "The sound is of telephone quality, which hides part of a voice. "
        "Use the device's own microphone rather than a wireless headset."
    ),
    Reason.NOT_SPEECH: "That did not sound like speech. Read the words aloud in your usual voice.",
    Reason.WRONG_WORDS: "We did not hear the words shown. Read them exactly as they are written.",
    Reason.MISREAD: (
        "We did not hear part of the statement. Read all of it again, clearly and as it is written."
    ),
    Reason.OTHER_SPEAKER: (
        "The voice did not match. Speak as you usually do, close to the microphone."
    ),
    Reason.TAKES_DIFFER: (
        "The recordings do not sound like one person. Read them all yourself, in one place."
    ),
    Reason.UNEXPECTED: "The recording could not be checked. Please try again.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckResult:
    outcome: Outcome
    reason: Reason | None = None  # None only on an accept.
    score: float | None = None  # Never leaves the verifier: feedback trains imitators.
    # Of a statement only, as places in Statement.phrases.
    missed_phrases: tuple[int, ...] = ()
    unchecked_phrases: tuple[int, ...] = ()  # They hold words outside the dictionary.


class SpoofRisk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"  # Doubtful, and the check goes on.
    HIGH = "high"  # Never accepted or enrolled.


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspection:
    """What can be said of a recording with no voiceprint."""

    seconds: float
    fault: Reason | None  # Why no speaker could be judged from it.
    spoof: SpoofRisk
    words: bool | None  # None when no text was given.

    @property
    def usable(self) -> bool:
        return self.fault is None

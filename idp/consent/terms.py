"""The words that a person agrees to. What is kept, and for how long, comes from the manifest."""

from dataclasses import dataclass

from bca.protocol.manifest import ServiceDescription
from idp.applications.models import Application
from idp.consent.models import ASKING, Purpose
from idp.consent.periods import LONGEST
from idp.controls.limits import voiceprint_retention


@dataclass(frozen=True, slots=True)
class Terms:
    requester: Application | None
    purpose: Purpose
    points: tuple[tuple[str, str], ...]  # A heading and its text.

    @property
    def text(self) -> str:
        return "\n".join(f"{heading}: {text}" for heading, text in self.points)

    @property
    def expires(self) -> bool:
        return self.purpose in ASKING


_SIGNING = (
    (
        "When you sign",
        "The recording of your statement is encrypted and kept for as long as the contract is. If "
        "you do not go on to sign, it is deleted within about an hour.",
    ),
    (
        "Who can listen",
        "The sender, the other signers, those who get a copy, and whoever holds this service’s "
        "dispute key. A copy of your voiceprint is sealed beside it, which only you and the "
        "dispute key can open.",
    ),
    (
        "Erasing your voice",
        "That deletes the sealed voiceprint too, but not the recording, which is part of the "
        "contract. It cannot recall a copy that someone has downloaded.",
    ),
)


def terms_for(
    requester: Application | None, purpose: Purpose, service: ServiceDescription
) -> Terms:
    if requester:
        return Terms(requester, purpose, (*_logging_in(requester.name), _ending()))
    if purpose == Purpose.ADAPT:
        return Terms(None, purpose, _adapting(service))
    points = (*_SIGNING, _ending()) if purpose == Purpose.SIGN else _keeping(service)
    return Terms(None, purpose, points)


def _keeping(service: ServiceDescription) -> tuple[tuple[str, str], ...]:
    model_days = voiceprint_retention(service).days
    audio_days = max(function.audio_retention_days for function in service.functions)
    recordings = (
        f"Each recording is deleted within {period_in_words(audio_days)}."
        if audio_days
        else "These recordings are not kept. Each one is discarded as soon as it has been checked."
    )
    return (
        (
            "Your voiceprint",
            f"“{service.name}” keeps an encrypted set of numbers that describes your voice. "
            "This is biometric data. It is used only to check that you are you, for those you "
            "allow and when you change your own account.",
        ),
        (
            "For how long",
            f"Until you erase it, or {period_in_words(model_days)} after its last use.",
        ),
        ("Enrolling and checks", recordings),
        (
            "The record",
            "Every use is listed in your account. It also stays in an audit log, under a "
            "pseudonym and with no voice data.",
        ),
    )


def _adapting(service: ServiceDescription) -> tuple[tuple[str, str], ...]:
    return (
        (
            "What changes",
            f"“{service.name}” keeps a second, encrypted copy of your voiceprint, for sign-ins "
            "only. When a sign-in is clearly yours, the copy moves a little towards how you "
            "sounded. Your activity shows each time.",
        ),
        (
            "What does not",
            "The voice that you enrolled. Signatures and changes to your account are checked "
            "against that alone, and the copy never moves far from it.",
        ),
        (
            "The risk",
            "Someone who has your sign-in and passes clearly for you would move the copy too.",
        ),
        (
            "Changing your mind",
            "Turn it off at any time, and the copy is erased. That also happens if you erase your "
            "voice or report a use as not yours. If you enrol again, the copy starts afresh.",
        ),
    )


def _logging_in(name: str) -> tuple[tuple[str, str], ...]:
    return (
        (
            f"What {name} may do",
            "Ask for a voice check when you sign in to it. It learns whether you passed, and never "
            "receives your recordings or your voiceprint.",
        ),
    )


def _ending() -> tuple[str, str]:
    return (
        "Changing your mind",
        f"You are asked again after {period_in_words(LONGEST.days)}, or sooner if you choose. You "
        "can shorten or withdraw this at any time in your account.",
    )


def period_in_words(days: int) -> str:
    years, rest = divmod(days, 365)
    count, unit = (days, "day") if rest else (years, "year")
    return f"{count} {unit}{'' if count == 1 else 's'}"

"""A use, in the words of the pages, the mails and the download."""

from bca.protocol.messages import Category
from idp.voice.models import VoiceUse

KINDS: dict[str, str] = {
    Category.VERIFY: "Voice check",
    Category.SEAL: "Signature",
    Category.ENROL: "Enrolment",
    Category.ERASE: "Erasure",
}


def asker(use: VoiceUse) -> str:
    return use.requester.name if use.requester else use.asked_by or "Sayso"


def kind(use: VoiceUse) -> str:
    if use.category == Category.ERASE and use.login_copy:
        return "Erasure of the login copy"
    return KINDS[use.category]


def outcome(use: VoiceUse) -> str:
    is_check = use.category in (Category.VERIFY, Category.SEAL)
    if use.outcome == VoiceUse.Outcome.ACCEPT and not is_check:
        return "Done"
    return use.get_outcome_display() or "Under way"


def what_happened(use: VoiceUse) -> str:
    return f"{kind(use)}: {outcome(use).lower()}"

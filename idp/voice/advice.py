"""What to tell a person whose recording was not accepted."""

from bca.protocol.messages import NOT_ENROLLED
from idp.voice.models import VoiceUse
from voicecore.results import Reason

_STOPPED_BECAUSE = {
    "consent_withdrawn": "You withdrew your consent",
    "consent_expired": "Your consent had expired",
    "voice_paused": "You paused every use of your voice",
    "voice_frozen": "Your voice was frozen",
    "service_suspended": "The verifier was suspended",
    "manifest_revoked": "The verifier’s certification was revoked",
    "manifest_expired": "The verifier’s certification had expired",
    "verifier_not_accepted": "The application no longer accepted that verifier",
}
_UNTRUSTED = "The verifier could not be trusted at that moment"


def advice_for(use: VoiceUse) -> str:
    match use.outcome:
        case VoiceUse.Outcome.ACCEPT | "":
            return ""
        case VoiceUse.Outcome.ABANDONED:
            return "No recording arrived, so this did not count as a try."
        case VoiceUse.Outcome.ABORTED if use.reason == "service_unreachable":
            return "The verifier did not answer, so the check was stopped. An outage costs no try."
        case VoiceUse.Outcome.ABORTED:
            return f"{_STOPPED_BECAUSE.get(use.reason, _UNTRUSTED)}, so the check was stopped."
    if use.reason == NOT_ENROLLED:
        return "The verifier no longer has your voiceprint. Erase your voice, then enrol again."
    # Another provider's verifier may give reasons that ours does not.
    return (Reason(use.reason) if use.reason in set(Reason) else Reason.UNEXPECTED).advice

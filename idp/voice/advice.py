"""What to tell a person whose recording was not accepted."""

from idp.voice.models import VoiceUse
from voicecore.results import Reason


def advice_for(use: VoiceUse) -> str:
    match use.outcome:
        case VoiceUse.Outcome.ACCEPT | "":
            return ""
        case VoiceUse.Outcome.ABANDONED:
            return "No recording arrived, so this did not count as a try."
        case VoiceUse.Outcome.ABORTED if use.reason == "consent_withdrawn":
            return "You withdrew your consent, so the check was stopped."
        case VoiceUse.Outcome.ABORTED:
            return "The verifier could not be trusted at that moment, so the check was stopped."
    # Another provider's verifier may give reasons that ours does not.
    return (Reason(use.reason) if use.reason in set(Reason) else Reason.UNEXPECTED).advice

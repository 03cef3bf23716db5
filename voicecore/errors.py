"""Refusals of the speech engine. Loads no speech library."""

from common.errors import SaysoError
from voicecore.results import Reason


class VoiceError(SaysoError):
    """The engine could not do what was asked. A check that ran returns a result instead."""


class BadAudioError(VoiceError):
    code = "bad_audio"


class AudioTooLongError(VoiceError):
    code = "audio_too_long"
    status = 413


class BadVoiceprintError(VoiceError):
    code = "bad_voiceprint"


class BadTextError(VoiceError):
    code = "bad_text"


class BadTermError(VoiceError):
    code = "bad_term"


class BadStatementError(VoiceError):
    code = "bad_statement"


class StatementTooLongError(VoiceError):
    code = "statement_too_long"


class ModelUnavailableError(VoiceError):
    code = "model_unavailable"
    status = 503


class SelfTestError(VoiceError):
    code = "self_test_failed"
    status = 503


class EnrolmentRefusedError(VoiceError):
    code = "enrolment_refused"

    def __init__(self, reason: Reason, faulty_takes: tuple[int, ...]) -> None:
        super().__init__(reason, faulty_takes)
        self.reason = reason
        self.faulty_takes = faulty_takes  # From 0. Every take, when no single one is to blame.

    def __str__(self) -> str:
        return self.reason.advice

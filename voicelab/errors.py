"""Refusals of the lab."""

from common.errors import SaysoError


class BadCorpusError(SaysoError):
    code = "bad_corpus"


class BadConditionError(SaysoError):
    code = "bad_condition"


class BadPluginError(SaysoError):
    code = "bad_plugin"


class BadOutputError(SaysoError):
    code = "bad_output"


class NotEnrolledError(SaysoError):
    """A system declined to enrol a speaker. The lab counts that, and goes on."""

    code = "not_enrolled"

    def __init__(self, reason: str, faulty_takes: tuple[int, ...] = ()) -> None:
        super().__init__(reason, faulty_takes)
        self.reason = reason
        self.faulty_takes = faulty_takes  # From 0. The lab tries again without them.

    def __str__(self) -> str:
        return self.reason

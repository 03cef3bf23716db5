from enum import StrEnum

from common.errors import SaysoError


class Fault(StrEnum):
    DAMAGED = "damaged"
    EDITED = "edited"
    DROPPED = "dropped"
    REORDERED = "reordered"
    SUPPRESSED = "suppressed"
    REVIVED = "revived"
    TRUNCATED = "truncated"
    UNSIGNED = "unsigned"
    FORKED = "forked"
    BAD_CHECKPOINT = "bad_checkpoint"
    BAD_PROOF = "bad_proof"
    UNAUTHORISED_USE = "unauthorised_use"


class AuditError(SaysoError):
    """The log could not be shown to be whole."""


class TamperedError(AuditError):
    """A check failed."""

    code = "log_invalid"

    def __init__(self, fault: Fault, message: str, *, index: int | None = None) -> None:
        super().__init__(message)
        self.fault, self.index = fault, index


class UncheckableError(AuditError):
    """Nothing was found wrong, and nothing was shown to be right."""

    code = "log_indeterminate"

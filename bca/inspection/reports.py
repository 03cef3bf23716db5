"""What an inspection found. A manifest carries the hash of its JSON."""

import hashlib
from collections.abc import Callable
from typing import Literal

from pydantic import Field

from bca.inspection.measurements import Measurement, UnmeasurableError
from bca.protocol.errors import ServiceUnreachableError
from bca.protocol.messages import Identifier, Part, Sha256
from common.errors import SaysoError

_TITLES = {
    "signed_challenge": "Answers a challenge with its key",
    "digest": "Runs the code, models and thresholds that it declared",
    "description": "Describes itself as it declared",
    "schemas": "Keeps to the protocol's schemas",
    "unknown_callers": "Refuses unknown callers",
    "expired_tickets": "Refuses expired tickets",
    "spent_tickets": "Refuses spent tickets",
    "undeclared_categories": "Refuses categories that it did not declare",
    "own_voice": "Accepts the enrolled voice",
    "other_voice": "Refuses another voice",
    "wrong_words": "Refuses the wrong words",
    "irregular_audio": "Never accepts or enrols irregular audio",
    "threshold": "Decides by a steady threshold",
    "erasure": "Erasure erases",
    "no_biometric_data": "Answers hold no biometric data",
    "error_rates": "False matches are not clearly above its declared rate",
}


class FaultError(SaysoError):
    """The service did something that it must not."""

    code = "inspection_fault"


class Check(Part):
    name: str  # A stable code.
    passed: bool
    detail: str  # Fit to show. It may quote the service, so it stays text.

    @property
    def title(self) -> str:
        return _TITLES.get(self.name, self.name)


class Behaviour(Part):
    """How a service judged the probes. Scores are on its own scale."""

    own_score: float
    other_score: float
    lowest_accepted: float
    highest_refused: float
    speed_limit: float  # How much faster the enrolled voice can be played and still be accepted.


class Baseline(Behaviour):
    """With how far apart two rounds of fresh probes came out."""

    score_spread: float
    speed_spread: float


class Report(Part):
    version: Literal[1] = 1
    service: Identifier
    digest: Sha256
    inspected_at: int
    checks: tuple[Check, ...]  # Those that rest on a failed one are left out.
    baseline: Baseline | None = None
    # Absent unless there is one, so that reports from before it keep their hashes.
    measurement: Measurement | None = Field(default=None, exclude_if=lambda value: value is None)

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Checklist:
    def __init__(self) -> None:
        self.checks: list[Check] = []

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def run(self, name: str, check: Callable[[], str]) -> bool:
        """A check returns what it saw, or raises. An outage or a bad corpus is no result."""
        try:
            passed, detail = True, check()
        except (ServiceUnreachableError, UnmeasurableError):
            raise
        except FaultError as fault:
            passed, detail = False, str(fault)
        except SaysoError as error:
            passed, detail = False, f"It refused a proper request with {error.code}: {error}"
        self.checks.append(Check(name=name, passed=passed, detail=detail))
        return passed

"""Whether an inspection is grounds for letting a service hear voices."""

from datetime import datetime, timedelta

from bca.services.measured import is_refuted
from bca.services.models import Inspection
from common.errors import SaysoError

GOOD_FOR = timedelta(hours=72)  # Long enough for a second officer after a weekend.


class InspectionNeededError(SaysoError):
    code = "inspection_needed"
    status = 409


def require_fresh_pass(
    inspection: Inspection | None, *, since: datetime | None, now: datetime
) -> Inspection:
    """`since` is the last thing that happened to the service, which the inspection must follow."""
    if inspection is None:
        raise InspectionNeededError("It must pass an inspection first.")
    if inspection.outcome == Inspection.Outcome.RUNNING:
        raise InspectionNeededError("Its inspection is still running.")
    if inspection.outcome != Inspection.Outcome.PASSED:
        raise InspectionNeededError("It did not pass its last inspection.")
    if now - inspection.requested_at > GOOD_FOR:
        raise InspectionNeededError("Its last inspection is over 72 hours old. Inspect it again.")
    if since and inspection.requested_at < since:
        raise InspectionNeededError(
            "It has been certified or stopped since its last inspection. Inspect it again."
        )
    if is_refuted(inspection.service):  # An inspection that measures nothing cannot undo that.
        raise InspectionNeededError(
            "When last measured, it let more impostors through than it declares. "
            "It must pass a measurement, or declare a rate that it keeps."
        )
    return inspection

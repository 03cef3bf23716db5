"""Waiting at the command line for an inspection, and showing what it found."""

import threading
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bca.services.measured import Comparison
    from bca.services.models import Inspection

_POLL_S = 0.2
_PROGRESS_EVERY_S = 10


def see_through(inspection: "Inspection") -> None:
    from bca.services.inspections import checks_of
    from bca.services.measured import comparison_of

    click.echo(f"Inspecting {inspection.service.location}", err=True)
    _wait_for(inspection)
    for check in checks_of(inspection):
        click.echo(f"{'ok' if check['passed'] else 'FAILED':7}{check['title']}. {check['detail']}")
    if inspection.outcome == inspection.Outcome.UNFINISHED:
        click.echo(f"It could not finish. {inspection.problem}")
        raise SystemExit(2)
    if comparison := comparison_of(inspection):
        _show(comparison)
    click.echo(f"It {inspection.outcome}. The report's SHA-256 is {inspection.report_sha256}")
    if inspection.outcome == inspection.Outcome.FAILED:
        raise SystemExit(1)
    if inspection.application_id:
        click.echo(f"Next: sayso services approve {inspection.application_id}")


def _wait_for(inspection: "Inspection") -> None:
    from bca.services import inspections
    from bca.staff import OPERATOR
    from common import outbox

    lane, worker = inspections.lane_for(inspection), threading.Thread()
    shown, shown_at = "", time.monotonic()
    try:
        while inspection.outcome == inspection.Outcome.RUNNING:
            if not worker.is_alive():  # It ends at once while a server has the job.
                worker = outbox.start_lane(lane)
            time.sleep(_POLL_S)
            inspection.refresh_from_db()
            if inspection.progress != shown and time.monotonic() - shown_at > _PROGRESS_EVERY_S:
                shown, shown_at = inspection.progress, time.monotonic()
                click.echo(shown, err=True)
    except KeyboardInterrupt:
        if not inspection.corpus:
            raise
        # Or a server would take the job over, and go on sending voices.
        inspections.stop(inspection, by=OPERATOR, now=datetime.now(UTC))
        click.echo("Stopping, and erasing the test voices.", err=True)
        if worker.is_alive():
            worker.join()
        raise
    if worker.is_alive():
        worker.join()


def _show(comparison: "Comparison") -> None:
    found = comparison.measurement
    rates = {"False matches": found.false_matches, "False non-matches": found.false_non_matches}
    for (name, rate), measured, declared in zip(
        rates.items(), comparison.measured, comparison.declared, strict=True
    ):
        click.echo(
            f"{name}: {measured} measured, {declared} declared. {rate.errors:,} of "
            f"{rate.trials:,} trials. {rate.unheard:,} were refused before voices were compared, "
            f"and {rate.cannot_tell:,} were “cannot tell”."
        )
    click.echo(found.rates.method)
    if found.clips_left_out:
        click.echo(f"Clips that the protocol cannot carry: {found.clips_left_out:,}.")

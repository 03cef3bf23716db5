"""Having a running service inspected, and keeping the report."""

import logging
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bca.inspection import Check, Plan, Report, measure
from bca.inspection.measurements import UnmeasurableError
from bca.log import records
from bca.log.format import RecordType
from bca.protocol.manifest import ServiceDescription
from bca.services import applications, health, manifests, probing, suspensions
from bca.services.delivery import deliver_soon
from bca.services.models import Inspection, IssuedManifest
from bca.services.suspensions import Reason
from bca.staff import Staff
from common import outbox
from common.errors import SaysoError

_JOB = "inspect_service"

logger = logging.getLogger(__name__)
Outcome = Inspection.Outcome


def lane_of(service_id: str) -> str:
    """Apart from the service's erasures, which must not wait for an inspection."""
    return f"inspect {service_id}"


def lane_for(inspection: Inspection) -> str:
    """A measurement is long, and monitoring must go on meanwhile."""
    service_id = inspection.service_id
    return f"measure {service_id}" if inspection.corpus else lane_of(service_id)


@transaction.atomic
def inspect_application(
    application_id: str, *, plan: Plan | None = None, by: Staff, now: datetime
) -> Inspection:
    application = applications.open_pending(application_id, by=by, now=now)
    return _order(application.service, application_id, plan, by=by, now=now)


@transaction.atomic
def inspect_certified(
    service_id: str, *, plan: Plan | None = None, by: Staff, now: datetime
) -> Inspection:
    """Inspect a service against its newest manifest. If it fails, it is suspended."""
    return _order(described(service_id, to_hear_people=bool(plan)), None, plan, by=by, now=now)


def described(service_id: str, *, to_hear_people: bool) -> ServiceDescription:
    """Return what a service's newest manifest says. A revoked one is sent no corpus on it."""
    issued = manifests.newest_manifest(service_id)
    if to_hear_people and issued.revoked_at:
        raise manifests.ManifestRevokedError(
            "This verifier is revoked, so it is sent nobody's voice. To measure it, renew it."
        )
    return manifests.read_manifest(issued).service


@transaction.atomic
def note_evaluation(service: ServiceDescription, *, by: Staff, now: datetime) -> None:
    """The lab's runs certify nothing, but they do send voices under the authority's name."""
    by.log("evaluation.ordered", service=service.id, now=now)


def _order(
    service: ServiceDescription,
    application_id: str | None,
    plan: Plan | None,
    *,
    by: Staff,
    now: datetime,
) -> Inspection:
    inspection, is_new = Inspection.objects.get_or_create(
        service_id=service.id,
        description=service.model_dump_json(),
        application_id=application_id,
        outcome=Outcome.RUNNING,
        corpus=str(plan.corpus) if plan else "",
        impostor_trials=plan.impostor_trials if plan else 0,
        defaults={"requested_at": now},
    )
    if is_new:
        action = "measurement.ordered" if plan else "inspection.ordered"
        by.log(action, service=service.id, inspection=inspection.id, now=now)
        outbox.enqueue(_JOB, {"inspection": inspection.id}, lane=lane_for(inspection))
    return inspection


@outbox.handles(_JOB, is_long=True)
def _carry_out(payload: dict[str, Any]) -> None:
    running = Inspection.objects.filter(pk=payload["inspection"], outcome=Outcome.RUNNING)
    if not (inspection := running.first()):
        return
    try:
        report, changes = _examine(inspection)
    except Exception as error:  # Whatever a service answers, the officer must not wait for ever.
        _give_up(inspection, explain(error, inspection.service_id), now=timezone.now())
        return
    with transaction.atomic():
        if running.select_for_update().exists():
            conclude(inspection, report, changes, now=timezone.now())


@transaction.atomic
def stop(inspection: Inspection, *, by: Staff, now: datetime) -> None:
    """Whichever process is measuring notices at its next step, and erases the test voices."""
    if _give_up(inspection, "It was stopped.", now=now):
        by.log(
            "inspection.stopped", service=inspection.service_id, inspection=inspection.id, now=now
        )


def _give_up(inspection: Inspection, problem: str, *, now: datetime) -> bool:
    running = _while_running(inspection)
    return bool(running.update(outcome=Outcome.UNFINISHED, problem=problem, finished_at=now))


def _while_running(inspection: Inspection) -> QuerySet[Inspection]:
    return Inspection.objects.filter(pk=inspection.pk, outcome=Outcome.RUNNING)


def _note_progress(inspection: Inspection, line: str) -> None:
    """No more voices go to a service that an officer has refused or revoked meanwhile."""
    service_id, since = inspection.service_id, inspection.requested_at
    if (
        not _while_running(inspection).update(progress=line)
        or IssuedManifest.objects.filter(service=service_id, revoked_at__gt=since).exists()
        or (
            inspection.application_id
            and not applications.pending().filter(pk=inspection.application_id).exists()
        )
    ):
        raise UnmeasurableError("It was stopped by a decision on the service.")


def _examine(inspection: Inspection) -> tuple[Report, list[Check]]:
    report, changes = _probe(inspection)
    if inspection.corpus and not changes:
        plan = Plan(Path(inspection.corpus), inspection.impostor_trials)
        progress = partial(_note_progress, inspection)
        report = measure(inspection.service, report, plan, progress=progress)
    return report, changes


def _probe(inspection: Inspection) -> tuple[Report, list[Check]]:
    report = probing.inspect(inspection.service, now=timezone.now())
    issued = _manifest_tested(inspection)
    if not (report.passed and issued and issued.inspection):
        return report, []
    # Sound is not enough to go on under the same manifest: it must behave as was approved.
    baseline = report_of(issued.inspection)
    return report, probing.observe(inspection.service, baseline, now=timezone.now())


@transaction.atomic
def conclude(
    inspection: Inspection, report: Report, changes: list[Check], *, now: datetime
) -> None:
    inspection.outcome = Outcome.PASSED if report.passed and not changes else Outcome.FAILED
    inspection.report, inspection.report_sha256 = report.model_dump_json(), report.sha256
    inspection.changes, inspection.finished_at = suspensions.as_json(changes), now
    inspection.save()
    body = {
        "service": inspection.service_id,
        "application": inspection.application_id,
        "report_sha256": inspection.report_sha256,
        "outcome": inspection.outcome,
    }
    records.append(RecordType.SERVICE_INSPECTED, body, now=now)
    if (issued := _manifest_tested(inspection)) and not issued.revoked_at:
        _act_on(inspection, issued, changes or [c for c in report.checks if not c.passed], now)


def _act_on(
    inspection: Inspection, issued: IssuedManifest, faults: list[Check], now: datetime
) -> None:
    if inspection.outcome == Outcome.FAILED:
        reason = Reason.CHANGED if inspection.changes else Reason.INSPECTION_FAILED
        suspensions.suspend_for(faults, issued.service_id, reason=reason, now=now)
    elif issued.service.is_embedded and (inspection.corpus or not issued.inspection):
        # No officer approves its manifests. The one from its start names no inspection.
        deliver_soon(
            manifests.issue_manifest(
                inspection.service, self_certified=True, inspection=inspection, now=now
            )
        )
    if issued.is_delivered:
        health.note_reachable(issued.service_id, now=now)


def _manifest_tested(inspection: Inspection) -> IssuedManifest | None:
    """Return the manifest in force, if this inspection holds the service against that."""
    if inspection.application_id:
        return None
    issued = manifests.newest_manifest(inspection.service_id)
    return issued if manifests.read_manifest(issued).service == inspection.service else None


def report_of(inspection: Inspection) -> Report:
    return Report.model_validate_json(inspection.report)


def checks_of(inspection: Inspection) -> list[dict[str, object]]:
    """Return what it found, with the faults first."""
    checks = suspensions.as_json(report_of(inspection).checks) if inspection.report else []
    return sorted([*inspection.changes, *checks], key=lambda check: bool(check["passed"]))


def threshold_found(inspection: Inspection | None) -> str:
    """A digest says only that something changed. This says whether it is now more lenient."""
    checks = report_of(inspection).checks if inspection and inspection.report else ()
    return next((check.detail for check in checks if check.name == "threshold"), "")


def explain(error: Exception, service_id: str) -> str:
    if isinstance(error, SaysoError):
        return str(error)
    logger.error("Probing %s broke off", service_id, exc_info=error)
    return "The probes broke off unexpectedly. The server's log says why."

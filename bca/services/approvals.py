"""Approving an inspected application, which issues its manifest."""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from bca.protocol.application import open_application
from bca.protocol.locations import is_embedded
from bca.services import applications, manifests
from bca.services.admission import require_admissible
from bca.services.delivery import deliver_soon
from bca.services.freshness import InspectionNeededError, require_fresh_pass
from bca.services.models import Inspection, IssuedManifest, ServiceApplication
from bca.staff import Staff
from common.errors import SaysoError

State = ServiceApplication.State


class AlreadyApprovedError(SaysoError):
    code = "already_approved"
    status = 409


def grounds_for(application: ServiceApplication, *, now: datetime) -> Inspection:
    """Return the inspection on which it may be approved now."""
    earlier = IssuedManifest.objects.filter(service=application.service_id).order_by("issued_at")
    since = (last.revoked_at or last.issued_at) if (last := earlier.last()) else None
    if application.token:  # Someone else may have been given its id since it arrived.
        require_admissible(open_application(application.token, now=application.received_at))
    newest = application.inspections.order_by("requested_at").last()
    return require_fresh_pass(newest, since=since, now=now)


@transaction.atomic
def approve(
    application_id: str, *, report_sha256: str | None, by: Staff, now: datetime
) -> IssuedManifest | None:
    """Approve on the report that was read, or the newest. Return the manifest once enough have."""
    application = applications.lock_pending(application_id)
    inspection = grounds_for(application, now=now)
    if report_sha256 not in (None, inspection.report_sha256):
        raise InspectionNeededError("That is not its newest report. Read that one first.")
    _, is_new = inspection.approvals.get_or_create(officer=by.id, defaults={"given_at": now})
    if is_new:
        ids = {"service": application.service_id, "application": application.id}
        by.log("application.approved", report_sha256=inspection.report_sha256, now=now, **ids)
    if inspection.approvals.count() >= settings.OFFICERS_TO_APPROVE:
        return _certify(application, inspection, now=now)
    if not is_new:
        raise AlreadyApprovedError("You have approved it. Another officer must do so too.")
    return None


def _certify(
    application: ServiceApplication, inspection: Inspection, *, now: datetime
) -> IssuedManifest:
    service = inspection.service
    issued = manifests.issue_manifest(
        service, self_certified=is_embedded(service.location), inspection=inspection, now=now
    )
    deliver_soon(issued)
    application.state, application.decided_at = State.APPROVED, now
    application.save()
    # A renewal, however recent, asks for what the manifest before this one said.
    outdated = Q(received_at__lte=application.received_at) | Q(token="")
    others = applications.pending().filter(outdated, service_id=service.id)
    others.update(state=State.SUPERSEDED, decided_at=now)
    return issued

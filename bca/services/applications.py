"""Receiving applications, and closing them without a manifest."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.application import MAX_APPLICATION_BYTES, BadApplicationError, open_application
from bca.protocol.errors import ProtocolError
from bca.protocol.signing import message_sha256
from bca.services import manifests
from bca.services.admission import require_admissible
from bca.services.models import PENDING, ServiceApplication
from bca.staff import Staff
from common import outbox
from common.errors import SaysoError

MAX_BYTES = MAX_APPLICATION_BYTES
MAX_UNOPENED = 50
UNOPENED_KEPT_FOR = timedelta(days=14)

State = ServiceApplication.State


class ApplicationTooLargeError(SaysoError):
    code = "application_too_large"
    status = 413


class TooManyApplicationsError(SaysoError):
    code = "too_many_applications"
    status = 429


class ApplicationClosedError(SaysoError):
    code = "application_closed"
    status = 409


@transaction.atomic
def receive(content: bytes, *, by: Staff | None, now: datetime) -> ServiceApplication:
    """Keep an application for the officers. A stranger's is not logged, and calls nowhere."""
    token = _token_in(content)
    try:
        signed = open_application(token, now=now)
    except ProtocolError as error:
        raise BadApplicationError(str(error)) from None
    application = ServiceApplication.objects.filter(token_sha256=message_sha256(token)).first()
    if application is None:
        require_admissible(signed)
        if by is None and unopened().count() >= MAX_UNOPENED:
            raise TooManyApplicationsError(
                "Too many applications are waiting. Try later, or send yours to an officer."
            )
        application = ServiceApplication.objects.create(
            service_id=signed.service.id,
            description=signed.service.model_dump_json(),
            token=token,
            token_sha256=message_sha256(token),
            received_at=now,
        )
    if by and application.is_pending:
        take_up(application, by=by, now=now)
    return application


@transaction.atomic
def start_renewal(service_id: str, *, by: Staff, now: datetime) -> ServiceApplication:
    """Apply, on the provider's behalf, for just what the newest manifest says."""
    service = manifests.read_manifest(manifests.newest_manifest(service_id)).service
    application, _ = ServiceApplication.objects.get_or_create(
        service_id=service_id,
        description=service.model_dump_json(),
        token="",
        state__in=PENDING,
        defaults={"received_at": now},
    )
    take_up(application, by=by, now=now)
    return application


def take_up(application: ServiceApplication, *, by: Staff, now: datetime) -> None:
    """Enter an application in the log, once an officer has chosen to deal with it."""
    if application.state != State.RECEIVED:
        return
    application.state = State.OPEN
    application.save(update_fields=["state"])
    body = {
        "service": application.service_id,
        "application": application.id,
        "digest": application.service.digest,
    }
    records.append(RecordType.SERVICE_APPLIED, body, now=now)
    by.log("application.opened", service=body["service"], application=application.id, now=now)


@transaction.atomic
def open_pending(application_id: str, *, by: Staff, now: datetime) -> ServiceApplication:
    """Its address may be called from now on."""
    application = lock_pending(application_id)
    take_up(application, by=by, now=now)
    return application


def lock_pending(application_id: str) -> ServiceApplication:
    still_pending = pending().select_for_update().filter(pk=application_id)
    if application := still_pending.first():
        return application
    raise ApplicationClosedError("No application with that id is waiting for a decision.")


@transaction.atomic
def refuse(application_id: str, *, reason: str, by: Staff, now: datetime) -> None:
    application = lock_pending(application_id)
    application.state, application.decided_at, application.refusal = State.REFUSED, now, reason
    application.save()
    by.log("application.refused", application=application.id, now=now)


@transaction.atomic
def discard_unopened(*, by: Staff, now: datetime) -> int:
    """Make room after a flood. Their senders may apply again."""
    count, _ = unopened().delete()
    by.log("applications.discarded", count=str(count), now=now)
    return count


def pending() -> QuerySet[ServiceApplication]:
    return ServiceApplication.objects.filter(state__in=PENDING).order_by("received_at")


def unopened() -> QuerySet[ServiceApplication]:
    return ServiceApplication.objects.filter(state=State.RECEIVED)


@outbox.chore
def forget_unopened(now: datetime) -> None:
    unopened().filter(received_at__lt=now - UNOPENED_KEPT_FOR).delete()


def _token_in(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise ApplicationTooLargeError(f"An application is {MAX_BYTES // 1024} KiB at most.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadApplicationError("This application is not UTF-8 text: save it as UTF-8.") from None
    return "".join(text.split())  # Mail programs wrap long lines.

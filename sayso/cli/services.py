"""What an officer does to certified services, for the operator at the command line."""

import json
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING, BinaryIO

import click

from sayso.cli.instance import start_django

if TYPE_CHECKING:
    from bca.services.models import Inspection

_REASONS = ("investigation", "incident", "provider_request")


@click.group()
def services() -> None:
    """Certify, suspend and revoke voice verifiers. The operator counts as one officer."""


@services.command("list")
@click.option("--json", "as_json", is_flag=True, help="A line for each.")
def list_all(as_json: bool) -> None:
    """Show each service, and each application that waits."""
    now = _start()
    from bca.services.applications import pending
    from bca.services.directory import listed_services

    rows = [
        (each.service.id, str(each.status), each.manifest.service) for each in listed_services(now)
    ]
    for key, status, service in [
        *rows,
        *((each.id, "applied", each.service) for each in pending()),
    ]:
        shown = service.model_dump(include={"name", "provider", "location", "digest"})
        click.echo(
            json.dumps({"id": key, "status": status, **shown})
            if as_json
            else f"{key:34}  {status:9}  {service.name}, at {service.location}"
        )


@services.command()
@click.argument("file", type=click.File("rb"))
def add(file: BinaryIO) -> None:
    """Take in a provider's application, and show what it declares."""
    now = _start()
    from bca.services import applications, facts
    from bca.staff import OPERATOR

    application = applications.receive(file.read(applications.MAX_BYTES + 1), by=OPERATOR, now=now)
    click.echo(f"Application {application.id} is {application.state}.")
    for fact in facts.all_facts(application.service):
        click.echo(f"  {fact.label + ':':14}{'; '.join(fact.value.splitlines())}")
    if application.is_pending:
        click.echo(f"Next: sayso services inspect {application.id}")


@services.command()
@click.argument("target", metavar="APPLICATION_OR_SERVICE")
def inspect(target: str) -> None:
    """Inspect the running service. Exit 0 passed, 1 failed, 2 could not finish."""
    now = _start()
    from bca.protocol.trust import SERVICE_PREFIX
    from bca.services.inspections import inspect_application, inspect_certified
    from bca.staff import OPERATOR

    if target.startswith(SERVICE_PREFIX):
        _see_through(inspect_certified(_known(target), by=OPERATOR, now=now))
    else:
        _see_through(inspect_application(target, by=OPERATOR, now=now))


@services.command()
@click.argument("service")
def renew(service: str) -> None:
    """Apply for what a service's manifest says, and inspect it. It then needs approval."""
    now = _start()
    from bca.services.applications import start_renewal
    from bca.services.inspections import inspect_application
    from bca.staff import OPERATOR

    renewal = start_renewal(_known(service), by=OPERATOR, now=now)
    _see_through(inspect_application(renewal.id, by=OPERATOR, now=now))


@services.command()
@click.argument("application")
def approve(application: str) -> None:
    """Approve an application that has passed its inspection."""
    now = _start()
    from bca.services import approvals
    from bca.services.directory import Status, listing_of
    from bca.staff import OPERATOR
    from common import outbox

    if not (issued := approvals.approve(application, report_sha256=None, by=OPERATOR, now=now)):
        click.echo("Your approval is recorded. Another officer must approve too.")
        return
    outbox.run_due_jobs(issued.service_id)
    listing = listing_of(issued.service_id, now=datetime.now(UTC))
    click.echo(f"{issued.service_id} is certified until {listing.expires_at:%Y-%m-%d}.")
    if listing.status is Status.SUSPENDED:
        click.echo(f"It is still suspended. Next: sayso services resume {issued.service_id}")
    elif listing.status is Status.OUTAGE:
        click.echo(f"It is used once the monitor reaches it. {listing.service.outage}")


@services.command()
@click.argument("application")
@click.option("--reason", default="", help="The provider can read it.")
def refuse(application: str, reason: str) -> None:
    """Refuse an application."""
    now = _start()
    from bca.services import applications
    from bca.staff import OPERATOR

    applications.refuse(application, reason=reason, by=OPERATOR, now=now)
    click.echo("The application is refused.")


@services.command()
@click.argument("service")
@click.option("--reason", type=click.Choice(_REASONS), default=_REASONS[0], show_default=True)
def suspend(service: str, reason: str) -> None:
    """Stop using a service until it is resumed."""
    now = _start()
    from bca.services import suspensions
    from bca.staff import OPERATOR

    suspensions.suspend(_known(service), reason=suspensions.Reason(reason), by=OPERATOR, now=now)
    click.echo(f"{service} is suspended.")


@services.command()
@click.argument("service")
def resume(service: str) -> None:
    """Use a suspended service again, once it has passed an inspection."""
    now = _start()
    from bca.services import suspensions
    from bca.staff import OPERATOR

    suspensions.resume(_known(service), by=OPERATOR, now=now)
    click.echo(f"{service} is no longer suspended.")


@services.command()
@click.argument("service")
@click.confirmation_option(prompt="End every manifest of this service for good?")
def revoke(service: str) -> None:
    """End every manifest of a service."""
    now = _start()
    from bca.services.manifests import revoke_service
    from bca.staff import OPERATOR

    revoke_service(_known(service), officer=OPERATOR.id, now=now)
    click.echo(f"{service} is revoked.")


def _start() -> datetime:
    start_django()
    return datetime.now(UTC)


def _known(service_id: str) -> str:
    from bca.services.models import Service

    if not Service.objects.filter(pk=service_id).exists():
        raise click.BadParameter(f"No service has the id {service_id}. See `sayso services list`.")
    return service_id


def _see_through(inspection: "Inspection") -> None:
    from bca.services.inspections import checks_of, lane_of
    from common import outbox

    click.echo(f"Inspecting {inspection.service.location}", err=True)
    while inspection.outcome == inspection.Outcome.RUNNING:
        outbox.run_due_jobs(lane_of(inspection.service_id))  # Unless a server has taken it.
        time.sleep(0.2)
        inspection.refresh_from_db()
    for check in checks_of(inspection):
        click.echo(f"{'ok' if check['passed'] else 'FAILED':7}{check['title']}. {check['detail']}")
    if inspection.outcome == inspection.Outcome.UNFINISHED:
        click.echo(f"It could not finish. {inspection.problem}")
        raise SystemExit(2)
    click.echo(f"It {inspection.outcome}. The report's SHA-256 is {inspection.report_sha256}")
    if inspection.outcome == inspection.Outcome.FAILED:
        raise SystemExit(1)
    if inspection.application_id:
        click.echo(f"Next: sayso services approve {inspection.application_id}")

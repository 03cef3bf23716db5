"""What an officer does to certified services, for the operator at the command line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from sayso.cli.inspections import see_through
from sayso.cli.instance import start_django

if TYPE_CHECKING:
    from bca.inspection import Plan
    from bca.inspection.measuring.system import ServiceSystem
    from bca.protocol.manifest import ServiceDescription
    from voicelab.corpus import Corpus

_REASONS = ("investigation", "incident", "provider_request")
_EMBEDDED = "embedded"

_corpus_option = click.option(
    "--corpus",
    type=click.Path(exists=True, path_type=Path),
    help="Also measure its error rates. These recordings are sent to the verifier.",
)
_impostors_option = click.option(
    "--impostors",
    type=click.IntRange(1, 1_000_000),
    help="The most impostor trials to make.  [default: SAYSO_INSPECTION_IMPOSTORS, or 3000]",
)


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
@_corpus_option
@_impostors_option
def inspect(target: str, corpus: Path | None, impostors: int | None) -> None:
    """Inspect the running service. Exit 0 passed, 1 failed, 2 could not finish."""
    now = _start()
    from bca.services.inspections import inspect_application, inspect_certified
    from bca.staff import OPERATOR

    plan = _plan(corpus, impostors)
    if _is_service(target):
        see_through(inspect_certified(_known(target), plan=plan, by=OPERATOR, now=now))
    else:
        see_through(inspect_application(target, plan=plan, by=OPERATOR, now=now))


@services.command()
@click.argument("service")
@_corpus_option
@_impostors_option
def renew(service: str, corpus: Path | None, impostors: int | None) -> None:
    """Apply for what a service's manifest says, and inspect it. It then needs approval."""
    now = _start()
    from bca.services.applications import start_renewal
    from bca.services.inspections import inspect_application
    from bca.staff import OPERATOR

    plan = _plan(corpus, impostors)
    renewal = start_renewal(_known(service), by=OPERATOR, now=now)
    see_through(inspect_application(renewal.id, plan=plan, by=OPERATOR, now=now))


@services.command()
@click.argument("application")
def approve(application: str) -> None:
    """Approve an application that has passed its inspection."""
    now = _start()
    from bca.protocol.rates import rates_in_words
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
    click.echo(f"Its manifest says {rates_in_words(listing.manifest.error_rates)}.")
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


@contextmanager
def service_under_test(target: str, corpus: "Corpus") -> Iterator[tuple["ServiceSystem", "Corpus"]]:
    """Give the lab a verifier, and the part of the corpus that can be sent to it."""
    now = _start()
    from bca.inspection.measurements import WARNING, WHAT_COUNTS
    from bca.inspection.measuring.corpora import sendable
    from bca.inspection.measuring.system import reaching
    from bca.services.inspections import note_evaluation
    from bca.staff import OPERATOR

    service = _described(target, now=now)
    corpus = sendable(corpus)
    click.echo(f"Evaluating the verifier at {service.location}\n{WARNING}", err=True)
    note_evaluation(service, by=OPERATOR, now=now)
    note = (
        f"{service.name} was reached through the protocol. {WHAT_COUNTS} If it was trained or "
        "calibrated on these speakers, it looks better than it is."
    )
    with reaching(service) as system:
        yield system, replace(corpus, notes=(*corpus.notes, note))


def _described(target: str, *, now: datetime) -> "ServiceDescription":
    from bca.services import applications, inspections
    from bca.staff import OPERATOR

    if _is_service(target):
        return inspections.described(_known(target), to_hear_people=True)
    return applications.open_pending(target, by=OPERATOR, now=now).service


def _plan(corpus: Path | None, impostors: int | None) -> "Plan | None":
    if not corpus:
        if impostors:
            raise click.UsageError("--impostors needs --corpus.")
        return None
    from django.conf import settings

    from bca.inspection.measurements import WARNING, Plan
    from bca.inspection.measuring.corpora import require_measurable
    from voicelab.corpus import open_corpus

    require_measurable(open_corpus(corpus))
    click.echo(WARNING, err=True)
    return Plan(corpus.resolve(), impostors or settings.INSPECTION_IMPOSTORS)


def _start() -> datetime:
    start_django()
    return datetime.now(UTC)


def _is_service(target: str) -> bool:
    from bca.protocol.trust import SERVICE_PREFIX

    return target == _EMBEDDED or target.startswith(SERVICE_PREFIX)


def _known(service_id: str) -> str:
    from bca.services.directory import default_service_id
    from bca.services.models import Service

    if service_id == _EMBEDDED:
        return default_service_id()
    if not Service.objects.filter(pk=service_id).exists():
        raise click.BadParameter(f"No service has the id {service_id}. See `sayso services list`.")
    return service_id

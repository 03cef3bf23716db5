"""`sayso audit`: exports the log, and checks an export or a proof offline."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from sayso.cli.offline import EXIT_CODES, a_file, coloured, read_roots, read_start
from sayso.cli.upgraded import start_upgraded

if TYPE_CHECKING:
    from bca.audit.verify import Audit
    from bca.log.format import Entry

_MAX_CHECKPOINT_BYTES = 2**16
_RECORDS_A_TICK = 1000

_log_argument = click.argument("log", metavar="LOG.jsonl", type=click.File("rb"))
_trust_option = click.option(
    "--trust", metavar="ROOT.pem", type=a_file, required=True, multiple=True, help="The root."
)
_since_option = click.option(
    "--since", metavar="CHECKPOINT", type=a_file, help="One saved earlier, which it must extend."
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print a line of JSON.")
_a_day = click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y"])


@click.group()
def audit() -> None:
    """Export the log, and check it offline."""


@audit.command()
@click.option("-o", "--out", metavar="LOG.jsonl", type=a_file, required=True)
def export(out: Path) -> None:
    """Write this instance's log, up to a new checkpoint."""
    start_upgraded()
    from django.db import transaction

    from bca.log.export import Export
    from bca.staff import OPERATOR

    partial = out.with_name(f"{out.name}.partial")  # An interruption spares the last export.
    try:
        with partial.open("wb") as file:
            with transaction.atomic():
                OPERATOR.log("log.exported", now=datetime.now(UTC))
            log = Export(datetime.now(UTC))
            with _progress_bar(log.checkpoint.size) as bar:
                for chunk in log:
                    file.write(chunk)
                    bar.update(chunk.count(b"\n"))
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
    click.echo(f"Wrote {log.checkpoint.size:,} records to {out}.")


@audit.command()
@_log_argument
@_trust_option
@_since_option
@click.option("--uses", is_flag=True, help="Also check each use's consent and manifest.")
@click.option(
    "--save", metavar="CHECKPOINT", type=a_file, help="If valid, keep its checkpoint for --since."
)
@_json_option
def verify(
    log: BinaryIO,
    trust: tuple[Path, ...],
    since: Path | None,
    uses: bool,
    save: Path | None,
    as_json: bool,
) -> None:
    """Verify a log export, and name the first thing wrong.

    Exits with 0 if it is valid, 1 if it is invalid, and 2 if neither can be shown.
    """
    from bca.audit import reports
    from bca.audit.uses import require_no_breach

    with _reporting_faults(log.name, as_json):
        checked = _open(log, trust, since)
        entries = _with_progress(checked)
        count = require_no_breach(entries) if uses else None
        for _ in entries:
            pass
    if save:
        save.write_bytes(checked.note.encode())
    _finish(log.name, "valid", *reports.of_log(checked, uses=count), as_json)


@audit.command()
@_log_argument
@_trust_option
@click.option(
    "--pseudonym", metavar="ID", required=True, multiple=True, help="From the person's portal."
)
@click.option("--from", "first", metavar="YYYY-MM-DD", type=_a_day, help="The first day, in UTC.")
@click.option("--to", "last", metavar="YYYY-MM-DD", type=_a_day, help="The last day, in UTC.")
@_since_option
@_json_option
def show(
    log: BinaryIO,
    trust: tuple[Path, ...],
    pseudonym: tuple[str, ...],
    first: datetime | None,
    last: datetime | None,
    since: Path | None,
    as_json: bool,
) -> None:
    """List the uses of one person's voice, each with the manifest then in force.

    The whole export is verified first. A use without consent or a valid manifest exits with 1.
    """
    from bca.audit import reports
    from bca.audit.uses import uses_of

    days = (first.date() if first else date.min, last.date() if last else date.max)
    if days[0] > days[1]:
        raise click.BadParameter("--from is after --to.")
    with _reporting_faults(log.name, as_json):
        checked = _open(log, trust, since)
        ever = uses_of(
            {"".join(each.lower().split()) for each in pseudonym}, _with_progress(checked)
        )
    found = [use for use in ever if days[0] <= use.time.date() <= days[1]]
    status = "invalid" if any(use.faults for use in found) else "valid"
    _finish(log.name, status, *reports.of_uses(found, checked, ever=len(ever)), as_json)


@audit.command()
@click.argument("file", metavar="PROOF.json", type=a_file)
@_trust_option
@_json_option
def proof(file: Path, trust: tuple[Path, ...], as_json: bool) -> None:
    """Check the proof of one record, as saved from the portal or the console."""
    from bca.audit import receipts, reports

    with _reporting_faults(str(file), as_json):
        receipt = receipts.read_receipt(read_start(file, receipts.MAX_BYTES))
        receipts.check_receipt(receipt, roots=read_roots(trust))
    _finish(str(file), "valid", *reports.of_receipt(receipt), as_json)


def _open(log: BinaryIO, trust: tuple[Path, ...], since: Path | None) -> "Audit":
    from bca.audit.notes import as_saved
    from bca.audit.verify import Audit

    earlier = as_saved(read_start(since, _MAX_CHECKPOINT_BYTES)) if since else None
    return Audit(log, roots=read_roots(trust), since=earlier)


def _progress_bar(records: int) -> Any:
    hidden = not sys.stderr.isatty() or records < 100 * _RECORDS_A_TICK
    return click.progressbar(length=records, show_pos=True, file=sys.stderr, hidden=hidden)


def _with_progress(checked: "Audit") -> Iterator["Entry"]:
    entries = iter(checked)
    with _progress_bar(checked.checkpoint.size) as bar:
        while batch := list(islice(entries, _RECORDS_A_TICK)):
            yield from batch
            bar.update(len(batch))


@contextmanager
def _reporting_faults(path: str, as_json: bool) -> Iterator[None]:
    from bca.audit.errors import TamperedError, UncheckableError

    try:
        yield
    except TamperedError as error:
        facts = {"reason": str(error), "fault": error.fault, "index": error.index}
        _finish(path, "invalid", facts, [str(error)], as_json)
    except UncheckableError as error:
        _finish(path, "indeterminate", {"reason": str(error)}, [str(error)], as_json)


def _finish(path: str, status: str, facts: dict[str, Any], lines: list[str], as_json: bool) -> None:
    from voicesig.verification.report import printable

    path = click.format_filename(path)
    if as_json:
        click.echo(json.dumps({"path": path, "status": status, **facts}))
    else:
        click.echo(f"{printable(path)}: {coloured(status)}")
        for line in lines:
            click.echo(f"  {printable(line)}".rstrip())
    sys.exit(EXIT_CODES[status])

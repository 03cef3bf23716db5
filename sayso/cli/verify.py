"""`sayso verify`: checks signed documents offline. Needs no instance."""

import json
import os
import shutil
import sys
import textwrap
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sayso.cli.offline import EXIT_CODES, MAX_PEM_BYTES, a_file, coloured, read_roots, read_start
from sayso.home import models_folder

if TYPE_CHECKING:
    from cryptography import x509

    from voicesig.verification.report import Report, Signature

_LABEL_WIDTH = 23


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--trust",
    metavar="ROOT.pem",
    type=a_file,
    required=True,
    multiple=True,
    help="The root certificate to trust. Give it again for an outside timestamp authority's.",
)
@click.option(
    "--key",
    metavar="KEY",
    type=a_file,
    help="The dispute key, or one exported from the portal: opens and scores the recordings.",
)
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where --key writes the recordings. By default, the current folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON per file.")
def verify(
    files: tuple[Path, ...], trust: tuple[Path, ...], key: Path | None, out: Path, as_json: bool
) -> None:
    """Verify signed PDFs or their bundles, offline.

    Exits with 1 if any file is invalid, else 2 if any is indeterminate, else 0.
    """
    from voicesig.verification.report import worst

    roots = read_roots(trust)
    secret = read_start(key, MAX_PEM_BYTES) if key else None
    statuses = []
    for path in files:
        report, recordings = _save_recordings(_judge(path, roots, secret), path, out)
        (_print_json if as_json else _print_text)(path, report, recordings)
        statuses.append(report.status)
    sys.exit(EXIT_CODES[worst(statuses)])


def _judge(path: Path, roots: list["x509.Certificate"], key: bytes | None) -> "Report":
    from voicesig.verification import checks
    from voicesig.verification.report import Report, indeterminate

    try:
        data = read_start(path, checks.MAX_BYTES)
    except IsADirectoryError:
        return Report().adding(
            indeterminate("This is a folder. If it is an unpacked bundle, pack it as a ZIP again.")
        )
    except OSError as error:
        return Report().adding(indeterminate(f"This file cannot be read: {error.strerror}."))
    return checks.verify(data, roots=roots, now=datetime.now(UTC), key=key, models=models_folder())


def _save_recordings(report: "Report", path: Path, out: Path) -> tuple["Report", dict[str, str]]:
    from voicesig.verification.report import indeterminate

    saved = {}
    for number, signature in enumerate(report.signatures, 1):
        if signature.hearing:
            stem = f"{path.stem[:48]}-signature-{number}"
            try:
                saved[signature.field] = str(_write_new(out, stem, signature.hearing.recording))
            except OSError as error:
                fault = f"Recording {number} cannot be written to {out}: {error.strerror}."
                report = report.adding(indeterminate(f"{fault} Choose a folder with --out."))
    return report, saved


def _write_new(folder: Path, stem: str, content: bytes) -> Path:
    """Write a file for its owner alone, under a name that no different file has."""
    folder.mkdir(parents=True, exist_ok=True)
    copy = 1
    while True:
        path = folder / (f"{stem}.wav" if copy == 1 else f"{stem}-{copy}.wav")
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            if path.is_file() and read_start(path, len(content)) == content:
                return path
            copy += 1
        else:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            return path


def _print_json(path: Path, report: "Report", recordings: dict[str, str]) -> None:
    from voicesig.verification.wording import as_json

    findings = as_json(report)
    for signature in findings["signatures"]:
        if signature["opened"]:
            signature["opened"]["recording"] = recordings.get(signature["field"])
    click.echo(json.dumps({"path": click.format_filename(path), **findings}))


def _print_text(path: Path, report: "Report", recordings: dict[str, str]) -> None:
    from voicesig.verification import wording

    _heading(click.format_filename(path), report.status)
    _row("Result", wording.summary(report))
    _remarks(report)
    for warning in wording.warnings(report):
        _row("Warning", warning)
    if logged := wording.logged(report):
        _row("Log", logged)
    if report.document_sha256:
        _row("Document SHA-256", report.document_sha256, wrap=False)
    for number, signature in enumerate(report.signatures, 1):
        text = wording.describe(signature)
        who = f"{text.name} <{text.email}>" if text.email else text.name
        _heading(f"Signature {number}, {who}", signature.status, gap=True)
        _remarks(signature)
        for label, value in text.rows:
            _row(label, value)
        if saved := recordings.get(signature.field):
            _row("Recording saved as", click.format_filename(saved), wrap=False)
    click.echo()


def _heading(subject: str, status: str, *, gap: bool = False) -> None:
    from voicesig.verification.report import printable

    click.echo(("\n" if gap else "") + f"{printable(subject)}: {coloured(status)}")


def _remarks(part: "Report | Signature") -> None:
    for reason in part.reasons:
        _row("Reason", reason)
    for notice in part.notices:
        _row("Notice", notice)


def _row(label: str, text: str, *, wrap: bool = True) -> None:
    from voicesig.verification.report import printable

    # Only for a person: a program that reads a pipe wants each sentence on one line.
    width = max(min(shutil.get_terminal_size().columns, 110) - _LABEL_WIDTH, 30)
    lines = (
        textwrap.wrap(printable(text), width) if wrap and sys.stdout.isatty() else [printable(text)]
    )
    click.echo(f"  {label}".ljust(_LABEL_WIDTH) + f"\n{' ' * _LABEL_WIDTH}".join(lines))

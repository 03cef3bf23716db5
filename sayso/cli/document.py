"""`sayso document`: what an upload would become. Needs no instance."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from common.errors import SaysoError
from sayso.cli.refusals import BAD_INPUT

if TYPE_CHECKING:
    from voicesig.documents.intake import Proposal


@click.group()
def document() -> None:
    """Check documents before sending them."""


@document.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON per file.")
def inspect(files: tuple[str, ...], as_json: bool) -> None:
    """Say whether each PDF or DOCX can be signed, and propose its key terms.

    Exits with 2 if a file was refused, and otherwise 0.
    """
    any_refused = False
    for path in files:
        report = _report(path)
        click.echo(json.dumps(report) if as_json else "\n".join(_lines(report)))
        any_refused = any_refused or not report["signable"]
    sys.exit(BAD_INPUT if any_refused else 0)


def _report(path: str) -> dict[str, Any]:
    from voicesig.documents.intake import MAX_BYTES, take_in

    refused: dict[str, Any] = {"path": path, "signable": False, "code": None, "error": None}
    refused |= {"pages": None, "terms": [], "notices": []}
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        return refused | {"code": "unreadable_file", "error": f"{error.strerror}."}
    try:
        taken = take_in(data, filename=path)
    except SaysoError as error:
        return refused | {"code": error.code, "error": str(error)}
    terms = [_term(each) for each in taken.proposals]
    pages, notices = len(taken.pages), list(taken.notices)
    return refused | {"signable": True, "pages": pages, "terms": terms, "notices": notices}


def _term(proposal: "Proposal") -> dict[str, Any]:
    from voicecore.statements import BadTermError, check_term

    problem = None
    try:
        check_term(proposal.term)
    except BadTermError as error:
        problem = str(error)
    box = proposal.box.model_dump() if proposal.box else None
    return proposal.term.model_dump(mode="json") | {"box": box, "problem": problem}


def _lines(report: dict[str, Any]) -> list[str]:
    path = click.format_filename(report["path"])
    if not report["signable"]:
        return [f"{path}: refused. {report['error']}"]
    lines = [f"{path}: can be signed, {report['pages']} page{'s' * (report['pages'] != 1)}."]
    for term in report["terms"]:
        place = f"page {term['box']['page'] + 1}" if term["box"] else "from the file's name"
        about = ", ".join(filter(None, [term["label"], place]))
        lines.append(f"  {term['kind']:<9} {term['text']} ({about})")
        if term["problem"]:
            lines.append(f"  {'':<9} {term['problem']}")
    return lines + [f"  Note: {notice}" for notice in report["notices"]]

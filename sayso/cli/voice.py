"""`sayso voice`: the speech engine on files. Needs no instance."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sayso.cli.engines import choose_engine, engine_option, weights_of
from sayso.cli.refusals import BAD_INPUT, Refusal
from sayso.home import models_folder
from voicecore.errors import EnrolmentRefusedError, VoiceError
from voicecore.results import Outcome, Reason

if TYPE_CHECKING:
    from voicecore.checks import Take
    from voicecore.reports import Report

_EXIT_CODES = {Outcome.ACCEPT: 0, Outcome.REJECT: 1, Outcome.CANNOT_TELL: BAD_INPUT}
_FILES_PER_PROCESS = 4  # Fewer are done sooner than another process can load the models.

_audio = click.argument("audio", nargs=-1, required=True)
_text = click.option("--text", metavar="WORDS", help="The words that each file should hold.")
_json = click.option("--json", "as_json", is_flag=True, help="Print a line of JSON per file.")


@click.group()
def voice() -> None:
    """Enrol, verify and inspect recordings."""


@voice.command()
@_audio
@click.option("-o", "--out", metavar="PRINT", type=click.Path(dir_okay=False), required=True)
@engine_option
def enrol(audio: tuple[str, ...], out: str, engine: str | None) -> None:
    """Make a voiceprint from at least 12 seconds of one person's speech."""
    from voicecore import checks
    from voicecore.engines import load_engine

    if Path(out).resolve() in {Path(path).resolve() for path in audio}:
        raise Refusal(f"{out} is one of the recordings: choose another name for the voiceprint.")
    takes = _read_takes(audio)
    name, weights = choose_engine(engine)
    try:
        voiceprint = checks.enrol(load_engine(name, speaker_model=weights), takes)
    except EnrolmentRefusedError as error:
        faulty = ", ".join(audio[number] for number in error.faulty_takes)
        rule = " Each file needs 2 s, and all together 12 s."
        hint = rule if error.reason is Reason.TOO_SHORT else ""
        raise Refusal(f"{faulty}: {error}{hint}") from error
    _write_private(Path(out), voiceprint.to_bytes())
    click.echo(f"Wrote {click.format_filename(out)} with the {name} engine.")


@voice.command()
@click.argument("voiceprint", metavar="PRINT", type=click.Path(dir_okay=False, path_type=Path))
@_audio
@_text
@_json
def verify(voiceprint: Path, audio: tuple[str, ...], text: str | None, as_json: bool) -> None:
    """Run the whole check on each file.

    Exits with the highest of 0 (accept), 1 (reject) and 2 (cannot tell, or bad input).
    """
    from voicecore.parallel import map_on_cores
    from voicecore.reports import FileVerifier
    from voicecore.voiceprints import MAX_BYTES, Voiceprint

    worst = 0
    with voiceprint.open("rb") as file:
        enrolled = Voiceprint.from_bytes(file.read(MAX_BYTES + 1))
    verifier = FileVerifier(enrolled, weights_of(enrolled.engine), text, _words_model(text))
    for report in map_on_cores(verifier, audio, least_per_process=_FILES_PER_PROCESS):
        click.echo(json.dumps(report) if as_json else _line(report, _verdict(report)))
        worst = max(worst, _EXIT_CODES[report["outcome"]])
    sys.exit(worst)


@voice.command()
@_audio
@_text
@_json
def inspect(audio: tuple[str, ...], text: str | None, as_json: bool) -> None:
    """Report each file's length, quality, spoof risk and words.

    Exits with 2 if a file could not be decoded, and otherwise 0.
    """
    from voicecore.parallel import map_on_cores
    from voicecore.reports import inspect_file

    any_bad = False
    work = partial(inspect_file, text=text, words_model=_words_model(text))
    for report in map_on_cores(work, audio, least_per_process=_FILES_PER_PROCESS):
        click.echo(json.dumps(report) if as_json else _line(report, _findings(report)))
        any_bad = any_bad or bool(report["error"])
    sys.exit(BAD_INPUT if any_bad else 0)


def _words_model(text: str | None) -> Path | None:
    from voicecore.words_model import words_model_if_possible

    if text is None:
        return None
    return words_model_if_possible(models_folder(), say=partial(click.echo, err=True))


def _read_takes(paths: tuple[str, ...]) -> list["Take"]:
    from voicecore.audio import decode_file
    from voicecore.checks import Take

    takes, problems = [], []
    for path in paths:
        try:
            takes.append(Take(decode_file(Path(path))))
        except VoiceError as error:
            problems.append(f"{path}: {error}")
    if problems:
        raise Refusal("\n".join(problems))
    return takes


def _write_private(path: Path, content: bytes) -> None:
    """Replace the file whole, with one that only its owner could ever read."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is not ours to replace.
            path.write_bytes(content)
            return
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch) / "voiceprint"
            draft.touch(mode=0o600)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error


def _line(report: "Report", summary: str) -> str:
    path = click.format_filename(report["path"])
    if report["error"]:
        return f"{path}: bad input. {report['error']}"
    return f"{path}: {summary}. {report['advice'] or ''}".rstrip()


def _verdict(report: "Report") -> str:
    score = "" if report["score"] is None else f" (score {report['score']:.3f})"
    return f"{report['outcome'].replace('_', ' ')}{score}"


def _findings(report: "Report") -> str:
    usable = "usable" if report["usable"] else "not usable"
    words = {None: "", True: ", right words", False: ", wrong words"}[report["words"]]
    return f"{report['seconds']} s, {usable}, spoof risk {report['spoof']}{words}"

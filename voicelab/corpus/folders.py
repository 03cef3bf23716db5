"""A corpus with no listing: SPEAKER/CLIP, or SPEAKER/SESSION/CLIP."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from voicelab.corpus.choosing import choose_roles
from voicelab.corpus.clips import Clip, Corpus, Role
from voicelab.errors import BadCorpusError
from voicelab.wording import count

NOISES_FOLDER = "noise"
ROOMS_FOLDER = "rooms"

_AUDIO_NAME = re.compile(
    r".*\.(3gp|aac|aif[cf]?|amr|au|caf|flac|m4a|mka|mp[34]|og[ag]|opus|sph|w64|wav|webm|wma|wv)",
    re.IGNORECASE,
)


def read_folders(folder: Path) -> Corpus:
    """A folder that is named after a role, at any depth, gives its clips that role."""
    clips: list[Clip] = []
    undecided: list[Clip] = []
    strays = 0
    for path in audio_files(folder):
        listed = path.relative_to(folder)
        above = listed.parts[:-1]
        names = [name for name in above if Role.spelt(name) is None]
        if not names:
            strays += 1
        elif above[0] not in (NOISES_FOLDER, ROOMS_FOLDER):
            role = next(filter(None, map(Role.spelt, above)), None)
            clip = Clip(
                path=path,
                listed=_printable(listed.as_posix()),
                speaker=_printable(names[0]),
                session="".join(names[1:2]),
                role=role or Role.UNUSED,
                text="",
            )
            (clips if role else undecided).append(clip)
    if not clips and not undecided:
        raise BadCorpusError(
            f"{folder / 'clips.tsv'} cannot be read: there is none, and no folder of recordings "
            "for each speaker either."
        )
    notes = ["There is no clips.tsv, so each folder is taken to be a speaker."]
    if strays:
        notes.append(f"That leaves out {count(strays, 'recording')} in no speaker's folder.")
    chosen, choice = _decide(undecided, clips)
    return Corpus(folder=folder, clips=(*clips, *chosen), notes=(*notes, *choice))


def audio_files(folder: Path) -> list[Path]:
    """Return the recordings at any depth, with take2 before take10. Hidden files are left out."""
    return list(_walk(folder, frozenset())) if folder.is_dir() else []


def is_recording(path: Path) -> bool:
    return bool(_AUDIO_NAME.fullmatch(path.name))


def _decide(undecided: list[Clip], decided: list[Clip]) -> tuple[list[Clip], list[str]]:
    """Beside a speaker's `enrol` folder, the other clips are tests."""
    enrolling = {clip.speaker for clip in decided if clip.role is Role.ENROL}
    tests = [replace(clip, role=Role.TEST) for clip in undecided if clip.speaker in enrolling]
    rest = [clip for clip in undecided if clip.speaker not in enrolling]
    chosen, notes = choose_roles(rest) if rest else ([], [])
    return tests + chosen, notes


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # Links are followed, but not in circles.
        return
    for entry in sorted(folder.iterdir(), key=_natural_order):
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if entry.is_dir():
            yield from _walk(entry, above | {real})
        elif is_recording(entry):
            yield entry


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name


def _printable(name: str) -> str:
    """A file's name need not be Unicode, but reports are."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")

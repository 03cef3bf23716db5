"""A corpus whose clips are listed in a table."""

import os
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath

from voicelab.corpus.choosing import choose_roles
from voicelab.corpus.clips import Clip, Corpus, Role
from voicelab.corpus.groups import find_groups
from voicelab.corpus.table import read_rows
from voicelab.errors import BadCorpusError
from voicelab.wording import count, some_of

_NOT_GROUPS = {"", "path", "speaker", "role", "session", "text", "seconds", "duration"}


def read_listing(listing: Path) -> Corpus:
    rows, remarks = _split_off_remarks(dict(read_rows(listing)))
    if not rows:
        raise BadCorpusError(f"{listing} needs a header with path and speaker, then rows.")
    has_roles = any(row.get("role") for row in rows.values())
    entries = cache(_entries)
    spellings: dict[str, str] = {}
    clips, problems, traits = {}, [], []
    for line, row in rows.items():
        try:
            clip = _clip(row, listing.parent, entries, has_roles=has_roles)
        except BadCorpusError as error:
            problems.append(f"{listing}, line {line}: {error}")
            continue
        speaker = spellings.setdefault(folded(clip.speaker), clip.speaker)
        clips[line] = replace(clip, speaker=speaker)
        traits.append((speaker, {k: v for k, v in row.items() if k not in _NOT_GROUPS}))
    if problems:
        raise BadCorpusError(some_of(problems, joined_by="\n"))

    unique, notes = _without_repeats(clips, listing)
    if remarks:
        notes.append(f"Lines of {listing.name} that name no clip were skipped: {some_of(remarks)}.")
    if not has_roles:
        unique, choice = choose_roles(unique)
        notes += choice
    groups, ignored = find_groups(traits)
    return Corpus(
        folder=listing.parent,
        listing=listing,
        clips=tuple(unique),
        groups=groups,
        notes=(*notes, *ignored),
    )


def folded(name: str) -> str:
    """Windows ignores letter case, and macOS writes accents as separate characters."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _split_off_remarks(
    rows: dict[int, dict[str, str]],
) -> tuple[dict[int, dict[str, str]], list[str]]:
    """A comment, a heading or a total has no speaker, and nothing like a file's name."""
    remarks = {
        line
        for line, row in rows.items()
        if not (row.get("speaker") or row.get("role"))
        and not PurePath(row.get("path", "")).suffix[1:2].isalpha()
    }
    return {n: row for n, row in rows.items() if n not in remarks}, [*map(str, sorted(remarks))]


def _clip(
    row: Mapping[str, str],
    folder: Path,
    entries: Callable[[Path], Mapping[str, list[Path]]],
    *,
    has_roles: bool,
) -> Clip:
    for name in ("path", "speaker", "role") if has_roles else ("path", "speaker"):
        if not row.get(name):
            raise BadCorpusError(f"the {name} is missing.")
    role = Role.spelt(row["role"]) if has_roles else Role.UNUSED
    if role is None:
        raise BadCorpusError(f"the role {row['role']!r} is not one of {', '.join(Role)}.")
    return Clip(
        path=_locate(folder, PurePath(row["path"].replace("\\", "/")), entries),
        listed=row["path"],
        speaker=row["speaker"],
        role=role,
        text=row.get("text", ""),
        session=folded(row.get("session", "")),
    )


def _locate(
    folder: Path, listed: PurePath, entries: Callable[[Path], Mapping[str, list[Path]]]
) -> Path:
    path = folder / listed
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long)
        path = folder
        for part in listed.parts:
            alike = entries(path).get(folded(part), [])
            path = alike[0] if len(alike) == 1 else path / part
        if not os.path.isfile(path):  # noqa: PTH113
            raise BadCorpusError(f"there is no file {folder / listed}.")
    return path


def _entries(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    try:
        for entry in folder.iterdir():
            found.setdefault(folded(entry.name), []).append(entry)
    except (OSError, ValueError):
        return {}
    return found


def _without_repeats(clips: Mapping[int, Clip], listing: Path) -> tuple[list[Clip], list[str]]:
    first_lines: dict[str, int] = {}
    unique: dict[tuple[str, Role], Clip] = {}
    for line, clip in clips.items():
        file = os.path.normpath(clip.path)
        first = first_lines.setdefault(file, line)
        if clips[first].speaker != clip.speaker:
            raise BadCorpusError(
                f"{listing}, line {line}: {clip.listed} is given to {clip.speaker}, but line "
                f"{first} gives it to {clips[first].speaker}."
            )
        unique.setdefault((file, clip.role), clip)
    notes = []
    if repeats := len(clips) - len(unique):
        notes.append(f"{listing.name} repeats {count(repeats, 'row')}. Each clip counts once.")
    if both := sum(role is Role.TEST and (file, Role.ENROL) in unique for file, role in unique):
        notes.append(f"Testing on {count(both, 'enrolment clip')} flatters these figures.")
    return list(unique.values()), notes

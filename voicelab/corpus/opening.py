"""Tells which kind of corpus a path holds, and reads it."""

from dataclasses import replace
from pathlib import Path

from voicelab.corpus.clips import Clip, Corpus
from voicelab.corpus.folders import read_folders
from voicelab.corpus.listing import read_listing
from voicelab.errors import BadCorpusError

# By preference. Excel and Notepad add endings of their own, and workbooks get a clear refusal.
_ENDINGS = ("tsv", "csv", "txt", "tsv.txt", "tsv.csv", "csv.txt", "xlsx", "xls", "ods")
_WORKBOOKS = {".xlsx", ".xls", ".ods"}


def open_corpus(path: Path) -> Corpus:
    """Read a corpus, given its folder or its listing."""
    if not path.is_dir():
        return read_listing(path)
    if listings := _listings_in(path):
        corpus = read_listing(listings[0])
        rivals = [other.name for other in listings[1:] if other.suffix not in _WORKBOOKS]
        notes = [f"{listings[0].name} was read, and {rival} was not." for rival in rivals]
        return replace(corpus, notes=(*notes, *corpus.notes))
    # Taking whole corpora for speakers would give figures that look right and mean nothing.
    for inner in sorted(path.iterdir()):
        if inner.is_dir() and not inner.name.startswith(".") and _listings_in(inner):
            raise BadCorpusError(f"{path} has no clips.tsv, but {inner} has. Name one corpus.")
    return read_folders(path)


def read_corpus(folder: Path) -> list[Clip]:
    return list(open_corpus(folder).clips)


def _listings_in(folder: Path) -> list[Path]:
    entries = {entry.name.casefold(): entry for entry in sorted(folder.iterdir())}
    return [entries[name] for ending in _ENDINGS if (name := f"clips.{ending}") in entries]

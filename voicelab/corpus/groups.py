"""Finds the columns that part speakers into groups, such as sex or accent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from voicelab.wording import some_of

MAX_GROUPS = 20


def find_groups(
    rows: Iterable[tuple[str, Mapping[str, str]]],
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Given each row's speaker and further cells, return each speaker's groups, and notes."""
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    spellings: dict[tuple[str, str], str] = {}
    speakers = set()
    for speaker, cells in rows:
        speakers.add(speaker)
        for column, cell in cells.items():
            if cell:  # People often fill in only a speaker's first row.
                values[column][speaker].add(spellings.setdefault((column, cell.casefold()), cell))

    groups: dict[str, dict[str, str]] = defaultdict(dict)
    ignored = []
    for column, of_speakers in values.items():
        n_groups = len(set().union(*of_speakers.values()))
        varies = any(len(own) > 1 for own in of_speakers.values())
        # A value of everyone's own is a name or an address, which reports must not spread.
        if varies or n_groups > MAX_GROUPS or n_groups == len(speakers) > 2:
            ignored.append(column)
        elif n_groups > 1 or len(of_speakers) < len(speakers):
            for speaker, (value,) in of_speakers.items():
                groups[speaker][column] = value
    note = (
        f"These columns were ignored: {some_of(ignored)}. To make groups, a column needs one "
        f"value for each speaker, shared with others, and at most {MAX_GROUPS} in all."
    )
    return dict(groups), [note] if ignored else []

"""PocketSphinx's pronouncing dictionary, in a fifth of the memory that a dict would take."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path

from pocketsphinx import get_model_path

_HEAD = 3  # Words that start with the same letters share a page.


class Dictionary(Mapping[str, str]):
    """Gives each word's pronunciations as "R IY D|R EH D"."""

    def __init__(self, lines: Iterable[str]) -> None:
        """lines: such as "read(2) R EH D", with those of one word together."""
        self._pages: dict[str, str] = {}
        entries = (line.rstrip().partition(" ") for line in lines)
        for word, own in groupby(entries, lambda entry: entry[0].partition("(")[0]):
            ways = "|".join([phones for _, _, phones in own])
            self._pages[word[:_HEAD]] = self._pages.get(word[:_HEAD], "\n") + f"{word}\t{ways}\n"

    def __getitem__(self, word: str) -> str:
        page = self._pages.get(word[:_HEAD], "")
        if (start := page.find(key := f"\n{word}\t")) < 0:
            raise KeyError(word)
        return page[start + len(key) : page.index("\n", start + len(key))]

    def __iter__(self) -> Iterator[str]:
        for page in self._pages.values():
            yield from (line.partition("\t")[0] for line in page.strip().split("\n"))

    def __len__(self) -> int:
        return sum(page.count("\t") for page in self._pages.values())


@cache
def dictionary() -> Dictionary:
    with Path(get_model_path("en-us/cmudict-en-us.dict")).open(encoding="utf-8") as lines:
        return Dictionary(lines)

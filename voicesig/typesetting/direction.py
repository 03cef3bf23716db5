"""Text that runs both ways, by the Unicode bidirectional algorithm (UAX 9)."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

import bidi

_LEVELS = re.compile(r"^    levels: \[$(.*?)^    \],$", re.MULTILINE | re.DOTALL)


def embedding_levels(graphemes: Sequence[str]) -> list[int]:
    """One level for each grapheme of a paragraph. Odd levels run from right to left."""
    text = "".join(graphemes)
    if text.isascii():
        return [0] * len(graphemes)
    # python-bidi gives levels only in this report, one for each UTF-8 byte.
    report = _LEVELS.findall(bidi.get_display(text, debug=True))[0]
    levels = [int(level) for level in re.findall(r"\d+", report)]
    starts = accumulate((len(grapheme.encode()) for grapheme in graphemes[:-1]), initial=0)
    return [levels[start] for start in starts]


def runs_right_to_left(text: str) -> bool:
    return bool(text) and bool(bidi.get_base_level(text))


def visual_order(levels: Sequence[int]) -> list[int]:
    """The positions of one line from left to right (rule L2)."""
    order = list(range(len(levels)))
    for lowest in range(max(levels, default=0), 0, -1):
        raised = [level >= lowest for level in levels]
        runs = [(turned, list(run)) for turned, run in groupby(order, raised.__getitem__)]
        order = [position for turned, run in runs for position in (run[::-1] if turned else run)]
    return order

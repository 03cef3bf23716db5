"""Reading objects whose types cannot be trusted."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pikepdf import Array, Dictionary, Object, Pdf, Stream

_MAX_FIELD_DEPTH = 64


def dictionary(value: object) -> Dictionary:
    return value if isinstance(value, Dictionary) else Dictionary()


def items(value: object) -> list[Any]:
    return list(value.as_list()) if isinstance(value, Array) else []


def dictionaries(value: object) -> list[Dictionary]:
    return [item for item in items(value) if isinstance(item, Dictionary)]


def number(value: object, default: float = 0) -> float:
    return float(value) if isinstance(value, int | float | Decimal) else default


def is_true(value: object) -> bool:
    return value is True


def rectangle(value: object) -> tuple[float, float, float, float] | None:
    """Left, bottom, right and top, whichever two corners were given."""
    if len(corners := items(value)) != 4:
        return None
    x0, y0, x1, y1 = map(number, corners)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def inherited(field: Dictionary, key: str) -> Any:
    for _ in range(_MAX_FIELD_DEPTH):
        if key in field or "/Parent" not in field:
            break
        field = dictionary(field.get("/Parent"))
    return field.get(key)


def remove(holder: Object, *keys: str) -> bool:
    """Remove those of the keys that are there, and say whether any was."""
    present = [key for key in keys if key in holder]
    for key in present:
        del holder[key]
    return bool(present)


def keep_only(holder: Object, keys: frozenset[str]) -> None:
    remove(holder, *(holder.keys() - keys))


def dictionaries_with(pdf: Pdf, *keys: str) -> Iterator[Object]:
    """Every dictionary or stream with one of the keys, wherever it is: viewers look widely."""
    # Searching an object's text is many times quicker than walking it.
    mention = re.compile(b"(?:%s) " % "|".join(keys).encode())
    for top in pdf.objects:
        if not isinstance(top, Dictionary | Array | Stream):
            continue
        text = top.stream_dict.unparse() if isinstance(top, Stream) else top.unparse(resolved=True)
        waiting: list[Object] = [top] if mention.search(text) else []
        while waiting:
            found = waiting.pop()
            if not isinstance(found, Array) and any(key in found for key in keys):
                yield found
            inside = items(found) if isinstance(found, Array) else [v for _, v in found.items()]
            waiting += [
                each
                for each in inside
                if isinstance(each, Dictionary | Array) and not each.is_indirect
            ]

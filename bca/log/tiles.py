"""The tree as it is stored: every eighth level, in rows of 256 hashes.

Any subtree's hash then takes a few rows and a few hundred hashes, however large the log is.
"""

from bca.audit import merkle
from bca.audit.merkle import HASH_SIZE, Span
from bca.log.models import Tile

_HEIGHT = 8
_WIDTH = 2**_HEIGHT


def extend(hashes: bytes, *, size: int, level: int = 0) -> None:
    """Add hashes to a level that holds `size` of them."""
    number, width = divmod(size, _WIDTH)
    row = (_load(level, number) if width else b"") + hashes
    step = _WIDTH * HASH_SIZE
    tiles = [
        Tile(level=level, number=n, hashes=row[start : start + step])
        for n, start in enumerate(range(0, len(row), step), number)
    ]
    Tile.objects.bulk_create(
        tiles, update_conflicts=True, update_fields=["hashes"], unique_fields=["level", "number"]
    )
    if roots := [_perfect_root(bytes(each.hashes)) for each in tiles if len(each.hashes) == step]:
        extend(b"".join(roots), size=number, level=level + 1)


def span_hashes(spans: list[Span]) -> list[bytes]:
    loaded: dict[tuple[int, int], bytes] = {}

    def perfect(start: int, height: int) -> bytes:
        level, above = divmod(height, _HEIGHT)
        number, offset = divmod(start >> level * _HEIGHT, _WIDTH)
        if (level, number) not in loaded:
            loaded[level, number] = _load(level, number)
        tile = loaded[level, number]
        return _perfect_root(tile[offset * HASH_SIZE : (offset + 2**above) * HASH_SIZE])

    def of_span(start: int, end: int) -> bytes:
        subtrees = []
        while start < end:
            height = (end - start).bit_length() - 1
            subtrees.append(perfect(start, height))
            start += 2**height
        return merkle.fold(subtrees)

    return [of_span(*span) for span in spans]


def _load(level: int, number: int) -> bytes:
    return bytes(Tile.objects.values_list("hashes", flat=True).get(level=level, number=number))


def _perfect_root(row: bytes) -> bytes:
    hashes = [row[start : start + HASH_SIZE] for start in range(0, len(row), HASH_SIZE)]
    while len(hashes) > 1:
        hashes = list(map(merkle.node_hash, hashes[::2], hashes[1::2]))
    return hashes[0]

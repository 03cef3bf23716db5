"""The tree and its proofs, as in RFC 9162, section 2.1.

A proof is the hashes of some spans of leaves. The log looks them up, and a checker folds them.
"""

from collections.abc import Sequence
from hashlib import sha256

from bca.audit.errors import Fault, TamperedError

HASH_SIZE = 32

Span = tuple[int, int]  # Leaves from the first index up to, and not including, the second.


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def fold(subtrees: Sequence[bytes]) -> bytes:
    """Return the root over perfect subtrees, given from the largest to the smallest."""
    root = subtrees[-1] if subtrees else sha256().digest()
    for left in reversed(subtrees[:-1]):
        root = node_hash(left, root)
    return root


class GrowingTree:
    """Takes leaves in order, and keeps one hash for each bit of their number."""

    def __init__(self) -> None:
        self.size = 0
        self._subtrees: list[bytes] = []

    def add(self, leaf: bytes) -> None:
        carry = self.size
        while carry & 1:
            leaf = node_hash(self._subtrees.pop(), leaf)
            carry >>= 1
        self._subtrees.append(leaf)
        self.size += 1

    @property
    def root(self) -> bytes:
        return fold(self._subtrees)


def split(start: int, end: int) -> int:
    """Return where the right child of a span of two or more leaves starts."""
    return start + (1 << ((end - start - 1).bit_length() - 1))


def inclusion_spans(index: int, size: int) -> list[Span]:
    """Return the siblings on the way from a leaf up to the root."""
    spans, start, end = [], 0, size
    while end - start > 1:
        if index < (middle := split(start, end)):
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    return spans[::-1]


def consistency_spans(old_size: int, size: int) -> list[Span]:
    """Return the largest subtree that ends the old tree, unless it is all of it, then siblings."""
    if old_size == size:
        return []
    start = old_size & (old_size - 1)
    above = [s for s in inclusion_spans(old_size - 1, size) if not start <= s[0] < old_size]
    return [(start, old_size), *above] if start else above


def check_inclusion(
    leaf: bytes, proof: Sequence[bytes], *, index: int, size: int, root: bytes
) -> None:
    _require(0 <= index < size and len(leaf) == HASH_SIZE)
    for (start, _), sibling in _paired(inclusion_spans(index, size), proof):
        leaf = node_hash(sibling, leaf) if start < index else node_hash(leaf, sibling)
    _require(leaf == root)


def check_consistency(
    proof: Sequence[bytes], *, old_size: int, old_root: bytes, size: int, root: bytes
) -> None:
    _require(0 < old_size <= size)
    steps = _paired(consistency_spans(old_size, size), proof)
    starts_inside = bool(steps) and steps[0][0][1] == old_size
    old = new = steps.pop(0)[1] if starts_inside else old_root
    for (start, _), sibling in steps:
        if start < old_size:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    _require((old, new) == (old_root, root))


def _paired(spans: list[Span], proof: Sequence[bytes]) -> list[tuple[Span, bytes]]:
    _require([len(each) for each in proof] == [HASH_SIZE] * len(spans))
    return list(zip(spans, proof, strict=True))


def _require(holds: bool) -> None:
    if not holds:
        raise TamperedError(Fault.BAD_PROOF, "The proof does not lead to the signed checkpoint.")

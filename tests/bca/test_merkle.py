import json
from base64 import b64decode
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bca.audit import merkle
from bca.audit.errors import TamperedError
from bca.log import tiles
from bca.log.models import Tile

LEAVES = [sha256(b"%d" % number).digest() for number in range(2**16 + 700)]

a_smaller_and_a_larger = st.lists(st.integers(1, 300), min_size=2, max_size=2).map(sorted)


def root_of(leaves):
    """RFC 9162's definition, as it stands there."""
    if len(leaves) == 1:
        return leaves[0]
    k = max(2**n for n in range(32) if 2**n < len(leaves))
    return sha256(b"\x01" + root_of(leaves[:k]) + root_of(leaves[k:])).digest()


def proof_of(spans):
    return [root_of(LEAVES[start:end]) for start, end in spans]


def holds(check, *arguments, **named):
    try:
        check(*arguments, **named)
    except TamperedError:
        return False
    return True


def vectors(corpora, name):
    read = [json.loads(line) for line in (corpora / name).read_text().splitlines()]
    assert len(read) == 98
    return [(each, [b64decode(node) for node in each["proof"] or []]) for each in read]


@pytest.mark.corpus
def test_the_published_inclusion_vectors(corpora):
    for each, proof in vectors(corpora, "merkle-inclusion.jsonl"):
        tree = {"size": each["treeSize"], "root": b64decode(each["root"])}
        leaf = b64decode(each["leafHash"])
        found = holds(merkle.check_inclusion, leaf, proof, index=each["leafIdx"], **tree)
        assert found != each["wantErr"], each["desc"]


@pytest.mark.corpus
def test_the_published_consistency_vectors(corpora):
    for each, proof in vectors(corpora, "merkle-consistency.jsonl"):
        old = {"old_size": each["size1"], "old_root": b64decode(each["root1"])}
        new = {"size": each["size2"], "root": b64decode(each["root2"])}
        assert holds(merkle.check_consistency, proof, **old, **new) != each["wantErr"], each["desc"]


def test_a_growing_tree_has_the_defined_root_at_every_size():
    tree = merkle.GrowingTree()
    for leaf in LEAVES[:130]:
        tree.add(leaf)
        assert tree.root == root_of(LEAVES[: tree.size])


@given(a_smaller_and_a_larger)
def test_an_inclusion_proof_holds_for_its_own_leaf_and_place_only(sizes):
    index, size = sizes[0] - 1, sizes[1]
    proof, tree = proof_of(merkle.inclusion_spans(index, size)), root_of(LEAVES[:size])

    def passes(leaf=LEAVES[index], proof=proof, index=index):
        return holds(merkle.check_inclusion, leaf, proof, index=index, size=size, root=tree)

    assert passes()
    assert not passes(leaf=LEAVES[index + 1])
    assert not any(passes(index=other) for other in range(-1, size + 1) if other != index)
    assert not any(passes(proof=[*proof[:n], tree, *proof[n + 1 :]]) for n in range(len(proof) + 1))


@given(a_smaller_and_a_larger, st.data())
def test_a_consistency_proof_fails_if_any_old_leaf_differs(sizes, data):
    old_size, size = sizes
    proof, old = proof_of(merkle.consistency_spans(old_size, size)), LEAVES[:old_size]
    new = {"old_size": old_size, "size": size, "root": root_of(LEAVES[:size])}
    assert holds(merkle.check_consistency, proof, old_root=root_of(old), **new)
    old[data.draw(st.integers(0, old_size - 1))] = LEAVES[-1]
    assert not holds(merkle.check_consistency, proof, old_root=root_of(old), **new)


def test_tiles_give_the_defined_hashes_however_the_leaves_arrived(db):
    size = 0
    for batch in (1, 254, 1, 1, 511, 2**16 - 768 - 1, 1, 700):
        tiles.extend(b"".join(LEAVES[size : size + batch]), size=size)
        size += batch
    assert (size, Tile.objects.filter(level=2).count()) == (len(LEAVES), 1)
    for spans in (
        [(0, 1), (0, 255), (0, 256), (0, 257), (0, size)],
        merkle.inclusion_spans(40_000, size),
        merkle.consistency_spans(2**16 + 300, size - 1),
    ):
        assert tiles.span_hashes(spans) == proof_of(spans)

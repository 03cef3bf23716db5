"""Verifying a whole export in one pass. It stops at the first thing wrong."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO

from bca.audit import notes
from bca.audit.erasures import MissingBodies
from bca.audit.errors import AuditError, Fault, TamperedError, UncheckableError
from bca.audit.lines import Line, read_lines
from bca.audit.merkle import GrowingTree
from bca.log.format import Entry, RecordType, commit, leaf_hash
from bca.protocol.trust import Roots, is_demo_root

_WITH_CONSEQUENCES = frozenset({RecordType.BODIES_ERASED, RecordType.CERTIFICATE_REVOKED})


class Audit:
    """Iterate to get the records. Believe none of them until the iteration has ended."""

    def __init__(self, file: BinaryIO, *, roots: Roots, since: str | None = None) -> None:
        self._lines = read_lines(file)
        if (first := next(self._lines, None)) is None:
            raise UncheckableError("This file is empty.")
        if first["index"] != 0:
            raise self._out_of_place(first, expected=0)
        if "export" not in first:
            raise UncheckableError("This export names no signed checkpoint. Export the log again.")
        self._first, self.note = first, first["export"]["checkpoint"]
        self._keys = [notes.read_key(pem) for pem in first["export"]["signers"]]
        self._signer = notes.signer_of(self.note, self._keys)
        self.checkpoint = notes.open_checkpoint(self.note, [self._signer], roots=roots)
        self.is_demo = is_demo_root(self._signer.chain[0])  # It repeats its root's units.
        self.since = None if since is None else self._open_earlier(since)
        self._tree, self._missing = GrowingTree(), MissingBodies()
        self._confirmed = 0  # Records that a checkpoint has vouched for.

    @property
    def erased(self) -> int:
        return self._missing.erased

    def __iter__(self) -> Iterator[Entry]:
        tree, size = self._tree, self.checkpoint.size
        earlier_size = self.since and self.since.size
        for line in chain([self._first], self._lines):
            index, kind, time, body = line["index"], line["type"], line["time"], line["body"]
            if index != tree.size:
                raise self._out_of_place(line, expected=tree.size)
            if index == size:
                message = f"Record {index} comes after the checkpoint, so nothing vouches for it."
                raise TamperedError(Fault.UNSIGNED, message, index=index)
            salt, commitment = line["salt"], line["commitment"]
            if not body:
                self._missing.add(index, kind)
            elif not salt or commit(bytes.fromhex(salt), body) != commitment:
                raise _edited(index, "its body does not match its commitment")
            if (leaf := leaf_hash(kind, time, commitment)).hex() != line["leaf_hash"]:
                raise _edited(index, "its type, time or commitment does not match its hash")
            tree.add(leaf)
            if "checkpoint" in line:
                notes.signer_of(line["checkpoint"], self._keys)
                self._compare_with(notes.claimed(line["checkpoint"]))
            if tree.size == size:
                self._compare_with(self.checkpoint)
            if tree.size == earlier_size:
                self._compare_with_earlier()
            if kind in _WITH_CONSEQUENCES:
                self._act_on(index, kind, body)
            yield Entry(index, kind, time, body)
        self._finish()

    def _open_earlier(self, note: str) -> notes.Checkpoint:
        try:
            earlier = notes.claimed(note)
        except TamperedError:
            raise UncheckableError("The earlier checkpoint is damaged, or is not one.") from None
        if earlier.origin != self.checkpoint.origin:
            raise UncheckableError(f"The earlier checkpoint is of another log, {earlier.origin}.")
        try:
            notes.signer_of(note, self._keys)
        except TamperedError:
            raise UncheckableError(
                "No key in this export signed the earlier checkpoint. Either that was altered, "
                "or the export leaves a key out."
            ) from None
        return earlier

    def _compare_with(self, signed: notes.Checkpoint) -> None:
        if (signed.size, signed.root) != (self._tree.size, self._tree.root):
            first, last = self._confirmed, self._tree.size - 1
            which = f"Record {last}" if first >= last else f"One of records {first} to {last}"
            raise TamperedError(
                Fault.EDITED,
                f"{which} was edited, dropped or moved, and the hashes were made again: "
                f"they differ from the checkpoint at {signed.size} records.",
                index=min(first, last),
            )
        self._confirmed = signed.size

    def _compare_with_earlier(self) -> None:
        if self.since and self.since.root != self._tree.root:
            raise TamperedError(
                Fault.FORKED,
                f"The log has forked: its first {self.since.size} records are not those of the "
                "earlier checkpoint.",
            )

    def _act_on(self, index: int, kind: str, body: str) -> None:
        if kind == RecordType.BODIES_ERASED:
            self._missing.explain(body, by=index)
        elif any(f'"serial":"{each.serial_number:x}"' in body for each in self._signer.chain):
            message = f"Record {index} revokes the key of this export's checkpoint, or its issuer."
            raise TamperedError(Fault.BAD_CHECKPOINT, message, index=index)

    def _finish(self) -> None:
        found = self._tree.size
        for name, signed in (("its checkpoint", self.checkpoint), ("the earlier one", self.since)):
            if signed and found < signed.size:
                message = f"The log is truncated: it has {found} records, and {name} {signed.size}."
                raise TamperedError(Fault.TRUNCATED, message, index=found)
        self._missing.require_all_explained()

    def _out_of_place(self, line: Line, *, expected: int) -> TamperedError:
        moved = line["index"] < expected
        with suppress(AuditError):
            moved = moved or any(later["index"] == expected for later in self._lines)
        if moved:
            message = f"Records were reordered: {line['index']} stands where {expected} belongs."
            return TamperedError(Fault.REORDERED, message, index=expected)
        return TamperedError(Fault.DROPPED, f"Record {expected} was dropped.", index=expected)


def verify(file: BinaryIO, *, roots: Roots, since: str | None = None) -> Audit:
    audit = Audit(file, roots=roots, since=since)
    for _ in audit:
        pass
    return audit


def _edited(index: int, how: str) -> TamperedError:
    return TamperedError(Fault.EDITED, f"Record {index} was edited: {how}.", index=index)

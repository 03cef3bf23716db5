"""Proofs that a record is in the log, and that the log has only grown."""

from base64 import b64encode
from datetime import datetime

from bca.audit import merkle
from bca.audit.receipts import Receipt
from bca.log import checkpoints, tiles
from bca.log.format import encode_time
from bca.log.models import LogHead, Record, SignedCheckpoint
from common.errors import SaysoError


class BadProofRequestError(SaysoError):
    code = "bad_proof_request"


def inclusion(index: int, size: int) -> list[str]:
    """Return the leaf's hash, and then its proof."""
    _require_within(index + 1, size)
    return _hashes([(index, index + 1), *merkle.inclusion_spans(index, size)])


def consistency(old_size: int, size: int) -> list[str]:
    _require_within(old_size, size)
    return _hashes(merkle.consistency_spans(old_size, size))


def receipt(record: Record, *, now: datetime) -> Receipt:
    return receipts([record], now=now)[0]


def receipts(records: list[Record], *, now: datetime) -> list[Receipt]:
    """Prove each under one checkpoint. Call it outside any transaction."""
    checkpoint = checkpoints.current(now)
    signer = checkpoints.chain_pem(checkpoint.signer)
    return [_receipt(record, checkpoint, signer) for record in records]


def _receipt(record: Record, checkpoint: SignedCheckpoint, signer: str) -> Receipt:
    if record.index is None:
        record.refresh_from_db()
    if (index := record.index) is None:
        raise BadProofRequestError("This record is not in the tree yet.")
    return Receipt(
        index=index,
        type=str(record.type),
        time=encode_time(record.time),
        commitment=record.commitment,
        salt=bytes(record.salt).hex(),
        body=record.body,
        proof=_hashes(merkle.inclusion_spans(index, checkpoint.size)),
        checkpoint=checkpoint.note,
        signer=signer,
    )


def _require_within(smaller: int, size: int) -> None:
    held = LogHead.objects.values_list("hashed", flat=True).first() or 0
    if size > held:
        raise BadProofRequestError(f"The log has only {held} records.")
    if not 0 < smaller <= size:
        raise BadProofRequestError(f"That is not within a tree of {size} records.")


def _hashes(spans: list[merkle.Span]) -> list[str]:
    return [b64encode(each).decode() for each in tiles.span_hashes(spans)]

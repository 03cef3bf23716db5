"""Signing the tree as it stands."""

from datetime import datetime

from cryptography.hazmat.primitives.serialization import Encoding
from django.db import transaction

from bca.audit import merkle, notes
from bca.audit.errors import TamperedError
from bca.authority.issuance import log_origin, log_signer
from bca.authority.models import Certificate
from bca.log import tiles
from bca.log.models import LogHead, SignedCheckpoint
from bca.log.sequencing import BrokenLogError, sequence
from bca.pki.profiles import Role


def current(now: datetime) -> SignedCheckpoint:
    """Return a checkpoint of every record committed before this call."""
    size, newest = sequence(), _newest()
    if newest and newest.size >= size:
        return newest
    # Durable, as a checkpoint that someone has seen must never be rolled back.
    with transaction.atomic(durable=True):
        key, certificate = log_signer(now)
        sequence()
        size, newest = LogHead.objects.select_for_update().get().hashed, _newest()
        if newest and newest.size == size:
            return newest
        (root,) = tiles.span_hashes([(0, size)])
        if newest:
            _require_extends(notes.claimed(newest.note), size, root)
        note = notes.sign(notes.Checkpoint(log_origin(), size, root), key)
        return SignedCheckpoint.objects.create(
            size=size, note=note, signer=certificate, signed_at=now
        )


def signers() -> list[Certificate]:
    return list(Certificate.objects.filter(role=Role.LOG_SIGNER).order_by("issued_at"))


def chain_pem(signer: Certificate) -> str:
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in signer.chain)


def _newest() -> SignedCheckpoint | None:
    return SignedCheckpoint.objects.order_by("-size").first()


def _require_extends(earlier: notes.Checkpoint, size: int, root: bytes) -> None:
    proof = tiles.span_hashes(merkle.consistency_spans(earlier.size, size))
    try:
        merkle.check_consistency(
            proof, old_size=earlier.size, old_root=earlier.root, size=size, root=root
        )
    except TamperedError:
        raise BrokenLogError("The stored tree does not extend the last checkpoint.") from None

"""Matching missing bodies with the erasures that account for them."""

from pydantic import BaseModel, StrictInt, ValidationError

from bca.audit.errors import Fault, TamperedError
from bca.log.format import ERASABLE


class _Erasure(BaseModel):
    indexes: list[StrictInt]


class MissingBodies:
    def __init__(self) -> None:
        self.erased = 0
        self._unexplained = bytearray()  # A bit for each record.

    def add(self, index: int, record_type: str) -> None:
        if record_type not in ERASABLE:
            raise _suppressed(index, "a record of its type is never erased")
        self._unexplained.extend(bytes(index // 8 + 1 - len(self._unexplained)))
        self._unexplained[index // 8] |= 1 << index % 8

    def explain(self, erasure: str, *, by: int) -> None:
        try:
            indexes = _Erasure.model_validate_json(erasure).indexes
        except ValidationError:
            raise TamperedError(Fault.DAMAGED, f"Erasure {by} is damaged.", index=by) from None
        for index in indexes:
            place, bit = index // 8, 1 << index % 8
            if not (0 <= place < len(self._unexplained) and self._unexplained[place] & bit):
                message = f"Record {by} says that it erased record {index}, which it did not."
                raise TamperedError(Fault.REVIVED, message, index=index)
            self._unexplained[place] ^= bit
        self.erased += len(indexes)

    def require_all_explained(self) -> None:
        if bits := int.from_bytes(self._unexplained, "little"):
            raise _suppressed((bits & -bits).bit_length() - 1, "no erasure names it")


def _suppressed(index: int, why: str) -> TamperedError:
    message = f"Record {index} was suppressed: its body is missing, and {why}."
    return TamperedError(Fault.SUPPRESSED, message, index=index)

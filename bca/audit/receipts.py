"""One record, with all that is needed to show offline that the log holds it."""

import codecs
from base64 import b64decode, b64encode
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bca.audit import merkle, notes
from bca.audit.errors import Fault, TamperedError, UncheckableError
from bca.log import format as log_format
from bca.protocol.trust import Roots

MAX_BYTES = 2**20


class Receipt(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    version: Literal[1] = 1
    index: int
    type: str
    time: str
    commitment: str
    salt: Annotated[str, Field(pattern=log_format.SALT_PATTERN)]  # Empty, like the body, if erased.
    body: str
    proof: list[Annotated[str, Field(pattern="^[A-Za-z0-9+/]{43}=$")]]
    checkpoint: str
    signer: str  # The chain of the checkpoint's key, in PEM.

    @property
    def size(self) -> int:
        return notes.claimed(self.checkpoint).size

    @property
    def root(self) -> str:
        return b64encode(notes.claimed(self.checkpoint).root).decode()


def read_receipt(content: bytes) -> Receipt:
    try:
        return Receipt.model_validate_json(content.removeprefix(codecs.BOM_UTF8))
    except ValidationError:
        raise UncheckableError("This is not a log proof, as Sayso saves one in UTF-8.") from None


def check_receipt(receipt: Receipt, *, roots: Roots) -> notes.Checkpoint:
    """Return the checkpoint that holds the record. Of an erased one, that shows type and time."""
    key = notes.read_key(receipt.signer)
    checkpoint = notes.open_checkpoint(receipt.checkpoint, [key], roots=roots)
    if receipt.body or receipt.salt or receipt.type not in log_format.ERASABLE:
        salt = bytes.fromhex(receipt.salt)
        if not salt or log_format.commit(salt, receipt.body) != receipt.commitment:
            raise TamperedError(Fault.EDITED, "The record's body was edited.", index=receipt.index)
    merkle.check_inclusion(
        log_format.leaf_hash(receipt.type, receipt.time, receipt.commitment),
        [b64decode(each) for each in receipt.proof],
        index=receipt.index,
        size=checkpoint.size,
        root=checkpoint.root,
    )
    return checkpoint

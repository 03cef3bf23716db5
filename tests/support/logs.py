"""Exporting the log and checking it, as an auditor does."""

import json
from base64 import b64encode
from io import BytesIO

from cryptography.hazmat.primitives.serialization import Encoding
from django.utils import timezone

from bca.audit import merkle, notes
from bca.audit.receipts import Receipt
from bca.audit.verify import verify
from bca.authority.issuance import root_certificates
from bca.log import format as log_format
from bca.log.export import export_chunks


def exported():
    return [json.loads(line) for line in b"".join(export_chunks(now=timezone.now())).splitlines()]


def receipts_of(records, origin, key, chain):
    """Prove (type, body) pairs in a log that needs no instance."""
    salt, time = bytes(32), "2027-01-02T12:00:00.000000Z"
    kinds, bodies = [kind for kind, _ in records], [json.dumps(body) for _, body in records]
    commitments = [log_format.commit(salt, body) for body in bodies]

    def root(start, end):
        tree = merkle.GrowingTree()
        for index in range(start, end):
            tree.add(log_format.leaf_hash(kinds[index], time, commitments[index]))
        return tree.root

    size = len(records)
    return [
        Receipt(
            index=index,
            type=kinds[index],
            time=time,
            commitment=commitments[index],
            salt=salt.hex(),
            body=bodies[index],
            proof=[b64encode(root(*span)).decode() for span in merkle.inclusion_spans(index, size)],
            checkpoint=notes.sign(notes.Checkpoint(origin, size, root(0, size)), key),
            signer="".join(each.public_bytes(Encoding.PEM).decode() for each in chain),
        )
        for index in range(size)
    ]


def as_file(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def audited(lines, **options):
    return verify(BytesIO(as_file(lines)), **{"roots": root_certificates()} | options)

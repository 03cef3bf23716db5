"""The one way in, for the public page and the command line alike."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from voicesig.documents.errors import DocumentError, DocumentTooComplexError
from voicesig.documents.worker import run_limited
from voicesig.verification.opening import open_evidence
from voicesig.verification.report import Report, indeterminate

MAX_BYTES = 256 * 2**20
CPU_SECONDS = 60


def verify(
    data: bytes,
    *,
    roots: Sequence[x509.Certificate],
    now: datetime,
    key: bytes | None = None,
    models: Path | None = None,
) -> Report:
    """Judge a signed PDF or a bundle. Whatever the bytes are, the answer is a report.

    With a `key`, the evidence is opened and scored again, which loads the speech libraries into
    this process. `models` is the folder that the neural engine's weights may be downloaded to.
    """
    if len(data) > MAX_BYTES:
        return _unread(f"This file is larger than {MAX_BYTES // 2**20} MiB.")
    anchors = [root.public_bytes(Encoding.DER) for root in roots]
    try:
        report = run_limited(_examine, data, anchors, now, seconds=CPU_SECONDS)
    except DocumentTooComplexError:
        return _unread("Checking this file takes more time or memory than is allowed.")
    except DocumentError:
        return _unread("This file is damaged, and could not be checked.")
    return report if key is None else open_evidence(report, data, key=key, models=models)


def _examine(data: bytes, anchors: list[bytes], now: datetime) -> Report:
    from voicesig.verification.examination import examine  # Only the worker loads a PDF parser.

    return examine(data, roots=[x509.load_der_x509_certificate(der) for der in anchors], now=now)


def _unread(reason: str) -> Report:
    return Report(remarks=(indeterminate(reason),))

"""Signing and validating PDFs to PAdES B-LTA. No Django."""
# ruff: noqa: E402

import warnings

# pyHanko imports a DSA type that we never use. The notice would reach every command line.
warnings.filterwarnings("ignore", "DSA is deprecated", module="pyhanko")

from voicesig.pades.archiving import archive
from voicesig.pades.binding import Binding
from voicesig.pades.errors import (
    BadSignatureError,
    StaleRevisionError,
    TimestampUnavailableError,
    UnsignableError,
)
from voicesig.pades.prepared import Prepared
from voicesig.pades.report import PdfReport, SignatureReport, Status
from voicesig.pades.sealing import seal_certificate
from voicesig.pades.signing import complete, prepare, require_signed
from voicesig.pades.trial import trial_sign
from voicesig.pades.trust import Trust
from voicesig.pades.validation import validate

__all__ = [
    "BadSignatureError",
    "Binding",
    "PdfReport",
    "Prepared",
    "SignatureReport",
    "StaleRevisionError",
    "Status",
    "TimestampUnavailableError",
    "Trust",
    "UnsignableError",
    "archive",
    "complete",
    "prepare",
    "require_signed",
    "seal_certificate",
    "trial_sign",
    "validate",
]

"""Signing and validating PDFs to PAdES B-LTA. No Django."""

from voicesig.pades.binding import Binding
from voicesig.pades.errors import (
    BadSignatureError,
    StaleRevisionError,
    TimestampUnavailableError,
    UnsignableError,
)
from voicesig.pades.report import PdfReport, SignatureReport, Status

__all__ = [
    "BadSignatureError",
    "Binding",
    "PdfReport",
    "SignatureReport",
    "StaleRevisionError",
    "Status",
    "TimestampUnavailableError",
    "UnsignableError",
]

"""Names, addresses and messages, from the way people type them to the way they are stored."""

import idna
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from voicesig.requests.errors import BadDraftError

MAX_MESSAGE = 2000
_MAX_ADDRESS = 254


def one_line(text: str) -> str:
    return " ".join(text.split())


def message(text: str) -> str:
    """A browser counts a line break as one character, and then sends two."""
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_MESSAGE or "\0" in text:
        raise BadDraftError(f"Write plain text, of {MAX_MESSAGE} characters at most.")
    return text


def address(text: str) -> str:
    """Return it in lower case, with its domain in the ASCII form that mail is sent to."""
    local, _, domain = text.strip().lower().rpartition("@")
    try:
        found = f"{local}@{idna.encode(domain, uts46=True).decode()}"
        validate_email(found)
    except (ValidationError, UnicodeError):
        raise BadDraftError(f"“{text[:_MAX_ADDRESS]}” is not an e-mail address.") from None
    if len(found) > _MAX_ADDRESS:
        raise BadDraftError(f"An e-mail address has {_MAX_ADDRESS} characters at most.")
    return found

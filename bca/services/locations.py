"""Where a service runs."""

import re

from django.conf import settings

from common.http import BadUrlError, check_url

# Nothing that could end a source in a Content-Security-Policy, which has no IPv6 literals either.
_LOCATION = re.compile(r"(https?://[a-z0-9][a-z0-9.-]{0,252}(?::\d{1,5})?)(/[\w.~-]+)*/", re.ASCII)
_MAX_LENGTH = 500


def origin_of(location: str) -> str:
    """Return scheme, host and port, or nothing for the embedded verifier's bare path."""
    if location.startswith("/"):
        return ""
    if len(location) > _MAX_LENGTH or not (match := _LOCATION.fullmatch(location)):
        raise BadUrlError(
            "A service's location is a plain address in lower case that ends in a slash, "
            "like https://voice.example.com/verifier/."
        )
    return match[1]


def require_remote(location: str) -> None:
    """Refuse what is wrong on its face. This looks nothing up and calls nowhere."""
    if not origin_of(location):
        raise BadUrlError("A service's location must be a whole web address.")
    url = check_url(location, allow_private=settings.SERVICES_ALLOW_PRIVATE)
    # Browsers send recordings there, and trust plain HTTP only on their own machine.
    if url.scheme != "https" and not (settings.IS_LOCAL and url.host in ("localhost", "127.0.0.1")):
        raise BadUrlError("A service's location must use HTTPS.")

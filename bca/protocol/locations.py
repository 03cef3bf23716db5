"""Where a service on a host of its own may be found."""

import re

from common.errors import SaysoError

# Strict, because a location's origin ends up in a Content-Security-Policy header.
_REMOTE = re.compile(
    r"(https://[a-z0-9][a-z0-9.-]{0,252}|http://(localhost|127\.0\.0\.1))"
    r"(:[0-9]{1,5})?/([A-Za-z0-9_~-][A-Za-z0-9._~-]{0,63}/){0,8}"
)


class BadLocationError(SaysoError):
    code = "bad_location"


def is_embedded(location: str) -> bool:
    return location.startswith("/")


def require_remote(location: str) -> None:
    if not _REMOTE.fullmatch(location):
        raise BadLocationError(
            "A service's location must be like https://voice.example.com/verifier/, with its host "
            "in lower case and a slash at the end. Only localhost may use http://."
        )

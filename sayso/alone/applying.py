"""Posting a verifier's application to an authority."""

import json

from django.conf import settings

from bca.protocol.locations import BadLocationError, require_remote
from common import http
from common.errors import SaysoError

_MAX_ANSWER_BYTES = 16 * 1024
_TIMEOUT_S = 30


class NotTakenError(SaysoError):
    code = "application_not_taken"


def post_application(token: str, authority_url: str) -> str:
    """Return the address at which its progress can be followed."""
    base = authority_url.strip().lower().removesuffix("/").removesuffix("/bca") + "/"
    try:
        require_remote(base)
    except BadLocationError:
        raise BadLocationError(
            "Name the authority like https://id.example.com. Only localhost may use http://."
        ) from None
    try:
        answer = http.post(
            f"{base}bca/applications",
            content=token.encode(),
            headers={"Content-Type": "application/jwt"},
            allow_private=settings.SERVICES_ALLOW_PRIVATE,
            max_bytes=_MAX_ANSWER_BYTES,
            timeout_s=_TIMEOUT_S,
        )
    except http.PrivateAddressError as error:
        raise NotTakenError(f"{error} See SAYSO_SERVICES_ALLOW_PRIVATE.") from None
    try:
        said = json.loads(answer.content)
    except (ValueError, RecursionError):
        said = None
    match said:
        case {"url": str(url)} if answer.status in (200, 202):
            return _printable(url)
        case {"message": str(message)} if answer.status >= 400:
            raise NotTakenError(f"The authority refused the application: {_printable(message)}")
    raise NotTakenError(f"{base} did not answer as an authority does (status {answer.status}).")


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text[:500]))

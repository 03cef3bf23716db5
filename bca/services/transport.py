"""Carrying signed messages to a verifier: by a function call, or over HTTP."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Protocol, cast

import httpx
from django.conf import settings

from bca.protocol.errors import REFUSALS, OverloadedError, ServiceUnreachableError
from bca.protocol.locations import BadLocationError, is_embedded, require_remote
from bca.protocol.manifest import ServiceDescription
from common import http
from common.errors import SaysoError
from voicecore.errors import AudioTooLongError, BadAudioError

TIMEOUT_S = 10
TIMEOUT_WITH_AUDIO_S = 60
MAX_ANSWER_BYTES = 128 * 1024
MAX_EVIDENCE_BYTES = 24 * 1024 * 1024  # The longest recording, in base64 twice over.

_COMPACT_JWS = re.compile(r"[\w-]+\.[\w-]+\.[\w-]*", re.ASCII)
_ERRORS: dict[str, type[SaysoError]] = {
    kind.code: kind for kind in (*REFUSALS, OverloadedError, BadAudioError, AudioTooLongError)
}


class Transport(Protocol):
    """Returns the answer unopened. An outage raises `ServiceUnreachableError`."""

    def submit(self, token: str, wavs: Sequence[bytes], *, now: datetime) -> str: ...

    def collect(self, token: str, *, now: datetime) -> str: ...

    def erase(self, token: str, *, now: datetime) -> str: ...

    def evidence(self, token: str, *, now: datetime) -> str: ...

    def release(self, token: str, *, now: datetime) -> None: ...

    def install_manifest(self, token: str, *, now: datetime) -> None: ...

    def challenge(self, token: str, *, now: datetime) -> str: ...

    def score(self, token: str, *, now: datetime) -> str: ...


def transport_for(service: ServiceDescription) -> Transport:
    if is_embedded(service.location):
        return cast("Transport", import_module(settings.VERIFIER_TRANSPORT))
    return HttpTransport(service.location)


@dataclass(frozen=True, slots=True)
class HttpTransport:
    location: str

    def submit(self, token: str, wavs: Sequence[bytes], *, now: datetime) -> str:
        files = [("audio", ("take.wav", wav, "audio/wav")) for wav in wavs]
        form = httpx.Request("POST", self.location, files=files)
        headers = _bearer(token) | {"Content-Type": form.headers.get("Content-Type", "text/plain")}
        return _json(self._post("recordings", headers, form.read(), timeout_s=TIMEOUT_WITH_AUDIO_S))

    def collect(self, token: str, *, now: datetime) -> str:
        return _signed(self._post("verdicts", _bearer(token)))

    def erase(self, token: str, *, now: datetime) -> str:
        return _signed(self._post("erasures", _bearer(token)))

    def evidence(self, token: str, *, now: datetime) -> str:
        limits = {"max_bytes": MAX_EVIDENCE_BYTES, "timeout_s": TIMEOUT_WITH_AUDIO_S}
        return _json(self._post("evidence", _bearer(token), b"", **limits))

    def release(self, token: str, *, now: datetime) -> None:
        _done(self._post("releases", _bearer(token)))

    def install_manifest(self, token: str, *, now: datetime) -> None:
        _done(self._post("manifests", {"Content-Type": "application/jwt"}, token.encode()))

    def challenge(self, token: str, *, now: datetime) -> str:
        return _signed(self._post("challenges", _bearer(token)))

    def score(self, token: str, *, now: datetime) -> str:
        return _signed(self._post("scores", _bearer(token)))

    def _post(
        self,
        endpoint: str,
        headers: dict[str, str],
        content: bytes = b"",
        *,
        max_bytes: int = MAX_ANSWER_BYTES,
        timeout_s: int = TIMEOUT_S,
    ) -> str:
        try:
            require_remote(self.location)
            answer = http.post(
                self.location + endpoint,
                content=content,
                headers=headers,
                allow_private=settings.SERVICES_ALLOW_PRIVATE,
                max_bytes=max_bytes,
                timeout_s=timeout_s,
            )
        except (http.OutboundError, BadLocationError) as error:
            raise ServiceUnreachableError(str(error)) from error
        text = answer.content.decode(errors="replace").strip()
        if answer.status != 200:
            raise _refusal(answer.status, text)
        return text


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _refusal(status: int, text: str) -> SaysoError:
    """Only the protocol's own refusals are the verifier's word. The rest may be a proxy's."""
    match _parsed(text):
        case {"error": str(code), "message": str(message)} if (
            code in _ERRORS and _ERRORS[code].status == status
        ):
            return _ERRORS[code]("".join(filter(str.isprintable, message[:200])))
    return ServiceUnreachableError(f"The voice verifier's address answered with status {status}.")


def _signed(text: str) -> str:
    if not _COMPACT_JWS.fullmatch(text):
        raise _not_a_verifier()
    return text


def _json(text: str) -> str:
    if not isinstance(_parsed(text), dict):
        raise _not_a_verifier()
    return text


def _done(text: str) -> None:
    match _parsed(text):
        case {"status": "done"}:
            return
    raise _not_a_verifier()


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _not_a_verifier() -> ServiceUnreachableError:
    return ServiceUnreachableError("Something other than a voice verifier answers at its address.")

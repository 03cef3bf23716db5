"""What the document pages' scripts do in a browser, with a key that is kept in memory."""

import base64
import hashlib
import html
import json
import re
from typing import Any

import httpx
from django.conf import settings
from django.urls import reverse
from joserfc import jws
from joserfc.jwk import ECKey

from sayso.tour.visitor import LostError, Visitor

_ES256 = jws.JWSRegistry().get_alg("ES256")


class Signer:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.signing, self.decryption = (ECKey.generate_key("P-256") for _ in range(2))
        self.key_id = ""

    def new_key(self) -> dict[str, Any]:
        claim = self._keyring()["claim"]
        return {
            "signing_jwk": self.signing.as_dict(private=False),
            "decryption_jwk": self.decryption.as_dict(private=False),
            "proof": jws.serialize_compact({"alg": "ES256"}, claim, self.signing),
        }

    def make_key(self) -> None:
        registered = self.send(reverse("documents:register_key"), self.new_key())
        self.key_id = registered.raise_for_status().json()["id"]

    def upload(self, name: str, content: bytes) -> None:
        self.visitor.open(reverse("documents:upload"))
        self.visitor.press("Upload", files={"document": (name, content)})

    def consent(self, *, by_voice: bool = True, utc_offset_minutes: int = 0) -> httpx.Response:
        """Agree on the page that shows the document, and go where that leads."""
        if not self.key_id:
            self.make_key()
        given = {
            "agreed_to": self._find(r'id="agree" value="([^"]*)"'),
            "key": self.key_id,
            "by_voice": by_voice,
            "utc_offset_minutes": utc_offset_minutes,
        }
        return self._follow(self.send(self._find(r'id="consent" data-url="([^"]*)"'), given))

    def prepare(self) -> httpx.Response:
        return self.send(self._find(r'data-prepare-url="([^"]*)"'), {})

    def submit(self, prepared: httpx.Response) -> httpx.Response:
        to_sign = base64.b64decode(prepared.raise_for_status().json()["to_sign"])
        signed = {
            "signed_sha256": hashlib.sha256(to_sign).hexdigest(),
            "signature": base64.b64encode(_ES256.sign(to_sign, self.signing)).decode(),
        }
        return self.send(self._find(r'data-submit-url="([^"]*)"'), signed)

    def sign(self) -> None:
        self._follow(self.submit(self.prepare()).raise_for_status())

    def send(self, url: str, content: dict[str, Any]) -> httpx.Response:
        return self.visitor.http.post(url, json=content, headers=self.csrf_header)

    @property
    def csrf_header(self) -> dict[str, str]:
        return {"X-CSRFToken": self.visitor.http.cookies[settings.CSRF_COOKIE_NAME]}

    def _follow(self, response: httpx.Response) -> httpx.Response:
        if response.is_success and response.json()["next"].startswith("/"):
            self.visitor.open(response.json()["next"])
        return response

    def _keyring(self) -> dict[str, Any]:
        return dict(json.loads(self._find(r'id="keyring"[^>]*>(.*?)</script>')))

    def _find(self, pattern: str) -> str:
        if found := re.search(pattern, self.visitor.response.text):
            return html.unescape(found[1])
        raise LostError(f"This is not the page that was expected: {self.visitor.text}")

"""A small OpenID Connect client. Like any other, it knows only Sayso's public endpoints."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import httpx
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from common.errors import SaysoError


class SignInFailedError(SaysoError):
    code = "demo_sign_in_failed"


@dataclass(frozen=True, slots=True)
class Attempt:
    state: str = field(default_factory=lambda: secrets.token_hex(16))
    nonce: str = field(default_factory=lambda: secrets.token_hex(16))
    code_verifier: str = field(default_factory=lambda: secrets.token_urlsafe(48))


@dataclass(frozen=True, slots=True)
class Client:
    http: httpx.Client
    issuer: str
    client_id: str
    redirect_uri: str
    secret: str | None = None

    def discover(self) -> Any:
        return self.http.get(f"{self.issuer}/.well-known/openid-configuration").json()

    def authorization_url(self, attempt: Attempt, **more: str) -> str:
        digest = hashlib.sha256(attempt.code_verifier.encode()).digest()
        parameters = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect_uri,
            "scope": "openid profile email",
            "state": attempt.state,
            "nonce": attempt.nonce,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            **more,
        }
        return f"{self.discover()['authorization_endpoint']}?{urlencode(parameters)}"

    def redeem(self, attempt: Attempt, code: str) -> dict[str, Any]:
        """Return the claims of the ID token, once its signature and claims are checked."""
        provider = self.discover()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": self.redirect_uri,
            "code_verifier": attempt.code_verifier,
            "client_id": self.client_id,
            **({"client_secret": self.secret} if self.secret else {}),
        }
        answer = self.http.post(provider["token_endpoint"], data=form).json()
        if "error" in answer:
            raise SignInFailedError(f"The code was refused: {answer['error']}.")
        keys = KeySet.import_key_set(self.http.get(provider["jwks_uri"]).json())
        expected = jwt.JWTClaimsRegistry(
            iss={"essential": True, "value": self.issuer},
            aud={"essential": True, "value": self.client_id},
            nonce={"essential": True, "value": attempt.nonce},
            exp={"essential": True},
            sub={"essential": True},
        )
        try:
            claims = jwt.decode(answer["id_token"], keys, algorithms=["RS256"]).claims
            expected.validate(claims)
        except JoseError as error:
            raise SignInFailedError(f"The ID token is not valid: {error}") from None
        return claims

"""Our rows and requests, in the shapes that Authlib asks for."""

import hmac
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from authlib.oauth2.rfc6749 import ClientMixin, OAuth2Request
from authlib.oauth2.rfc6749.requests import OAuth2Payload
from authlib.oidc.core import AuthorizationCodeMixin, AuthorizationSessionMixin
from django.conf import settings
from django.http import HttpRequest, QueryDict

from idp.accounts.models import Person
from idp.accounts.sessions import SignIn
from idp.applications.models import Application
from idp.hashing import sha256_hex
from idp.oidc.claims import SCOPES
from idp.oidc.models import Authorization


@dataclass(frozen=True)
class Client(ClientMixin):
    application: Application

    def get_client_id(self) -> str:
        return self.application.client_id

    def get_default_redirect_uri(self) -> None:
        return None

    def get_allowed_scope(self, scope: str | None) -> str | None:
        """Ignore unknown scopes, as OpenID Connect asks. None refuses the request."""
        allowed = [name for name in SCOPES if name in (scope or "").split()]
        return " ".join(allowed) if "openid" in allowed else None

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        return redirect_uri in self.application.redirect_uris

    def check_client_secret(self, client_secret: str) -> bool:
        return hmac.compare_digest(sha256_hex(client_secret), self.application.secret_sha256)

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return (method == "none") == self.application.is_public

    def check_response_type(self, response_type: str) -> bool:
        return response_type == "code"

    def check_grant_type(self, grant_type: str) -> bool:
        return grant_type == "authorization_code"


@dataclass(frozen=True)
class Code(AuthorizationCodeMixin):
    row: Authorization

    code_challenge_method = "S256"

    @property
    def code_challenge(self) -> str:
        return self.row.code_challenge

    def get_redirect_uri(self) -> str:
        return self.row.redirect_uri

    def get_scope(self) -> str:
        return self.row.scope

    def get_nonce(self) -> str:
        return self.row.nonce

    def get_auth_time(self) -> int:
        return int(self.row.auth_time.timestamp())

    def get_acr(self) -> str:
        return self.row.acr

    def get_amr(self) -> list[str]:
        return list(self.row.amr)


class Session(AuthorizationSessionMixin):
    def __init__(self, sign_in: SignIn | None, requested_at: datetime) -> None:
        super().__init__()
        self.sign_in, self.requested_at = sign_in, requested_at

    def get_user(self) -> Person | None:
        return self.sign_in.person if self.sign_in else None

    def get_request_time(self, request: OAuth2Request[Any, Any]) -> float:
        return self.requested_at.timestamp()

    def get_interaction_time(
        self, request: OAuth2Request[Any, Any], interaction: str
    ) -> float | None:
        auth_time = self.sign_in.auth_time if self.sign_in and interaction == "login" else None
        return auth_time.timestamp() if auth_time else None


class _Payload(OAuth2Payload):
    def __init__(self, parameters: QueryDict) -> None:
        self._parameters = parameters

    @property
    def data(self) -> dict[str, Any]:
        # RFC 6749, section 3.1: a parameter without a value counts as left out.
        return {name: value for name, value in self._parameters.dict().items() if value}

    @property
    def datalist(self) -> dict[str, list[str]]:
        return dict(self._parameters.lists())


class Request(OAuth2Request[Client, Person]):
    """Its parameters may be a stored login's, and its address never comes from the Host header."""

    def __init__(self, request: HttpRequest, parameters: QueryDict) -> None:
        uri = settings.PUBLIC_URL + request.path
        super().__init__(str(request.method), uri, headers=request.headers)
        self.payload = _Payload(parameters)

    @property
    def form(self) -> dict[str, str]:
        return dict(self.payload.data)

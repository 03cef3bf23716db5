"""The authorization code grant, with PKCE and ID tokens."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from authlib.integrations.django_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import AuthorizationCodeGrant, InvalidGrantError, OAuth2Request
from authlib.oauth2.rfc7636 import CodeChallenge
from authlib.oauth2.rfc9207 import IssuerParameter
from authlib.oidc.core import OpenIDCode, UserInfo
from django.conf import settings
from django.utils import timezone
from joserfc.jwk import RSAKey

from idp.accounts.models import Person
from idp.applications.models import Application
from idp.hashing import sha256_hex
from idp.login.policy import Granted
from idp.oidc.adapters import Client, Code
from idp.oidc.claims import subject, user_claims
from idp.oidc.keys import key_in_use, key_set
from idp.oidc.models import AccessToken, Authorization
from idp.purging import delete_in_batches

CODE_LIFETIME = timedelta(minutes=1)
ID_TOKEN_LIFETIME = timedelta(minutes=10)
ACCESS_TOKEN_LIFETIME = timedelta(hours=1)
AUTH_METHODS = ["client_secret_basic", "client_secret_post", "none"]

AnyRequest = OAuth2Request[Client, Person]


class CodeGrant(AuthorizationCodeGrant[Client, Person, Code]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS

    granted: Granted  # Set by the view, once the login policy is met.

    def save_authorization_code(self, code: str, request: AnyRequest) -> None:
        parameters = request.payload.data
        Authorization.objects.create(
            code_sha256=sha256_hex(code),
            application=request.client.application,
            person=request.user,
            redirect_uri=parameters["redirect_uri"],
            scope=request.scope or "",
            nonce=parameters.get("nonce", ""),
            code_challenge=parameters.get("code_challenge", ""),
            acr=self.granted.level.acr,
            amr=self.granted.methods,
            auth_time=self.granted.auth_time,
            created_at=timezone.now(),
        )

    def query_authorization_code(self, code: str, client: Client) -> Code | None:
        row = (
            Authorization.objects.filter(
                code_sha256=sha256_hex(code),
                application=client.application,
                redeemed=False,
                created_at__gt=timezone.now() - CODE_LIFETIME,
            )
            .select_related("person")
            .first()
        )
        return Code(row) if row else None

    def delete_authorization_code(self, authorization_code: Code) -> None:
        unredeemed = Authorization.objects.filter(pk=authorization_code.row.pk, redeemed=False)
        if not unredeemed.update(redeemed=True):
            raise InvalidGrantError("The code has been used.")

    def revoke_authorization_code_tokens(self, code: str, client: Client) -> None:
        replayed = Authorization.objects.filter(code_sha256=sha256_hex(code), redeemed=True)
        replayed.filter(application=client.application).update(revoked=True)

    def authenticate_user(self, authorization_code: Code) -> Person | None:
        person = authorization_code.row.person
        return person if person.is_active else None


class Pkce(CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]

    def is_code_challenge_required(self, request: AnyRequest) -> bool:
        application: Application = request.client.application
        return application.is_public or application.requires_pkce


class IdTokens(OpenIDCode[Client, Person, Code]):
    DEFAULT_EXPIRES_IN = int(ID_TOKEN_LIFETIME.total_seconds())

    def __init__(self) -> None:
        super().__init__(require_nonce=False)

    def exists_nonce(self, nonce: str, request: AnyRequest) -> bool:
        return False  # The nonce is the client's to check.

    def get_client_claims(self, client: Client) -> dict[str, Any]:
        return {"iss": settings.PUBLIC_URL}

    def generate_user_info(
        self, user: Person, scope: str, claims: dict[str, Any] | None
    ) -> UserInfo:
        # Authlib passes `sub` on to `get_client_sub` as it is, and only that one knows the client.
        return UserInfo({**user_claims(user, scope), "sub": user})

    def get_client_sub(self, client: Client, sub: Any) -> str:
        return subject(sub, client.application)


class Issuer(IssuerParameter):
    def get_issuer(self) -> str:
        return str(settings.PUBLIC_URL)


class Server(AuthorizationServer[Client, Person]):
    defer_anonymous_errors = False  # Only an administrator can register where errors are sent.

    def __init__(self) -> None:
        super().__init__(Client, AccessToken, resolve_jwks=key_set)
        self.register_token_generator("default", _bearer_token)
        self.register_grant(CodeGrant, [Pkce(), IdTokens()])
        self.register_extension(Issuer())

    def resolve_signing_key(self, alg: str) -> RSAKey:
        return key_in_use(timezone.now())

    def create_oauth2_request(self, request: Any) -> Any:
        return request

    def query_client(self, client_id: str) -> Client | None:
        application = Application.objects.filter(client_id=client_id).first()
        return Client(application) if application else None

    def save_token(self, token: dict[str, Any], request: AnyRequest) -> None:
        AccessToken.objects.create(
            token_sha256=sha256_hex(token["access_token"]),
            authorization=request.authorization_code.row,
            expires_at=timezone.now() + ACCESS_TOKEN_LIFETIME,
        )


def _bearer_token(*, scope: str, request: AnyRequest, **_: Any) -> dict[str, Any]:
    return {
        "token_type": "Bearer",
        "access_token": secrets.token_urlsafe(32),
        "expires_in": int(ACCESS_TOKEN_LIFETIME.total_seconds()),
        "scope": scope,
    }


def authorization_behind(access_token: str, *, now: datetime) -> Authorization | None:
    token = (
        AccessToken.objects.filter(
            pk=sha256_hex(access_token),
            expires_at__gt=now,
            authorization__revoked=False,
            authorization__person__is_active=True,
        )
        .select_related("authorization__person", "authorization__application")
        .first()
    )
    return token.authorization if token else None


def forget_expired_authorizations(now: datetime) -> None:
    spent_by = now - CODE_LIFETIME - ACCESS_TOKEN_LIFETIME
    delete_in_batches(Authorization.objects.filter(created_at__lt=spent_by))


server = Server()

"""Where Sayso departs from allauth's defaults."""

import base64
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest

from common import encryption
from idp.accounts.guards import require_fresh_sign_in
from idp.accounts.models import Person
from idp.accounts.sessions import Factor

# These would wait in the session while the person is at an application, and show up much later.
_UNWANTED_MESSAGES = ("logged_in.txt", "email_confirmation_sent.txt", "email_confirmed.txt")


class PasswordHasher(Argon2PasswordHasher):
    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        # allauth would settle for any factor, so a password could remove a passkey.
        require_fresh_sign_in(self.request)
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any
    ) -> None:
        at_sign_up = message_template.endswith("webauthn_added.txt") and request.user.is_anonymous
        if not (at_sign_up or message_template.endswith(_UNWANTED_MESSAGES)):
            super().add_message(request, level, message_template, *args, **kw)


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return base64.b64encode(encryption.encrypt(text.encode(), context="factor")).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(base64.b64decode(encrypted_text), context="factor").decode()

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        """Keep the last way in."""
        passkeys = Authenticator.objects.filter(user=authenticator.user, type=Factor.PASSKEY)
        others = passkeys.exclude(pk=authenticator.pk)
        return bool(authenticator.user.has_usable_password() or others.exists())

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {"id": settings.PUBLIC_HOST, "name": "Sayso"}

    def generate_authenticator_name(self, user: Person, type: str) -> str:  # noqa: A002
        return f"Passkey {Authenticator.objects.filter(user=user, type=type).count() + 1}"

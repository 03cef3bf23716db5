"""Proofs that allauth does not record: creating a factor shows that the person holds it."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.account.internal.flows.login import record_authentication
from allauth.account.signals import user_signed_up
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_reset
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from idp.accounts.browsers import note_visit
from idp.accounts.models import BrowserSession, Person
from idp.accounts.sessions import Factor, session_id_of, start_session


@receiver(user_logged_in)
def name_the_session(request: HttpRequest, user: Person, **_: Any) -> None:
    forget_the_browser(request)  # It may have been signed in already.
    start_session(request)
    note_visit(request, user, session_id_of(request), now=timezone.now())


@receiver(user_logged_out)
def forget_the_browser(request: HttpRequest, **_: Any) -> None:
    BrowserSession.objects.filter(pk=session_id_of(request)).update(ended=True)


@receiver(user_signed_up)
def record_new_password(request: HttpRequest, user: Person, **_: Any) -> None:
    if user.has_usable_password():
        record_authentication(request, user, "password")


@receiver(authenticator_added)
def record_new_authenticator(
    request: HttpRequest, user: Person, authenticator: Authenticator, **_: Any
) -> None:
    if authenticator.type != Factor.RECOVERY_CODE:
        record_authentication(request, user, "mfa", id=authenticator.pk, type=authenticator.type)


@receiver(authenticator_reset)
def carry_proof_to_new_codes(
    request: HttpRequest, user: Person, authenticator: Authenticator, **_: Any
) -> None:
    """Someone who got in by a recovery code would otherwise be shut out of the new ones."""
    records = get_authentication_records(request, user)
    if any(record.get("type") == Factor.RECOVERY_CODE for record in records):
        record_authentication(request, user, "mfa", id=authenticator.pk, type=authenticator.type)

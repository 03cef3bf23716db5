"""What the account itself holds about a person: their details, factors, browsers and logins."""

from collections.abc import Iterator
from datetime import datetime

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session

from idp.accounts.models import BrowserSession, IdentityCheck, Person, RoleGrant
from idp.accounts.sessions import Factor
from idp.controls.hooks import File, Holding, register
from idp.oidc.models import AccessToken, Authorization
from idp.voice.models import PasskeyApproval


def _export(person: Person, _now: datetime) -> Iterator[File]:
    account = {
        "id": person.pk,
        "name": person.name,
        "email": person.email,
        "joined_at": person.joined_at,
        "last_sign_in_at": person.last_login,
        "addresses": list(EmailAddress.objects.filter(user=person).values("email", "verified")),
        "roles": list(person.roles.values_list("role", flat=True)),
        "identity_check": IdentityCheck.objects.filter(person=person).values("name", "at").first(),
        "has_password": person.has_usable_password(),
        "factors": [_factor(each) for each in Authenticator.objects.filter(user=person)],
        "browsers": list(
            person.browsers.values("browser", "ip_address", "started_at", "seen_at", "ended")
        ),
    }
    yield "account.json", account
    logins = Authorization.objects.filter(person=person).order_by("created_at")
    told = logins.values_list("application__name", "created_at", "scope", "acr", "amr")
    names = ("application", "at", "scope", "acr", "amr")
    yield "recent-logins.json", [dict(zip(names, row, strict=True)) for row in told]


def _factor(factor: Authenticator) -> dict[str, object]:
    is_passkey = factor.type == Factor.PASSKEY
    return {
        "kind": "passkey" if is_passkey else factor.type,
        "name": factor.wrap().name if is_passkey else None,
        "added_at": factor.created_at,
        "last_used_at": factor.last_used_at,
        "approved_early": PasskeyApproval.objects.filter(passkey=factor).exists(),
    }


def _lock_out(person: Person) -> None:
    Authorization.objects.filter(person=person).delete()  # Unspent codes, and every token.
    person.browsers.update(ended=True)


def _erase(person: Person, _now: datetime) -> None:
    Authorization.objects.filter(person=person).delete()
    Authenticator.objects.filter(user=person).delete()
    EmailAddress.objects.filter(user=person).delete()
    IdentityCheck.objects.filter(person=person).delete()
    Session.objects.filter(pk__in=person.browsers.values("session_key")).delete()
    person.browsers.all().delete()


register(
    Holding(
        models=(
            Person,
            RoleGrant,
            IdentityCheck,
            BrowserSession,
            EmailAddress,
            EmailConfirmation,
            Authenticator,
            PasskeyApproval,
            Authorization,
            AccessToken,
        ),
        export=_export,
        erase=_erase,
        lock_out=_lock_out,
    )
)

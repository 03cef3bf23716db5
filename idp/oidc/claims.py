"""What an application may learn about a person."""

from typing import Any

from allauth.account.models import EmailAddress

from idp.accounts.models import Person
from idp.applications.models import Application

SCOPES = ("openid", "profile", "email")


def subject(person: Person, application: Application) -> str:
    """Each application is its own sector, so no two can match up their users by subject."""
    return person.alias(f"oidc:{application.client_id}")


def user_claims(person: Person, scope: str) -> dict[str, Any]:
    scopes = scope.split()
    claims: dict[str, Any] = {}
    if "profile" in scopes and person.name:
        claims["name"] = person.name
    if "email" in scopes:
        proven = EmailAddress.objects.filter(user=person, email=person.email, verified=True)
        claims |= {"email": person.email, "email_verified": proven.exists()}
    return claims

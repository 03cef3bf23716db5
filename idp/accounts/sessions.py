"""What one browser session has proved, and when."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Self

from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from idp.accounts.models import Person

_SESSION_ID = "sayso_session_id"


class Factor(StrEnum):
    """The values other than `password` are allauth's authenticator types."""

    PASSWORD = "password"  # noqa: S105
    PASSKEY = "webauthn"
    TOTP = "totp"
    RECOVERY_CODE = "recovery_codes"


@dataclass(frozen=True, slots=True)
class Proof:
    factor: Factor
    at: datetime
    authenticator_id: int | None = None


@dataclass(frozen=True, slots=True)
class SignIn:
    person: Person
    session_id: str
    proofs: tuple[Proof, ...]
    authenticators: Mapping[int, Factor]  # What the account has, beside any password.

    def since(self, cutoff: datetime) -> Self:
        return replace(self, proofs=tuple(proof for proof in self.proofs if proof.at >= cutoff))

    def proved(self, *any_of: Factor) -> bool:
        return any(proof.factor in any_of for proof in self.proofs)

    @property
    def factors(self) -> set[Factor]:
        return set(self.authenticators.values())

    @property
    def passkey_ids(self) -> frozenset[int]:
        return frozenset(pk for pk, kind in self.authenticators.items() if kind == Factor.PASSKEY)

    @property
    def auth_time(self) -> datetime | None:
        first_factors = (Factor.PASSWORD, Factor.PASSKEY)
        return max((p.at for p in self.proofs if p.factor in first_factors), default=None)

    @property
    def strongest_factor(self) -> Factor:
        held = (factor for factor in (Factor.PASSKEY, Factor.TOTP) if factor in self.factors)
        return next(held, Factor.PASSWORD)

    @property
    def missing_factor(self) -> Factor | None:
        """The next factor to ask for, until these proofs amount to a whole sign-in."""
        if self.proved(Factor.PASSKEY):
            return None
        if not self.proved(Factor.PASSWORD):
            return Factor.PASSKEY if Factor.PASSKEY in self.factors else Factor.PASSWORD
        if not self.factors or self.proved(Factor.TOTP, Factor.RECOVERY_CODE):
            return None
        return self.strongest_factor


def start_session(request: HttpRequest) -> None:
    """Name the session. Its cookie is a secret and changes, so rows refer to this id instead."""
    request.session[_SESSION_ID] = secrets.token_hex(16)


def session_id_of(request: HttpRequest) -> str:
    return str(request.session.get(_SESSION_ID, ""))


def current_sign_in(request: HttpRequest) -> SignIn | None:
    person = request.user
    if not isinstance(person, Person):
        return None
    rows = Authenticator.objects.filter(user=person).values_list("pk", "type")
    held = {pk: Factor(kind) for pk, kind in rows}
    proofs = []
    for record in get_authentication_records(request, person):
        at = datetime.fromtimestamp(record["at"], UTC)
        if record["method"] == "password":
            proofs.append(Proof(Factor.PASSWORD, at))
        # A removed authenticator no longer vouches for the sessions that it opened.
        elif record["method"] == "mfa" and record["id"] in held:
            proofs.append(Proof(held[record["id"]], at, record["id"]))
    # The cookie's own life starts again at each write, so the limit is kept here.
    oldest = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    return SignIn(person, request.session[_SESSION_ID], tuple(proofs), held).since(oldest)

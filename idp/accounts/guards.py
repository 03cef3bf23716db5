"""What views demand of a session, and asking the person for what it lacks."""

from datetime import datetime, timedelta
from typing import NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone

from bca.staff import Role, Staff
from idp.accounts.roles import staff_id
from idp.accounts.sessions import Factor, SignIn, current_sign_in

FRESH_FOR = timedelta(minutes=10)

_PAGES = {
    Factor.PASSWORD: "account_reauthenticate",
    Factor.PASSKEY: "mfa_reauthenticate_webauthn",
    Factor.TOTP: "mfa_reauthenticate",
}


def is_fresh(sign_in: SignIn, *, now: datetime) -> bool:
    # A recovery code stands in for a lost factor, or nobody could ever remove one.
    return sign_in.since(now - FRESH_FOR).proved(sign_in.strongest_factor, Factor.RECOVERY_CODE)


def ask_for(factor: Factor, *, then: str, only: bool = False) -> HttpResponseRedirect:
    """Send the person to prove a factor. With `only`, the page offers no weaker one."""
    query = {"next": then, **({"only": "1"} if only else {})}
    return HttpResponseRedirect(reverse(_PAGES[factor], query=query))


def require_sign_in(request: HttpRequest) -> SignIn:
    """Return a whole sign-in. A session stops being one when the account's factors change."""
    sign_in = current_sign_in(request)
    if sign_in is None:
        raise PermissionDenied("You have been signed out. Sign in again.")
    if sign_in.missing_factor:
        _leave_to_ask_for(sign_in.missing_factor, request, only=False)
    return sign_in


def require_fresh_sign_in(request: HttpRequest) -> None:
    sign_in = require_sign_in(request)
    if not is_fresh(sign_in, now=timezone.now()):
        _leave_to_ask_for(sign_in.strongest_factor, request, only=True)


def require_staff(request: HttpRequest, roles: tuple[Role, ...], *, fresh: bool) -> Staff:
    person = require_sign_in(request).person
    if not person.roles.filter(role__in=roles).exists():
        raise PermissionDenied(f"This page is for an {' or '.join(roles)}.")
    if fresh:
        require_fresh_sign_in(request)
    return Staff(staff_id(person))


def _leave_to_ask_for(factor: Factor, request: HttpRequest, *, only: bool) -> NoReturn:
    if "text/html" not in request.headers.get("Accept", "text/html"):
        raise PermissionDenied("Confirm that it is you first.")
    here = request.get_full_path()
    # A form cannot be sent again by a redirect, so go back to the page that held it.
    back = here if request.method == "GET" else request.headers.get("Referer", here)
    raise ImmediateHttpResponse(ask_for(factor, then=back, only=only))

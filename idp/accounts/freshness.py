"""Asking a signed-in person to prove a factor again."""

from datetime import datetime, timedelta

from allauth.core.exceptions import ImmediateHttpResponse
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone

from idp.accounts.sessions import Factor, SignIn, require_sign_in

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


def require_fresh_sign_in(request: HttpRequest) -> None:
    """Leave the view to ask for the account's strongest factor, unless it was just proved."""
    sign_in = require_sign_in(request)
    if not is_fresh(sign_in, now=timezone.now()):
        here = request.get_full_path()
        # A form cannot be sent again by a redirect, so go back to the page that held it.
        back = here if request.method == "GET" else request.headers.get("Referer", here)
        raise ImmediateHttpResponse(ask_for(sign_in.strongest_factor, then=back, only=True))

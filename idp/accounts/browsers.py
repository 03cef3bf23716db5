"""The browsers in which a person is signed in."""

import re
from datetime import datetime, timedelta

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from idp.accounts.models import BrowserSession, Person
from idp.hashing import sha256_hex
from idp.purging import delete_in_batches

_NOTED_EVERY = timedelta(minutes=5)
# The first match wins, as each browser also names those that it descends from.
_BROWSERS = {
    "Edg(e|A|iOS)?/": "Edge",
    "OPR/": "Opera",
    "Firefox/|FxiOS/": "Firefox",
    "Chrome/|CriOS/": "Chrome",
    "Safari/": "Safari",
}
_SYSTEMS = {
    "Android": "Android",
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Windows": "Windows",
    "Macintosh": "macOS",
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}


def describe(user_agent: str) -> str:
    browser, system = (
        next((name for pattern, name in known.items() if re.search(pattern, user_agent)), "")
        for known in (_BROWSERS, _SYSTEMS)
    )
    return (browser or "An unknown browser") + (system and f" on {system}")


def note_visit(request: HttpRequest, person: Person, session_id: str, *, now: datetime) -> bool:
    """Keep the session's row up to date, and return False if the person has ended it."""
    row = BrowserSession.objects.filter(pk=session_id).first()
    if row and row.ended:
        return False
    password, key = _password_mark(person), request.session.session_key or ""
    is_same = row and (row.password_mark, row.session_key) == (password, key)
    if not row or not is_same or now - row.seen_at > _NOTED_EVERY:
        seen = {
            "browser": describe(request.headers.get("User-Agent", "")),
            "ip_address": get_adapter().get_client_ip(request),
            "session_key": key,
            "password_mark": password,
            "seen_at": now,
        }
        BrowserSession.objects.update_or_create(
            pk=session_id,
            defaults=seen,
            create_defaults={**seen, "person": person, "started_at": now},
        )
    return True


def signed_in_browsers(person: Person, *, now: datetime) -> QuerySet[BrowserSession]:
    oldest = now - timedelta(seconds=settings.SESSION_COOKIE_AGE) - _NOTED_EVERY
    live = person.browsers.filter(ended=False, password_mark=_password_mark(person))
    return live.filter(seen_at__gt=oldest).order_by("-seen_at")


def kept_for() -> timedelta:
    """Longer than any cookie, or an ended session would come back."""
    return 2 * timedelta(seconds=settings.SESSION_COOKIE_AGE)


def forget_old_browsers(now: datetime) -> None:
    delete_in_batches(BrowserSession.objects.filter(seen_at__lt=now - kept_for()))


def _password_mark(person: Person) -> str:
    return sha256_hex(person.password)[:16]

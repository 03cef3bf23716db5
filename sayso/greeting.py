"""What the terminal shows once the server is up."""

from collections.abc import Mapping

from django.conf import settings
from django.urls import reverse

from idp.accounts.roles import new_setup_token
from sayso.mail.mailbox import mailbox_token


def greeting(more_paths: Mapping[str, str] | None = None) -> str:
    paths = {}
    if settings.IS_LOCAL:
        paths["Try voice sign-in"] = reverse("demo")
    if token := new_setup_token():
        paths["First administrator (works once)"] = reverse(
            "console:first_administrator", args=[token]
        )
    if settings.USES_MAILBOX:
        paths["Mail that Sayso sends"] = reverse("mailbox", args=[mailbox_token()])
    paths.update(more_paths or {})
    width = max(map(len, paths), default=0)
    links = (f"  {label:<{width}}  {settings.PUBLIC_URL}{path}\n" for label, path in paths.items())
    return f"\nSayso is running at {settings.PUBLIC_URL}\n\n{''.join(links)}\nCtrl-C stops it."

"""On localhost with no mail server, mail is kept for a page behind a secret link."""

import email
import email.message
import email.policy
import logging
import time
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.http import require_GET

KEPT = 100

logger = logging.getLogger(__name__)


def _newest_first() -> list[Path]:
    return sorted((settings.HOME_FOLDER / "mail").glob("*.eml"), reverse=True)


class MailboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = settings.HOME_FOLDER / "mail"
        folder.mkdir(exist_ok=True)
        for message in email_messages:
            staged = folder / f"{time.time_ns()}.part"
            staged.write_bytes(message.message().as_bytes())
            staged.rename(staged.with_suffix(".eml"))
            logger.info("Mail for %s: %s", ", ".join(message.to), message.subject)
        for old in _newest_first()[KEPT:]:
            old.unlink()
        return len(email_messages)


def read_mailbox() -> list[email.message.EmailMessage]:
    return [
        email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        for path in _newest_first()
    ]


def text_of(mail: email.message.EmailMessage) -> str:
    body = mail.get_body()
    return str(body.get_content()) if body else ""


def mailbox_token() -> str:
    return salted_hmac("mailbox", "", algorithm="sha256").hexdigest()[:32]


@require_GET
def page(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, mailbox_token()):
        raise Http404
    mails = [
        {
            "to": mail["To"],
            "subject": mail["Subject"],
            "at": mail["Date"].datetime,
            "text": text_of(mail),
            "files": [part.get_filename() for part in mail.iter_attachments()],
        }
        for mail in read_mailbox()
    ]
    return render(request, "sayso/mailbox.html", {"mails": mails})

"""Mail leaves through the outbox, so it commits with its cause and no page waits for SMTP."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from common import outbox

_JOB = "send_mail"


class OutboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            files = [(name, b64encode(data).decode()) for name, data, _ in message.attachments]
            fields = {"subject": message.subject, "body": message.body, "to": message.to}
            outbox.enqueue(_JOB, {**fields, "files": files})
        return len(email_messages)


@outbox.handles(_JOB)
def _deliver(payload: dict[str, Any]) -> None:
    files = payload.pop("files")
    message = EmailMessage(**payload, connection=get_connection(settings.EMAIL_DELIVERY_BACKEND))
    for name, data in files:
        message.attach(name, b64decode(data))
    message.send()

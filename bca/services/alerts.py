"""Telling officers what they did not cause. The BCA knows no people, so its host mails them."""

from django.urls import reverse

from bca.services import signals
from bca.services.models import Service


def alert_officers(service: Service, *, subject: str, text: str) -> None:
    """Only `text` may hold the provider's words, as the subject becomes a header."""
    path = reverse("services:service", args=[service.id])
    signals.officers_alerted.send(Service, subject=subject, text=text, path=path)

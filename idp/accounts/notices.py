from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from idp.accounts.models import Person


def notify(person: Person, subject: str, template: str, **context: object) -> None:
    """E-mail a person. The mail joins the current transaction, by way of the outbox."""
    if person.deleted_at:
        return
    context = {"person": person, "public_url": settings.PUBLIC_URL, **context}
    send_mail(subject, render_to_string(f"idp/email/{template}.txt", context), None, [person.email])

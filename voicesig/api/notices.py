from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from idp.accounts.models import Person


def notify(person: Person, subject: str, template: str, **context: object) -> None:
    """E-mail a key's or webhook's owner. The mail joins the current transaction."""
    context = {"person": person, "public_url": settings.PUBLIC_URL, **context}
    body = render_to_string(f"voicesig/api/{template}.txt", context)
    send_mail(subject, body, None, [person.email])

"""Registering and changing applications."""

import secrets
from collections.abc import Collection
from datetime import datetime

from django.db import transaction

from bca.services.models import Service
from idp.accounts.models import Person
from idp.accounts.roles import log_staff_action
from idp.applications.models import Application
from idp.hashing import sha256_hex


@transaction.atomic
def save_application(
    application: Application,
    *,
    new_secret: bool,
    verifiers: Collection[str] | None = None,
    by: Person | None,
    now: datetime,
) -> str | None:
    """Store an application. Return its new secret, which cannot be read again."""
    action = "application.changed" if application.pk else "application.registered"
    secret = secrets.token_urlsafe(32) if new_secret else None
    if secret:
        application.secret_sha256 = sha256_hex(secret)
    application.save()
    if verifiers is not None:
        application.verifiers.set([Service.objects.get(pk=each) for each in verifiers])
    accepted = " ".join(application.verifiers.order_by("id").values_list("id", flat=True))
    log_staff_action(by, action, application=application.client_id, verifiers=accepted, now=now)
    return secret

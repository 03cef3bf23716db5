"""Telling officers, once a month, of keys that only the operator can renew."""

import hashlib
import logging
from datetime import datetime

from django.core.cache import cache
from django.db import transaction
from django.urls import reverse

from bca.authority.inventory import warnings
from bca.services.signals import officers_alerted
from common.outbox import chore

_EVERY_S = 30 * 24 * 3600

logger = logging.getLogger(__name__)


@chore
def remind_of_keys(now: datetime) -> None:
    for text in warnings(now):
        told = f"key-reminder:{hashlib.sha256(text.encode()).hexdigest()}"
        if cache.get(told):
            continue
        logger.warning("%s", text)
        with transaction.atomic():
            cache.set(told, True, _EVERY_S)
            subject = "The authority's keys need attention"
            officers_alerted.send(None, subject=subject, text=text, path=reverse("bca:keys"))

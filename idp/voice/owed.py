"""Verdicts that could not be had when their use ended.

Such a use is aborted for good and its attempt refunded. Once the verifier is back, asking it
closes the ticket, removes what the use left there, and counts a miss after all.
"""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from bca.protocol.errors import ServiceUnreachableError, VerdictPendingError
from bca.protocol.messages import Category, Finding, Verdict
from common.errors import SaysoError
from idp.voice import attempts
from idp.voice.backchannel import fetch_verdict
from idp.voice.leftovers import remove_leftovers
from idp.voice.models import VoiceUse
from voicecore.results import Reason

GIVE_UP_AFTER = timedelta(days=30)  # A verifier remembers a ticket for this long.

logger = logging.getLogger(__name__)


def collectable(uses: QuerySet[VoiceUse]) -> QuerySet[VoiceUse]:
    return uses.filter(verdict_owed=True, manifest__service__unreachable_since=None)


def collect_owed(uses: QuerySet[VoiceUse], *, now: datetime) -> None:
    for use_id in collectable(uses).values_list("pk", flat=True):
        # Read again, so that a verifier that has just failed is not waited for twice.
        if use := collectable(uses).filter(pk=use_id).first():
            _collect(use, now=now)


def forget_old_debts(now: datetime) -> None:
    old = VoiceUse.objects.filter(verdict_owed=True, requested_at__lt=now - GIVE_UP_AFTER)
    old.update(verdict_owed=False)


def _collect(use: VoiceUse, *, now: datetime) -> None:
    try:
        verdict: Verdict | None = fetch_verdict(use, now=now).verdict
    except (VerdictPendingError, ServiceUnreachableError):
        return
    except SaysoError as error:
        logger.warning("No valid verdict for %s: %s", use, error)
        verdict = None
    with transaction.atomic():
        history = attempts.lock_history(use.person)
        owed = VoiceUse.objects.filter(pk=use.pk, verdict_owed=True)
        if not owed.update(verdict_owed=False, adapted=verdict is not None and verdict.adapted):
            return
        if verdict is None or verdict.finding == Finding.ACCEPT:
            remove_leftovers(use, now=now)
        # A scorer that died with the verifier is the outage's doing, not the person's.
        elif use.category != Category.ENROL and verdict.reason != Reason.UNEXPECTED:
            attempts.count_late(history, use, verdict.finding, now=now)

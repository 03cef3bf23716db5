"""The job that enforces the retention policy. Each run takes one small batch of each kind."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, ProtectedError, Q, QuerySet

from bca.log.records import records_about
from bca.protocol.messages import Category
from idp.consent.models import Consent
from idp.controls.limits import HISTORY
from idp.controls.models import HoldChange
from idp.controls.pseudonyms import erase_bodies, records_of_uses
from idp.voice.erasure import erase_voice
from idp.voice.models import Enrolment, VoiceUse

BATCH = 200

_REASON = "retention"


def enforce_retention(now: datetime) -> None:
    _erase_unused_voices(now)
    cutoff = now - HISTORY
    _forget_old_holds(cutoff, now=now)
    # A use whose consent has left the log would look as if it never had one, so uses go first.
    if _forget_old_uses(cutoff, now=now) < BATCH:
        _forget_old_consents(cutoff, now=now)


def forget_uses(uses: Iterable[VoiceUse]) -> None:
    """Delete them. Of one that is part of a signature, keep what verifying that needs."""
    for use in uses:
        try:
            use.delete()
        except ProtectedError:
            VoiceUse.objects.filter(pk=use.pk).update(consent=None, asked_by="", voiceprint="")


def _erase_unused_voices(now: datetime) -> None:
    unused = Enrolment.objects.filter(keep_until__lte=now)
    for enrolment_id in list(unused.values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            if enrolment := unused.filter(pk=enrolment_id).first():
                erase_voice(enrolment.person, service_id=enrolment.service_id, now=now)


def listed(uses: QuerySet[VoiceUse]) -> QuerySet[VoiceUse]:
    """Leave out what `forget_uses` kept for a signature."""
    return uses.exclude(category=Category.SEAL, consent=None)


@transaction.atomic
def _forget_old_uses(cutoff: datetime, *, now: datetime) -> int:
    old = listed(VoiceUse.objects.filter(requested_at__lt=cutoff)).exclude(outcome="")
    batch = list(old.order_by("requested_at")[:BATCH])
    bodies = records_of_uses(use.id for use in batch)
    erase_bodies([record.pk for record in bodies], reason=_REASON, now=now)
    forget_uses(batch)
    return len(batch)


@transaction.atomic
def _forget_old_consents(cutoff: datetime, *, now: datetime) -> None:
    ended = Consent.objects.filter(Q(withdrawn_at__lt=cutoff) | Q(expires_at__lt=cutoff))
    unused = ended.exclude(Exists(VoiceUse.objects.filter(consent=OuterRef("pk"))))
    ids = list(unused.values_list("pk", flat=True)[:BATCH])
    erase_bodies([record.pk for record in records_about(map(str, ids))], reason=_REASON, now=now)
    Consent.objects.filter(pk__in=ids).delete()


@transaction.atomic
def _forget_old_holds(cutoff: datetime, *, now: datetime) -> None:
    batch = list(HoldChange.objects.filter(at__lt=cutoff)[:BATCH])
    erase_bodies([pk for change in batch for pk in change.record_ids], reason=_REASON, now=now)
    HoldChange.objects.filter(pk__in=[change.pk for change in batch]).delete()

"""Replacing the dispute key, and letting go of former ones once nothing depends on them."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from bca.protocol.evidence import key_id
from bca.protocol.messages import Category
from common.errors import SaysoError
from idp.voice.models import VoiceUse
from sayso.rotation.records import record
from voicesig.evidence.dispute import replace_dispute_key
from voicesig.evidence.models import DisputeKey
from voicesig.evidence.rekeying import carry_over, former_dispute_keys

NAME = "dispute"


class StillNeededError(SaysoError):
    code = "key_still_needed"


@transaction.atomic
def rotate(path: Path, *, now: datetime) -> None:
    record("rotate", NAME, key_id(replace_dispute_key(path, now=now).jwk), now=now)


def forget_former_keys(private_keys: Mapping[str, bytes], *, now: datetime) -> int:
    if not (former := former_dispute_keys()):
        return 0
    if _seals_under_way().exists():
        raise StillNeededError("Someone is recording under the former key. Try again shortly.")
    if stranded := list(carry_over(private_keys, drop_former=True)).count(False):
        raise StillNeededError(
            f"Recordings that only a former dispute key opens: {stranded}. "
            "Give that key with --dispute-key FILE."
        )
    with transaction.atomic():
        for key in former:
            record("forget", NAME, key_id(key.jwk), now=now)
            key.delete()
    return len(former)


def _seals_under_way() -> QuerySet[VoiceUse]:
    rotated_at = DisputeKey.objects.latest().created_at
    return VoiceUse.objects.filter(category=Category.SEAL, outcome="", requested_at__lte=rotated_at)

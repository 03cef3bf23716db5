"""Limits on guessing. An attempt counts as a failure from the start, until it proves otherwise."""

from datetime import datetime, timedelta

from bca.protocol.messages import Category
from common.errors import SaysoError
from idp.accounts.models import Person
from idp.voice.models import VoiceHistory, VoiceUse

FREE_FAILURES = 5
# A telephone-band impostor gets "cannot tell", at a threshold set for half the false matches.
FREE_UNCLEAR = 2 * FREE_FAILURES
FIRST_DELAY = timedelta(minutes=1)
LONGEST_DELAY = timedelta(days=1)
# Unspent tickets are refunded, so without this one could draw prompts until a recording fits.
TICKETS_PER_HOUR = 60


class TooManyAttemptsError(SaysoError):
    code = "too_many_attempts"
    status = 429


def lock_history(person: Person) -> VoiceHistory:
    """Take the lock under which all of one person's voice state changes."""
    return VoiceHistory.objects.select_for_update().get_or_create(person=person)[0]


def blocked_until(history: VoiceHistory | None, *, now: datetime) -> datetime | None:
    if history is None or history.last_miss_at is None:
        return None
    excess = max(history.failures - FREE_FAILURES, history.unclear - FREE_UNCLEAR)
    if excess < 0:
        return None
    until: datetime = history.last_miss_at + min(FIRST_DELAY * 2 ** min(excess, 20), LONGEST_DELAY)
    return until if until > now else None


def limit_tickets(person: Person, *, now: datetime) -> None:
    recent = person.voice_uses.filter(requested_at__gt=now - timedelta(hours=1))
    if recent.count() >= TICKETS_PER_HOUR:
        raise TooManyAttemptsError("You have started too many recordings. Try again in an hour.")


def count_attempt(history: VoiceHistory, *, now: datetime) -> None:
    if blocked_until(history, now=now):
        raise TooManyAttemptsError("There have been too many tries. Wait, then try again.")
    history.failures += 1
    history.save()


def settle_attempt(
    history: VoiceHistory, finding: str | None, outcome: str, *, now: datetime
) -> None:
    """Correct the count. `finding` is the verifier's, and None when it gave no valid one."""
    if outcome == VoiceUse.Outcome.ACCEPT:
        history.failures = history.unclear = 0
        history.save()
    else:
        refund_attempt(history)
        _count_miss(history, finding or VoiceUse.Outcome.REJECT, now=now)


def refund_attempt(history: VoiceHistory) -> None:
    history.failures -= 1
    history.save()


def count_late(history: VoiceHistory, use: VoiceUse, finding: str, *, now: datetime) -> None:
    """Count a refunded attempt that turns out to have been a miss, unless an accept followed."""
    later = use.person.voice_uses.filter(requested_at__gt=use.requested_at)
    checks = later.filter(category__in=[Category.VERIFY, Category.SEAL])
    if not checks.filter(outcome=VoiceUse.Outcome.ACCEPT).exists():
        _count_miss(history, finding, now=now)


def _count_miss(history: VoiceHistory, finding: str, *, now: datetime) -> None:
    if finding == VoiceUse.Outcome.REJECT:
        history.failures += 1
    elif finding == VoiceUse.Outcome.CANNOT_TELL:
        history.unclear += 1
    else:
        return
    history.last_miss_at = now
    history.save()

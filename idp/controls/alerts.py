"""Telling a person by e-mail that their voice was used."""

from datetime import datetime, timedelta

from django.db import transaction

from bca.protocol.messages import Category
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.controls.models import Alerts, Controls, controls_of, lock_controls
from idp.controls.wording import asker, what_happened
from idp.voice.models import VoiceUse

DIGEST_EVERY = timedelta(days=1)
MOST_IN_A_DIGEST = 50

_DIGESTS_AT_ONCE = 200

Outcome = VoiceUse.Outcome


def tell_of(use: VoiceUse) -> None:
    """Call it in the transaction that concludes a use for which a recording may have arrived."""
    accepted = use.outcome == Outcome.ACCEPT
    has_its_own_mail = use.category == Category.ERASE or (
        accepted and use.category == Category.ENROL
    )
    if has_its_own_mail:
        return
    alerts = controls_of(use.person).alerts
    if alerts == Alerts.DIGEST:
        controls = lock_controls(use.person)
        controls.digest_from = min(controls.digest_from or use.requested_at, use.requested_at)
        controls.save()
    elif alerts == Alerts.EACH or not accepted:
        subject = "Your voice was used" if accepted else "A voice check did not pass"
        notify(use.person, subject, "voice_used", **_line(use))


@transaction.atomic
def choose_alerts(person: Person, alerts: Alerts) -> None:
    controls = lock_controls(person)
    if controls.alerts != alerts:
        controls.alerts = alerts
        controls.save()
        # Or a thief could turn them down unseen.
        notify(person, "Your alerts have been changed", "alerts_changed", choice=alerts.label)


def send_due_digests(now: datetime) -> None:
    due = Controls.objects.filter(digest_from__lte=now - DIGEST_EVERY)
    for controls in due.select_related("person")[:_DIGESTS_AT_ONCE]:
        with transaction.atomic():
            if since := lock_controls(controls.person).digest_from:
                Controls.objects.filter(pk=controls.pk).update(digest_from=None)
                _send_digest(controls.person, since)


def _send_digest(person: Person, since: datetime) -> None:
    uses = person.voice_uses.filter(requested_at__gte=since).exclude(category=Category.ERASE)
    listed = uses.select_related("requester").order_by("requested_at")[:MOST_IN_A_DIGEST]
    lines = [_line(use) for use in listed]
    more = uses.count() - len(lines)
    notify(person, "Your daily digest of voice uses", "digest", lines=lines, more=more, since=since)


def _line(use: VoiceUse) -> dict[str, object]:
    # On one line, so that a name cannot pass for a part of the mail.
    return {"use": use, "asker": " ".join(asker(use).split()), "what": what_happened(use)}

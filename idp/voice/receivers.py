"""What the IdP does when a verifier stops, or the BCA has news for its officers."""

from datetime import datetime
from typing import Any

from django.dispatch import receiver

from bca.services.signals import officers_alerted, service_stopped
from bca.staff import Role
from common.outbox import chore
from idp.accounts.notices import notify
from idp.accounts.roles import holders
from idp.voice.sweeps import start_sweep, sweep_verifiers

chore(sweep_verifiers)


@receiver(service_stopped)
def _close_its_tickets(service_id: str, now: datetime, **_: Any) -> None:
    """So that it scores no more audio."""
    start_sweep(service_id, now=now)


@receiver(officers_alerted)
def _mail_officers(subject: str, text: str, path: str, **_: Any) -> None:
    for officer in holders(Role.OFFICER):
        notify(officer, subject, "verifier_news", text=text, path=path)

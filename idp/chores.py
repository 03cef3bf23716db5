from datetime import datetime

from django.contrib.sessions.models import Session

from common.outbox import chore
from idp.login.pending import forget_expired_logins
from idp.oidc.server import forget_expired_authorizations
from idp.purging import delete_in_batches
from idp.voice.consumer import ensure_certified
from idp.voice.erasure import erase_unused_voices
from idp.voice.steps import forget_expired_steps
from idp.voice.verdicts import close_expired_tickets

chore(ensure_certified)
chore(close_expired_tickets)
chore(erase_unused_voices)
chore(forget_expired_steps)
chore(forget_expired_logins)
chore(forget_expired_authorizations)


@chore
def forget_expired_sessions(now: datetime) -> None:
    delete_in_batches(Session.objects.filter(expire_date__lt=now))

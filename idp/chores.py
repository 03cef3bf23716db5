from datetime import datetime

from django.contrib.sessions.models import Session

from common.outbox import chore
from idp.accounts.browsers import forget_old_browsers
from idp.controls.alerts import send_due_digests
from idp.controls.deletion import finish_deletions
from idp.controls.freezing import end_due_freezes
from idp.controls.retention import enforce_retention
from idp.login.pending import forget_expired_logins
from idp.oidc.server import forget_expired_authorizations
from idp.purging import delete_in_batches
from idp.voice.consumer import ensure_certified
from idp.voice.steps import forget_expired_steps

chore(ensure_certified)
chore(enforce_retention)
chore(finish_deletions)
chore(end_due_freezes)
chore(send_due_digests)
chore(forget_old_browsers)
chore(forget_expired_steps)
chore(forget_expired_logins)
chore(forget_expired_authorizations)


@chore
def forget_expired_sessions(now: datetime) -> None:
    delete_in_batches(Session.objects.filter(expire_date__lt=now))

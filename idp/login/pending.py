"""Finding, finishing and forgetting the logins that wait for a person."""

from datetime import datetime, timedelta
from uuid import UUID

from common.errors import SaysoError
from idp.login.models import LoginRequest
from idp.purging import delete_in_batches
from idp.voice.models import VoiceStep

LIFETIME = timedelta(minutes=30)


class LoginGoneError(SaysoError):
    code = "login_gone"
    status = 404

    def __init__(self) -> None:
        super().__init__("This sign-in has finished or expired. Go back to the application.")


def pending_login(login_id: UUID, *, now: datetime) -> LoginRequest:
    logins = LoginRequest.objects.filter(pk=login_id, created_at__gt=now - LIFETIME)
    if login := logins.select_related("application").first():
        return login
    raise LoginGoneError


def finish(login: LoginRequest, *, now: datetime) -> None:
    """Let one caller answer a stored login, so that one voice check yields one answer."""
    if not login._state.adding and not LoginRequest.objects.filter(pk=login.pk).delete()[0]:
        raise LoginGoneError
    if login.voice_step_id:
        VoiceStep.objects.filter(pk=login.voice_step_id).update(expires_at=now)


def forget_expired_logins(now: datetime) -> None:
    delete_in_batches(LoginRequest.objects.filter(created_at__lt=now - LIFETIME))

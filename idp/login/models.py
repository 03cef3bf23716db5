import uuid

from django.db import models
from django.urls import reverse

from idp.applications.models import Application
from idp.voice.models import VoiceStep


class LoginRequest(models.Model):
    """A row of its own, rather than session state, so that tabs cannot disturb each other."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    application = models.ForeignKey(Application, on_delete=models.CASCADE, related_name="+")
    parameters = models.JSONField()  # The protocol's own, as they arrived.
    created_at = models.DateTimeField(db_index=True)
    # What the application asked for.
    levels = models.JSONField(default=list)
    max_age_s = models.PositiveIntegerField(null=True)
    needs_confirmation = models.BooleanField(default=False)
    # What the person has chosen since.
    declined_levels = models.JSONField(default=list)
    by_passkey = models.BooleanField(default=False)
    voice_step = models.OneToOneField(
        VoiceStep, null=True, on_delete=models.SET_NULL, related_name="+"
    )

    def __str__(self) -> str:
        return f"login {self.id}"

    def get_absolute_url(self) -> str:
        return reverse("oidc:resume", args=[self.id])

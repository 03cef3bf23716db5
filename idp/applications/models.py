import secrets

from django.db import models

from bca.services.models import Service
from idp.levels import Level


def new_client_id() -> str:
    return secrets.token_hex(12)


class Application(models.Model):
    client_id = models.CharField(max_length=100, unique=True, default=new_client_id)
    name = models.CharField(max_length=100)
    redirect_uris = models.JSONField(default=list)
    secret_sha256 = models.CharField(max_length=64, blank=True)  # Blank for a public client.
    requires_pkce = models.BooleanField(default=True)
    minimum_level = models.CharField(max_length=20, choices=Level, default=Level.PASSWORD)
    voice_only = models.BooleanField(default=False)  # No passkey route around a voice step.
    # Whose voice checks it accepts. With none, the embedded verifier's.
    verifiers = models.ManyToManyField(Service, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def is_public(self) -> bool:
        return not self.secret_sha256

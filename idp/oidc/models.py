from django.db import models

from common.encryption import EncryptedBytesField
from idp.accounts.models import Person
from idp.applications.models import Application


class SigningKey(models.Model):
    kid = models.CharField(max_length=64, primary_key=True)
    private_key = EncryptedBytesField(context="token key")
    created_at = models.DateTimeField()
    signs_from = models.DateTimeField(null=True)  # Null for the first key, which had no wait.

    def __str__(self) -> str:
        return self.kid


class Authorization(models.Model):
    """A code and what it stands for. It outlives its redemption, so that a replay is noticed."""

    code_sha256 = models.CharField(max_length=64, unique=True)
    application = models.ForeignKey(Application, on_delete=models.CASCADE, related_name="+")
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")
    redirect_uri = models.TextField()
    scope = models.TextField()
    nonce = models.TextField(blank=True)
    code_challenge = models.CharField(max_length=128, blank=True)
    acr = models.CharField(max_length=50)
    amr = models.JSONField()
    auth_time = models.DateTimeField()
    created_at = models.DateTimeField(db_index=True)
    redeemed = models.BooleanField(default=False)
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"authorization {self.pk}"


class AccessToken(models.Model):
    token_sha256 = models.CharField(max_length=64, primary_key=True)
    authorization = models.ForeignKey(Authorization, on_delete=models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"access token of {self.authorization_id}"

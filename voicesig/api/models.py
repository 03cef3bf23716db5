import uuid

from django.db import models

from common.encryption import EncryptedBytesField
from idp.accounts.models import Person


class Scope(models.TextChoices):
    READ = "requests:read", "See requests, their terms, signers and events"
    WRITE = "requests:write", "Create, send, change and void requests"
    DOWNLOAD = "documents:read", "Download documents, audit certificates and bundles"


class ApiKey(models.Model):
    """A credential with which a program acts as a sender. Deleted when it is revoked."""

    owner = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=60)
    scopes = models.JSONField()
    token_sha256 = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # By which its owner can tell it from the others.
    created_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Usage(models.Model):
    """How much of one rate limit a person's keys have used, in the minute that is running."""

    owner = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")
    limit = models.CharField(max_length=20)
    resets_at = models.DateTimeField()
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "limit"], name="usage_once")]

    def __str__(self) -> str:
        return f"{self.count} {self.limit}"


class FirstAnswer(models.Model):
    """What a call with an idempotency key was told. It commits with that call's effect."""

    owner = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    call_sha256 = models.CharField(max_length=64)
    body = EncryptedBytesField(context="api answer")  # JSON. It holds signing addresses.
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="first_answer_once")]

    def __str__(self) -> str:
        return self.key


class Webhook(models.Model):
    """An address that is told of every event on the requests that its owner sends."""

    owner = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="webhooks")
    url = models.URLField(max_length=500)
    secret = EncryptedBytesField(context="webhook secret")
    created_at = models.DateTimeField()
    is_on = models.BooleanField(default=True)
    owner_was_warned = models.BooleanField(default=False)  # Since its last success.

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """One message to one webhook, over all its tries."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    webhook = models.ForeignKey(Webhook, on_delete=models.CASCADE, related_name="deliveries")
    type = models.CharField(max_length=50)
    body = models.TextField()  # Every try sends these same bytes.
    created_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField(null=True, db_index=True)  # None once delivered or given up.
    tries = models.PositiveIntegerField(default=0)
    delivered_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=400, blank=True)  # Of the last try, in words.

    def __str__(self) -> str:
        return self.message_id

    @property
    def message_id(self) -> str:
        return f"msg_{self.id.hex}"

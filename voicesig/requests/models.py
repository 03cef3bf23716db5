import uuid

from django.db import models
from django.urls import reverse
from pydantic import BaseModel, ConfigDict

from common.encryption import EncryptedBytesField
from idp.accounts.models import Person
from voicecore.statements import Term
from voicesig.documents.geometry import Box, PageSize


class KeyTerm(BaseModel):
    model_config = ConfigDict(frozen=True)

    term: Term
    box: Box | None = None  # Where it was found. None if the sender typed it.
    read_aloud: bool = True


class SigningRequest(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open", "Out for signing"
        FINISHING = "finishing"  # Everyone has signed, so it can no longer expire or be declined.
        COMPLETED = "completed"
        DECLINED = "declined"
        VOIDED = "voided"
        EXPIRED = "expired"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sender = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="sent_requests")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    title = models.CharField(max_length=200)
    terms = models.JSONField(default=list)
    pages = models.JSONField(default=list)
    notices = models.JSONField(default=list)  # What had to be changed in the upload.

    message = models.TextField(blank=True)
    in_order = models.BooleanField(default=False)
    voice_required = models.BooleanField(default=True)
    expires_in_days = models.PositiveSmallIntegerField(default=30)
    remind_every_days = models.PositiveSmallIntegerField(default=3)  # Zero for never.
    return_url = models.CharField(max_length=2000, blank=True)

    created_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    closing_reason = models.TextField(blank=True)
    stalled_at = models.DateTimeField(null=True)  # When people were told that it is held up.

    original_sha256 = models.CharField(max_length=64, blank=True)
    original_length = models.PositiveIntegerField(default=0)
    revisions = models.PositiveIntegerField(default=0)  # Appended to the original so far.
    final_sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["sender", "-created_at"]),
            models.Index(fields=["status", "expires_at"]),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("documents:request", args=[self.id])

    @property
    def key_terms(self) -> list[KeyTerm]:
        return [KeyTerm.model_validate(each) for each in self.terms]

    @property
    def page_sizes(self) -> list[PageSize]:
        return [PageSize.model_validate(each) for each in self.pages]

    @property
    def signers(self) -> "models.QuerySet[Party]":
        return self.parties.filter(role=Party.Role.SIGNER)

    @property
    def sender_name(self) -> str:
        return self.sender.name or self.sender.email


class Party(models.Model):
    class Role(models.TextChoices):
        SIGNER = "signer", "Signs"
        COPY = "copy", "Gets a copy"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    request = models.ForeignKey(SigningRequest, on_delete=models.CASCADE, related_name="parties")
    position = models.PositiveSmallIntegerField()
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=150)
    email = models.EmailField(db_index=True)  # In lower case.
    # Set when the owner of the address first opens the request, and kept if they change it.
    person = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    box = models.JSONField(null=True)  # In a draft, None means the added signature page.
    statement = models.TextField(blank=True)  # Fixed at sending.

    invited_at = models.DateTimeField(null=True)
    mailed_at = models.DateTimeField(null=True)
    remind_at = models.DateTimeField(null=True, db_index=True)
    viewed_at = models.DateTimeField(null=True)
    signed_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["request", "email"], name="party_once")]

    def __str__(self) -> str:
        return f"{self.name} ({self.email})"

    @property
    def field(self) -> str:
        """The name of their signature field in the PDF."""
        return f"Sayso-{self.id.hex}"

    @property
    def signing_path(self) -> str:
        return reverse("documents:sign", args=[self.request_id])

    @property
    def is_awaited(self) -> bool:
        is_open = self.request.status == SigningRequest.Status.OPEN
        return is_open and self.role == self.Role.SIGNER and self.state in ("invited", "opened")

    @property
    def state(self) -> str:
        reached = {
            "declined": self.declined_at,
            "signed": self.signed_at,
            "opened": self.viewed_at,
            "invited": self.invited_at,
        }
        return next((state for state, at in reached.items() if at), "queued")


class Event(models.Model):
    class Kind(models.TextChoices):
        SENT = "sent"
        INVITED = "invited"
        REMINDED = "reminded"
        CORRECTED = "corrected", "Address corrected"
        OPENED = "opened"
        SIGNED = "signed"
        LAPSED = "lapsed", "Signature lapsed"
        DECLINED = "declined"
        VOIDED = "voided"
        EXPIRED = "expired"
        COMPLETED = "completed"

    request = models.ForeignKey(SigningRequest, on_delete=models.CASCADE, related_name="events")
    party = models.ForeignKey(Party, null=True, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    who = models.CharField(max_length=420, blank=True)  # As they were addressed at the time.
    detail = models.TextField(blank=True)
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} at {self.at}"


class StoredFile(models.Model):
    request = models.ForeignKey(SigningRequest, on_delete=models.CASCADE, related_name="files")
    name = models.CharField(max_length=60)
    content = EncryptedBytesField(context="document file")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["request", "name"], name="file_once")]

    def __str__(self) -> str:
        return self.name

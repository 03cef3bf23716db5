import uuid

from allauth.mfa.models import Authenticator
from django.db import models

from bca.authority.models import Certificate
from bca.protocol.messages import Category
from bca.services.models import IssuedManifest, Service
from common.encryption import EncryptedBytesField
from idp.accounts.models import Person
from idp.applications.models import Application
from idp.consent.models import Consent, Purpose


class ConsumerIdentity(models.Model):
    """The one row with this IdP's key for tickets, and the BCA's certificate for it."""

    consumer_id = models.CharField(max_length=100)
    private_key = EncryptedBytesField(context="consumer key")
    certificate = models.ForeignKey(Certificate, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.consumer_id


class VoiceHistory(models.Model):
    """What outlives erasure, so that erasing resets neither the attempts nor the waiting rule."""

    person = models.OneToOneField(Person, primary_key=True, on_delete=models.CASCADE)
    failures = models.PositiveIntegerField(default=0)  # In a row, the open attempt included.
    unclear = models.PositiveIntegerField(default=0)  # "Cannot tell" since the last accept.
    last_miss_at = models.DateTimeField(null=True)
    first_enrolled_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"voice history of {self.person_id}"


class Enrolment(models.Model):
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="enrolments")
    service = models.ForeignKey(Service, on_delete=models.PROTECT, related_name="+")
    model_id = models.CharField(max_length=200)
    voiceprint = models.CharField(max_length=100)  # Its name at the verifier.
    model_commitment = models.CharField(max_length=64, default="")  # Salted, by the verifier.
    login_copy = models.CharField(max_length=100, default="")  # Its name, once it may adapt.
    enrolled_at = models.DateTimeField()
    counts_from = models.DateTimeField()
    keep_until = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "service"], name="enrolled_once_per_service")
        ]

    def __str__(self) -> str:
        return f"enrolment {self.voiceprint}"

    def adaptations(self) -> "models.QuerySet[VoiceUse]":
        """The uses that have changed its present login copy."""
        uses = VoiceUse.objects.filter(person=self.person_id, adapted=True)
        return uses.filter(login_copy=self.login_copy) if self.login_copy else uses.none()


class PasskeyApproval(models.Model):
    """Ends a new passkey's wait early."""

    passkey = models.OneToOneField(Authenticator, on_delete=models.CASCADE, related_name="approval")

    def __str__(self) -> str:
        return f"approval of passkey {self.passkey_id}"


class VoiceStep(models.Model):
    """One request for a person's voice, by one requester, in one browser session."""

    class Goal(models.TextChoices):
        LOGIN = "login"
        ENROL = "enrol"
        APPROVE_PASSKEY = "approve_passkey"
        SIGN = "sign"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")
    session_id = models.CharField(max_length=32)
    goal = models.CharField(max_length=20, choices=Goal)
    requester = models.ForeignKey(Application, null=True, on_delete=models.CASCADE)
    # Only the person changes it once the step is open. None is the embedded verifier.
    service = models.ForeignKey(Service, null=True, on_delete=models.PROTECT, related_name="+")
    passkey = models.ForeignKey(Authenticator, null=True, on_delete=models.CASCADE)
    asked_by = models.CharField(max_length=400, blank=True)  # Whose document is to be signed.
    return_url = models.CharField(max_length=200)
    expires_at = models.DateTimeField(db_index=True)
    enrolled = models.BooleanField(default=False)
    accepted_use = models.ForeignKey(
        "VoiceUse", null=True, on_delete=models.CASCADE, related_name="+"
    )
    # An accept of a voice that counts, which lets a new one count at once and does nothing else.
    vouching_use = models.ForeignKey(
        "VoiceUse", null=True, on_delete=models.CASCADE, related_name="+"
    )
    prefers_to_wait = models.BooleanField(default=False)  # To being vouched for elsewhere.

    def __str__(self) -> str:
        return f"{self.goal} step {self.id}"

    @property
    def purpose(self) -> Purpose:
        if self.goal == self.Goal.SIGN:
            return Purpose.SIGN
        return Purpose.LOGIN if self.requester_id else Purpose.ACCOUNT

    @property
    def check_category(self) -> Category:
        return Category.SEAL if self.goal == self.Goal.SIGN else Category.VERIFY


class VoiceUse(models.Model):
    """One ticket's life, as the person sees it in their portal."""

    class Outcome(models.TextChoices):
        ACCEPT = "accept", "Accepted"
        REJECT = "reject", "Not accepted"
        CANNOT_TELL = "cannot_tell", "Could not tell"
        ABANDONED = "abandoned", "Not finished"
        ABORTED = "aborted", "Stopped"

    id = models.CharField(max_length=32, primary_key=True)  # The ticket's nonce.
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="voice_uses")
    step = models.ForeignKey(VoiceStep, null=True, on_delete=models.SET_NULL, related_name="uses")
    requester = models.ForeignKey(Application, null=True, on_delete=models.PROTECT)
    asked_by = models.CharField(max_length=400, blank=True)
    consent = models.ForeignKey(Consent, null=True, on_delete=models.RESTRICT)  # None to erase.
    manifest = models.ForeignKey(IssuedManifest, on_delete=models.PROTECT, related_name="+")
    category = models.CharField(max_length=20)
    voiceprint = models.CharField(max_length=100)
    login_copy = models.CharField(max_length=100, default="")  # That it may adapt, or erases.
    adapted = models.BooleanField(default=False)
    prompts = models.JSONField(default=list)
    ticket_sha256 = models.CharField(max_length=64, blank=True)
    requested_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)  # Blank while open.
    reason = models.CharField(max_length=100, blank=True)
    faulty_takes = models.JSONField(default=list)
    missed_phrases = models.JSONField(default=list)
    verdict_owed = models.BooleanField(default=False)  # It was aborted without the verifier.

    class Meta:
        indexes = [
            models.Index(fields=["person", "-requested_at"]),
            models.Index(fields=["requested_at"]),
            models.Index(
                fields=["requested_at"], condition=models.Q(verdict_owed=True), name="verdicts_owed"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["person"],
                condition=models.Q(outcome="") & ~models.Q(category=Category.ERASE.value),
                name="one_open_ticket",
            )
        ]

    def __str__(self) -> str:
        return f"{self.category} {self.id}"

    @property
    def pseudonym(self) -> str:
        return self.person.alias(self.manifest.service_id)

    @property
    def good_prompts(self) -> list[str]:
        """The sentences of a refused enrolment that need not be read again."""
        if not self.faulty_takes or self.category != Category.ENROL:
            return []
        return [prompt for n, prompt in enumerate(self.prompts) if n not in self.faulty_takes]

import secrets

from cryptography import x509
from django.db import models
from django.utils import timezone

from bca.protocol.evidence import SaltedModel
from common.encryption import EncryptedBytesField


def _optional_key() -> "models.BinaryField[bytes | None, bytes | None]":
    return EncryptedBytesField(context="verifier key", null=True)  # type: ignore[return-value, misc]


class Identity(models.Model):
    """The one row that says who this verifier is and whom it trusts."""

    service_id = models.CharField(max_length=100)
    private_key = EncryptedBytesField(context="verifier key")
    next_key = _optional_key()  # Awaits its manifest.
    # Signs only for a caller who asks, whose ticket is from before the new manifest.
    previous_key = _optional_key()
    name = models.CharField(max_length=200, default="Sayso verifier")
    provider = models.CharField(max_length=200, default="The operator of this Sayso instance")
    location = models.CharField(max_length=300, default="/verifier/")
    engine = models.CharField(max_length=20)
    trusted_root = models.TextField()
    manifest = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.service_id

    @property
    def newest_key(self) -> bytes:
        return self.next_key or self.private_key

    @property
    def roots(self) -> list[x509.Certificate]:
        return x509.load_pem_x509_certificates(self.trusted_root.encode())


def new_salt() -> bytes:
    return secrets.token_bytes(SaltedModel.SALT_BYTES)


class StoredVoiceprint(models.Model):
    consumer = models.CharField(max_length=100)
    pseudonym = models.CharField(max_length=100)
    name = models.CharField(max_length=100)  # Chosen by the consumer, in the enrolment ticket.
    voiceprint = EncryptedBytesField(context="voiceprint")
    salt = EncryptedBytesField(context="voiceprint salt", default=new_salt)
    enrolled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["consumer", "pseudonym", "name"], name="one_voiceprint")
        ]

    def __str__(self) -> str:
        return f"voiceprint {self.name}"

    @property
    def model(self) -> SaltedModel:
        return SaltedModel(voiceprint=self.voiceprint, salt=self.salt)


class LoginCopy(models.Model):
    """A voiceprint that follows its owner's voice. Only tickets that name it are scored on it."""

    enrolled = models.ForeignKey(StoredVoiceprint, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)  # Chosen by the consumer.
    voiceprint = EncryptedBytesField(context="login copy")
    revision = models.PositiveIntegerField(default=0)  # How often it has been adapted.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolled", "name"], name="one_login_copy")]

    def __str__(self) -> str:
        return f"login copy {self.name}"


class SpentTicket(models.Model):
    """A nonce that cannot be used again, and what came of it."""

    consumer = models.CharField(max_length=100)
    nonce = models.CharField(max_length=100)
    ticket_sha256 = models.CharField(max_length=64)
    audio_sha256 = models.JSONField(default=list)
    spent_at = models.DateTimeField(db_index=True)
    finding = models.CharField(max_length=20, blank=True)  # Blank while it is being scored.
    reason = models.CharField(max_length=100, blank=True)
    faulty_takes = models.JSONField(default=list)
    missed_phrases = models.JSONField(default=list)
    seal = models.TextField(blank=True)  # A `Sealed`, in JSON.
    model_commitment = models.CharField(max_length=64, blank=True)
    score = models.FloatField(null=True)  # Of an inspection ticket only.
    adapted = models.BooleanField(default=False)
    erased = models.CharField(max_length=64, blank=True, db_index=True)  # An `erasure_mark`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["consumer", "nonce"], name="spent_once")]

    def __str__(self) -> str:
        return f"ticket {self.nonce}"


class HeldEvidence(models.Model):
    """Encrypted to others, and kept only until the consumer releases it."""

    ticket = models.OneToOneField(SpentTicket, models.CASCADE, related_name="+")
    voiceprint = models.ForeignKey(StoredVoiceprint, models.CASCADE, related_name="+")
    jwes = models.TextField()

    def __str__(self) -> str:
        return f"evidence {self.pk}"

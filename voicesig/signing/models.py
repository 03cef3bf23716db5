from django.db import models

from common.encryption import EncryptedBytesField
from idp.voice.models import VoiceStep, VoiceUse
from voicesig.keys.models import SignerCertificate, SignerKey
from voicesig.requests.models import Party


class Signature(models.Model):
    """One signer's way to a signature. Until it has a value, it can be dropped and begun again."""

    party = models.OneToOneField(Party, on_delete=models.CASCADE, related_name="signature")
    key = models.ForeignKey(SignerKey, on_delete=models.PROTECT, related_name="+")
    certificate = models.ForeignKey(SignerCertificate, null=True, on_delete=models.PROTECT)
    by_voice = models.BooleanField()

    # Consent, on screen.
    session_id = models.CharField(max_length=32)
    consent = models.TextField()  # Exactly what the signer read.
    consented_at = models.DateTimeField()
    ip_address = models.CharField(max_length=45)
    day = models.DateField()  # Where the signer was. Midnight does not change it.

    # The spoken assent.
    step = models.OneToOneField(VoiceStep, null=True, on_delete=models.SET_NULL, related_name="+")
    statement = models.TextField(blank=True)
    use = models.ForeignKey(VoiceUse, null=True, on_delete=models.PROTECT, related_name="+")
    verdict = models.TextField(blank=True)
    evidence_sha256 = models.CharField(max_length=64, blank=True)
    recipients = models.JSONField(default=list)  # The one part of the evidence that can grow.
    unchecked_phrases = models.JSONField(default=list)
    enrolled_at = models.DateTimeField(null=True)
    sealed_at = models.DateTimeField(null=True)

    # The signature itself.
    prepared = EncryptedBytesField(context="prepared signature", default=b"")
    follows_revision = models.PositiveIntegerField(default=0)
    confirmed_with = models.CharField(max_length=20, blank=True)  # A `Factor`.
    value = models.BinaryField(null=True)
    timestamped_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"signature of {self.party_id}"

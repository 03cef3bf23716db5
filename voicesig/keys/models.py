import uuid

from allauth.mfa.models import Authenticator
from cryptography import x509
from django.db import models

from idp.accounts.models import Person


class SignerKey(models.Model):
    """The public halves of two keys that a browser made: one signs, and one opens recordings."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="signer_keys")
    protection = models.CharField(max_length=20)  # A `KeyProtection`.
    signing_jwk = models.JSONField()
    decryption_jwk = models.JSONField()
    kid = models.CharField(max_length=43)  # Names the decryption key in evidence.
    created_at = models.DateTimeField()
    retired_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"key {self.id}"


class WrappedKey(models.Model):
    """The private halves, encrypted by the browser under one passkey's PRF output."""

    key = models.ForeignKey(SignerKey, on_delete=models.CASCADE, related_name="wraps")
    passkey = models.ForeignKey(Authenticator, on_delete=models.CASCADE, related_name="wraps")
    wrapped = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "passkey"], name="wrapped_once")]

    def __str__(self) -> str:
        return f"key {self.key_id} under passkey {self.passkey_id}"


class SignerCertificate(models.Model):
    key = models.ForeignKey(SignerKey, on_delete=models.PROTECT, related_name="certificates")
    serial = models.CharField(max_length=40, unique=True)  # In hexadecimal, as the BCA has it.
    model_commitment = models.CharField(max_length=64, blank=True)  # Blank without voice.
    pem = models.TextField()  # With its issuers. The BCA keeps no copy, as it holds a name.
    issued_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"certificate of key {self.key_id}"

    @property
    def chain(self) -> list[x509.Certificate]:
        return x509.load_pem_x509_certificates(self.pem.encode())

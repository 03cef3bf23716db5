from datetime import datetime

from cryptography import x509
from django.db import models
from django.utils import timezone

from bca.pki import profiles
from common.encryption import EncryptedBytesField


class Certificate(models.Model):
    Role = profiles.Role

    serial = models.CharField(max_length=40, primary_key=True)  # Hexadecimal.
    role = models.CharField(max_length=20, choices={role.value: role.value for role in Role})
    issuer = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    pem = models.TextField()  # Empty for a signer, whose certificate holds a name.
    subject_id = models.CharField(max_length=200, default="")  # A signer's opaque id.
    sha256 = models.CharField(max_length=64, default="")  # Of a signer's certificate.
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, db_index=True)  # From when it does not count.
    revocation_reason = models.CharField(max_length=30, default="")
    cross = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        indexes = [
            models.Index(fields=["issued_at", "serial"]),
            models.Index(fields=["role", "issued_at", "serial"]),
            models.Index(fields=["subject_id"]),
            models.Index(fields=["sha256"]),
        ]

    def __str__(self) -> str:
        return f"{self.role} {self.serial}"

    @property
    def parsed(self) -> x509.Certificate:
        return x509.load_pem_x509_certificate(self.pem.encode())

    @property
    def chain(self) -> list[x509.Certificate]:
        """This certificate and its issuers, without the root, and then any cross-certificate."""
        if self.issuer is None:
            return []
        cross = self.cross
        bridge = [cross.parsed] if cross and cross.counts(timezone.now()) else []
        return [self.parsed, *self.issuer.chain, *bridge]

    def counts(self, now: datetime) -> bool:
        return self.revoked_at is None and now < self.expires_at


class AuthorityKey(models.Model):
    certificate = models.OneToOneField(Certificate, on_delete=models.PROTECT, related_name="key")
    private_key = EncryptedBytesField(context="authority key")

    def __str__(self) -> str:
        return f"key of {self.certificate_id}"


class RevocationList(models.Model):
    """An authority's newest list."""

    issuer = models.OneToOneField(Certificate, primary_key=True, on_delete=models.CASCADE)
    number = models.PositiveBigIntegerField()
    der = models.BinaryField()
    issued_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"list {self.number} of {self.issuer_id}"

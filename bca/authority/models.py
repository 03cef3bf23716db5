from cryptography import x509
from django.db import models

from common.encryption import EncryptedBytesField


class Certificate(models.Model):
    class Role(models.TextChoices):
        ROOT = "root"
        ISSUING = "issuing"
        MANIFEST_SIGNER = "manifest_signer"
        CONSUMER = "consumer"

    serial = models.CharField(max_length=40, primary_key=True)  # Hexadecimal.
    role = models.CharField(max_length=20, choices=Role)
    issuer = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    pem = models.TextField()
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.role} {self.serial}"

    @property
    def parsed(self) -> x509.Certificate:
        return x509.load_pem_x509_certificate(self.pem.encode())

    @property
    def chain(self) -> list[x509.Certificate]:
        """This certificate and its issuers, without the root."""
        return [self.parsed, *self.issuer.chain] if self.issuer else []


class AuthorityKey(models.Model):
    certificate = models.OneToOneField(Certificate, on_delete=models.PROTECT, related_name="key")
    private_key = EncryptedBytesField(context="authority key")

    def __str__(self) -> str:
        return f"key of {self.certificate_id}"

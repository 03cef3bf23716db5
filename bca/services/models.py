from django.db import models


class Service(models.Model):
    id = models.CharField(max_length=100, primary_key=True)
    name = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.name


class IssuedManifest(models.Model):
    id = models.CharField(max_length=100, primary_key=True)  # The manifest's `jti`.
    service = models.ForeignKey(Service, on_delete=models.PROTECT, related_name="manifests")
    token = models.TextField()  # The signed manifest: the only source of what it says.
    issued_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        get_latest_by = "issued_at"

    def __str__(self) -> str:
        return f"manifest {self.id}"

from django.db import models


class DisputeKey(models.Model):
    """The public half of the key that opens all evidence. The operator keeps the other."""

    jwk = models.JSONField()
    created_at = models.DateTimeField()

    class Meta:
        get_latest_by = "created_at"

    def __str__(self) -> str:
        return f"dispute key {self.pk}"

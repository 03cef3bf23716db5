from django.db import models

from common.encryption import EncryptedBytesField


class Job(models.Model):
    """Work that must happen after a transaction commits. Deleted once it is done."""

    kind = models.CharField(max_length=50)
    payload = EncryptedBytesField(context="job")  # JSON. Mail holds sign-in codes.
    due_at = models.DateTimeField(db_index=True)  # Moving it forward is the lease.
    tries = models.PositiveIntegerField(default=0)
    lane = models.CharField(max_length=120, default="")  # It waits only for jobs in the same one.

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

from django.db import models


class Record(models.Model):
    # The permanent header.
    type = models.CharField(max_length=40)
    time = models.DateTimeField()
    commitment = models.CharField(max_length=64)
    # The erasable part.
    salt = models.BinaryField()
    body = models.TextField()
    # The leaf's place in the tree. Given after the record commits, so no login waits for it.
    index = models.BigIntegerField(null=True, unique=True)

    def __str__(self) -> str:
        return f"{self.type} at {self.time}"


class LogHead(models.Model):
    """The one row that sequencers lock."""

    size = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.size} records"

from django.db import models


class Tally(models.Model):
    """How often something happened on a day, so that a chart need not read the log."""

    day = models.DateField()
    service = models.CharField(max_length=100)
    type = models.CharField(max_length=40)
    outcome = models.CharField(max_length=20)
    count = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "service", "type", "outcome"], name="one_tally")
        ]

    def __str__(self) -> str:
        return f"{self.count} of {self.type} on {self.day}"


class TallyHead(models.Model):
    """The one row that says how much of the log is in the tallies."""

    counted = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.counted} records counted"

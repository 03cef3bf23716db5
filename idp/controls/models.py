from django.db import models

from idp.accounts.models import Person


class Alerts(models.TextChoices):
    EACH = "each", "Every use"
    FAILURES = "failures", "Failed checks only"
    DIGEST = "digest", "A daily digest"


class Controls(models.Model):
    """A person's choices. Someone with no row has the defaults."""

    person = models.OneToOneField(Person, primary_key=True, on_delete=models.CASCADE)
    paused_at = models.DateTimeField(null=True)
    frozen_at = models.DateTimeField(null=True)
    doubted_from = models.DateTimeField(null=True)  # The earliest use reported in this freeze.
    thaws_at = models.DateTimeField(null=True, db_index=True)  # Once they have asked to unfreeze.
    # A cloned voice is accepted, so by default the person hears of accepts too.
    alerts = models.CharField(max_length=20, choices=Alerts, default=Alerts.EACH)
    digest_from = models.DateTimeField(null=True, db_index=True)  # The first use not yet told of.
    exported_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"controls of {self.person_id}"


class HoldChange(models.Model):
    class Kind(models.TextChoices):
        PAUSED = "paused"
        RESUMED = "resumed"
        FROZEN = "frozen"
        UNFROZEN = "unfrozen"

    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="hold_changes")
    kind = models.CharField(max_length=20, choices=Kind)
    use = models.CharField(max_length=32, blank=True)  # The one reported as not theirs.
    link = models.CharField(max_length=32, blank=True)  # The mailed link that this used up.
    record_ids = models.JSONField(default=list)  # In the log, one for each verifier.
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.kind} at {self.at}"


class Deletion(models.Model):
    """A deleted account that still waits for a verifier's answer."""

    person = models.OneToOneField(Person, primary_key=True, on_delete=models.CASCADE)

    def __str__(self) -> str:
        return f"deletion of {self.person_id}"


def controls_of(person: Person) -> Controls:
    return Controls.objects.filter(person=person).first() or Controls(person=person)


def lock_controls(person: Person) -> Controls:
    return Controls.objects.select_for_update().get_or_create(person=person)[0]

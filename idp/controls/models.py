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
    thaws_at = models.DateTimeField(null=True, db_index=True)  # Once they have asked to unfreeze.
    # A cloned voice is accepted, so by default the person hears of accepts too.
    alerts = models.CharField(max_length=20, choices=Alerts, default=Alerts.EACH)
    digest_from = models.DateTimeField(null=True, db_index=True)  # The first use not yet told of.

    def __str__(self) -> str:
        return f"controls of {self.person_id}"


def controls_of(person: Person) -> Controls:
    return Controls.objects.filter(person=person).first() or Controls(person=person)

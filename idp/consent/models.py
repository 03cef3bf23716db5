import uuid
from datetime import datetime

from django.db import models
from django.db.models.functions import Coalesce

from bca.services.models import Service
from idp.accounts.models import Person
from idp.applications.models import Application


class Purpose(models.TextChoices):
    # Sayso itself: keeping the voiceprint, and checking it when the person changes their account.
    ACCOUNT = "account", "Keep your voiceprint"
    LOGIN = "login", "Check your voice when you sign in"
    SIGN = "sign", "Record your voice when you sign a document"
    ADAPT = "adapt", "Adapt a login copy of your voiceprint"


# These let someone ask for the voice, for a period. The others last as long as what they keep.
ASKING = (Purpose.LOGIN, Purpose.SIGN)


class Consent(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="consents")
    requester = models.ForeignKey(Application, null=True, on_delete=models.PROTECT)  # Or Sayso.
    purpose = models.CharField(max_length=20, choices=Purpose)
    service = models.ForeignKey(Service, on_delete=models.PROTECT, related_name="+")
    terms = models.TextField()  # Exactly what the person read.
    given_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True, db_index=True)  # None: until it is withdrawn.
    withdrawn_at = models.DateTimeField(null=True, db_index=True)
    renewed = models.BooleanField(default=False)  # It expired, and a new one took its place.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "person",
                Coalesce("requester", 0, output_field=models.BigIntegerField()),
                "purpose",
                "service",
                condition=models.Q(withdrawn_at=None, renewed=False),
                name="one_standing_consent",
            )
        ]

    def __str__(self) -> str:
        return f"{self.purpose} consent {self.id}"

    def stands(self, now: datetime) -> bool:
        return not self.withdrawn_at and (self.expires_at is None or now < self.expires_at)

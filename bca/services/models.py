import secrets

from django.db import models

from bca.protocol.manifest import ServiceDescription


def new_id() -> str:
    return secrets.token_hex(16)


class Service(models.Model):
    id = models.CharField(max_length=100, primary_key=True)
    name = models.CharField(max_length=200)
    origin = models.CharField(max_length=300, default="")  # Empty for the embedded verifier.

    suspended_at = models.DateTimeField(null=True)
    suspension_reason = models.CharField(max_length=40, default="")
    changes = models.JSONField(default=list)  # The checks for which the monitor suspended it.
    unreachable_since = models.DateTimeField(null=True)
    outage = models.TextField(default="")  # What happened, for officers.
    visited_at = models.DateTimeField(null=True)  # By the monitor.

    def __str__(self) -> str:
        return self.name

    @property
    def is_embedded(self) -> bool:
        return not self.origin


class Described(models.Model):
    """Something about one exact description of a service, which need not be certified yet."""

    id = models.CharField(max_length=32, primary_key=True, default=new_id)
    service_id = models.CharField(max_length=100, db_index=True)
    description = models.TextField()  # JSON.

    class Meta:
        abstract = True

    @property
    def service(self) -> ServiceDescription:
        return ServiceDescription.model_validate_json(self.description)


class ServiceApplication(Described):
    class State(models.TextChoices):
        RECEIVED = "received"  # From anyone. Not yet in the log, and deleted if left so.
        OPEN = "open"  # An officer has taken it up.
        APPROVED = "approved"
        REFUSED = "refused"
        SUPERSEDED = "superseded"  # Another for the same service was approved.

    token = models.TextField()  # As the provider signed it. Empty for an officer's renewal.
    token_sha256 = models.CharField(max_length=64, default="", db_index=True)
    state = models.CharField(max_length=20, choices=State, default=State.RECEIVED, db_index=True)
    received_at = models.DateTimeField()
    decided_at = models.DateTimeField(null=True)
    refusal = models.TextField(default="")  # The officer's words to the provider. Never logged.

    def __str__(self) -> str:
        return f"application {self.id}"

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING


PENDING = (ServiceApplication.State.RECEIVED, ServiceApplication.State.OPEN)


class Inspection(Described):
    class Outcome(models.TextChoices):
        RUNNING = "running"
        PASSED = "passed"
        FAILED = "failed"
        UNFINISHED = "unfinished"  # It says nothing about the service.

    # Without one, it is of the service as certified.
    application = models.ForeignKey(
        ServiceApplication, null=True, on_delete=models.PROTECT, related_name="inspections"
    )
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.RUNNING)
    requested_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    report = models.TextField(default="")  # The JSON that was hashed.
    report_sha256 = models.CharField(max_length=64, default="", db_index=True)
    changes = models.JSONField(default=list)  # Checks that differ from the manifest's inspection.
    problem = models.TextField(default="")  # Why it is unfinished.
    corpus = models.TextField(default="")  # The folder to measure error rates on, if any.
    impostor_trials = models.PositiveIntegerField(default=0)  # The most that it may cost.
    progress = models.CharField(max_length=200, default="")  # Of a measurement, while it runs.

    class Meta:
        get_latest_by = "requested_at"

    def __str__(self) -> str:
        return f"inspection {self.id}"


class Approval(models.Model):
    """An officer approves what one report showed, so a new inspection needs new approvals."""

    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="approvals")
    officer = models.CharField(max_length=100)
    given_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["inspection", "officer"], name="one_approval_each")
        ]

    def __str__(self) -> str:
        return f"approval by {self.officer}"


class IssuedManifest(models.Model):
    id = models.CharField(max_length=100, primary_key=True)  # The manifest's `jti`.
    service = models.ForeignKey(Service, on_delete=models.PROTECT, related_name="manifests")
    token = models.TextField()  # The signed manifest: the only source of what it says.
    issued_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    # What the monitor compares the service with.
    inspection = models.ForeignKey(
        Inspection, null=True, on_delete=models.PROTECT, related_name="manifests"
    )
    is_delivered = models.BooleanField(default=True)
    warned_at = models.DateTimeField(null=True)  # When officers were last told of its expiry.

    class Meta:
        get_latest_by = "issued_at"

    def __str__(self) -> str:
        return f"manifest {self.id}"

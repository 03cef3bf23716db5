"""Certifying services as officers do."""

from datetime import timedelta

from django.utils import timezone

from bca.inspection import Check, Report
from bca.protocol.application import Application, Endorsement
from bca.protocol.messages import stamp
from bca.protocol.signing import Signer, new_private_key, public_jwk
from bca.services import applications, approvals, inspections, manifests
from bca.services.directory import default_service_id, listing_of
from bca.services.models import Inspection
from bca.staff import Staff
from common import outbox
from tests.support.instances import free_port

OFFICER = Staff("first-officer")


def certify(verifier):
    """Take a running verifier through application, inspection and approval. Return its id."""
    application = applications.receive(
        verifier.application().encode(), by=OFFICER, now=timezone.now()
    )
    inspection = carry_out(
        inspections.inspect_application(application.id, by=OFFICER, now=timezone.now())
    )
    assert inspection.outcome == "passed", inspection.problem or inspections.checks_of(inspection)
    service_id = approve(application).service_id
    outbox.run_due_jobs(service_id)
    return service_id


def carry_out(inspection):
    outbox.run_due_jobs(inspections.lane_for(inspection))
    inspection.refresh_from_db()
    return inspection


def approve(application, by=OFFICER):
    return approvals.approve(application.id, report_sha256=None, by=by, now=timezone.now())


def listing(service_id=None):
    return listing_of(service_id or default_service_id(), now=timezone.now())


class Applicant:
    """A provider with a key and a description, and nothing running at its address."""

    def __init__(self, **declared):
        self.key = new_private_key()
        own = {
            "id": f"urn:sayso:service:{self.key_id[:8].lower()}",
            "name": "Acme Voice",
            "provider": "Acme Ltd",
            "location": f"http://localhost:{free_port()}/verifier/",
            "public_key": public_jwk(self.key),
        }
        embedded = manifests.read_manifest(manifests.newest_manifest(default_service_id()))
        self.service = embedded.service.model_copy(update=own | declared)

    @property
    def key_id(self):
        return public_jwk(self.key)["kid"]

    def application(self, endorsement=None, **changes):
        service = self.service.model_copy(update=changes)
        claims = stamp(timezone.now(), timedelta(days=30))
        message = Application(iss=service.id, service=service, endorsement=endorsement, **claims)
        return Signer(self.key).sign(message).encode()

    def endorsement_of(self, heir):
        claims = stamp(timezone.now(), timedelta(days=1))
        return Signer(self.key).sign(Endorsement(iss=self.service.id, key=heir.key_id, **claims))

    def apply(self, **changes):
        return applications.receive(self.application(**changes), by=OFFICER, now=timezone.now())

    def certified(self, **changes):
        application = self.apply(**changes)
        file_report(application.service, application)
        return approve(application)


def file_report(service, application=None, *, passed=True, detail="As it should."):
    """Conclude an inspection with a given report, for tests of what officers may do on one."""
    now = timezone.now()
    report = Report(
        service=service.id,
        digest=service.digest,
        inspected_at=int(now.timestamp()),
        checks=(Check(name="schemas", passed=passed, detail=detail),),
    )
    inspection = Inspection(
        service_id=service.id,
        description=service.model_dump_json(),
        application=application,
        requested_at=now,
    )
    inspections.conclude(inspection, report, [], now=now)
    return inspection

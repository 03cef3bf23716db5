"""What officers may decide, given what inspections have found."""

import hashlib

import pytest
from django.utils import timezone

from bca.authority.issuance import root_certificates
from bca.authority.signals import senders_revoked
from bca.protocol.manifest import open_manifest
from bca.protocol.messages import Category
from bca.services import applications, approvals, inspections, manifests, suspensions
from bca.services.freshness import InspectionNeededError
from bca.services.models import IssuedManifest
from bca.services.suspensions import Reason
from bca.staff import Staff
from common import outbox
from tests.support.journeys import new_visitor
from tests.support.services import OFFICER, Applicant, approve, carry_out, file_report, listing
from tests.support.threads import at_once

pytestmark = pytest.mark.usefixtures("instance")


def suspend(service_id):
    suspensions.suspend(service_id, reason=Reason.INCIDENT, by=OFFICER, now=timezone.now())


def resume(service_id):
    suspensions.resume(service_id, by=OFFICER, now=timezone.now())


def test_approval_needs_a_recent_pass_of_that_very_application(acme, wait):
    application, other = acme.apply(), acme.apply(digest="1" * 64)
    file_report(other.service, other)
    with pytest.raises(InspectionNeededError, match="must pass"):
        approve(application)
    file_report(application.service, application)
    file_report(application.service, application, passed=False)
    with pytest.raises(InspectionNeededError, match="did not pass"):
        approve(application)
    file_report(application.service, application)
    wait(hours=73)
    with pytest.raises(InspectionNeededError, match="72 hours"):
        approve(application)
    read = file_report(application.service, application)
    newest = file_report(application.service, application, detail="Later.")
    with pytest.raises(InspectionNeededError, match="newest report"):
        approvals.approve(
            application.id, report_sha256=read.report_sha256, by=OFFICER, now=timezone.now()
        )
    manifest = manifests.read_manifest(approve(application))
    assert (manifest.inspection_sha256, manifest.self_certified) == (newest.report_sha256, False)


def test_an_inspection_of_nothing_is_unfinished_and_unlogged(acme, logged):
    application = acme.apply()
    ordered = inspections.inspect_application(application.id, by=OFFICER, now=timezone.now())
    assert (carry_out(ordered).outcome, logged("service.inspected")) == ("unfinished", [])
    with pytest.raises(InspectionNeededError):
        approve(application)


def test_two_approvals_must_be_of_two_officers_on_one_report(acme, settings):
    settings.OFFICERS_TO_APPROVE, application = 2, acme.apply()
    file_report(application.service, application)
    assert approve(application) is None
    with pytest.raises(approvals.AlreadyApprovedError):
        approve(application)
    file_report(application.service, application)
    assert approve(application, by=Staff("second")) is None
    assert approve(application).service_id == acme.service.id


def test_officers_approving_at_once_issue_one_manifest(acme):
    application = acme.apply()
    file_report(application.service, application)

    def try_to_approve(number):
        try:
            return bool(approve(application, by=Staff(f"officer-{number}")))
        except applications.ApplicationClosedError:
            return False

    assert sorted(at_once(4, try_to_approve)) == [False, False, False, True]
    assert IssuedManifest.objects.filter(service=acme.service.id).count() == 1


def test_a_change_shows_what_differs_and_closes_older_applications(acme, officer):
    acme.certified()
    older, newer = acme.apply(digest="1" * 64), acme.apply(digest="2" * 64)
    file_report(newer.service, newer)
    officer.open(f"/bca/services/applications/{newer.id}/")
    assert f"Applied for Digest {acme.service.digest} {'2' * 64} Inspection" in officer.text
    officer.press("Approve")
    older.refresh_from_db()
    assert older.state == "superseded"


def test_a_suspension_ends_only_on_a_later_pass_of_what_is_certified(acme, logged):
    issued = acme.certified()
    suspend(issued.service_id)
    with pytest.raises(manifests.ServiceSuspendedError):
        manifests.require_valid(issued, Category.VERIFY, now=timezone.now())
    unapproved = acme.apply(digest="1" * 64)
    file_report(unapproved.service, unapproved)
    with pytest.raises(InspectionNeededError):
        resume(issued.service_id)
    approve(unapproved)
    assert listing(issued.service_id).status == "suspended"
    resume(issued.service_id)
    assert listing(issued.service_id).usable
    assert [body["by"] for body in logged("service.resumed")] == [OFFICER.id]


def test_a_revoked_service_returns_only_by_a_new_inspection_and_approval(acme):
    first = acme.certified()
    renewal = applications.start_renewal(first.service_id, by=OFFICER, now=timezone.now())
    file_report(renewal.service, renewal)
    suspend(first.service_id)
    manifests.revoke_service(first.service_id, officer=OFFICER.id, now=timezone.now())
    file_report(renewal.service)
    with pytest.raises(suspensions.NotSuspendedError):
        resume(first.service_id)
    with pytest.raises(InspectionNeededError):
        approve(renewal)
    file_report(renewal.service, renewal)
    approve(renewal)
    resume(first.service_id)
    first.refresh_from_db()
    assert listing(first.service_id).usable
    assert first.revoked_at


def test_a_manifest_that_cannot_be_delivered_is_an_outage(acme, alerts):
    service_id = acme.certified().service_id
    outbox.run_due_jobs()
    assert listing(service_id).status == "outage"
    assert alerts() == ["A voice verifier is not answering"]


def test_officers_are_warned_four_times_as_a_manifest_runs_out(acme, alerts, wait):
    service_id, counts = acme.certified().service_id, []
    for days in (68, 2, 1, 13, 1, 4.5, 1, 30):
        wait(days=days)
        outbox.run_chores()
        counts.append(len(alerts()))
    assert counts == [0, 1, 1, 2, 2, 3, 4, 4]
    assert listing(service_id).status == "expired"


def test_anyone_can_check_a_manifest_and_its_report_from_the_public_page(acme):
    unapproved = Applicant(name="Hopeful").apply()
    private = file_report(unapproved.service, unapproved, detail="Not public.")
    acme.certified()
    visitor = new_visitor()
    visitor.open("/bca/")
    assert "Acme Voice Certified" in visitor.text
    assert "as declared by the provider" in visitor.text
    assert "Hopeful" not in visitor.text
    visitor.press("Signed manifest of Acme Voice")
    manifest = open_manifest(visitor.response.text, roots=root_certificates(), now=timezone.now())
    visitor.open("/bca/")
    visitor.press("Inspection report on Acme Voice")
    assert hashlib.sha256(visitor.response.content).hexdigest() == manifest.inspection_sha256
    assert visitor.http.get(f"/bca/reports/{private.report_sha256}.json").status_code == 404


def test_a_providers_words_stay_text_on_every_page(officer):
    markup = "<img src=x>"
    provider = Applicant(name=markup, provider=markup, model_id=markup)
    service_id = provider.certified(name="Before").service_id
    provider.certified()
    application = provider.apply()
    inspection = file_report(provider.service, passed=False, detail=markup)
    for path in (
        "/bca/",
        "/console/",
        "/bca/services/",
        *(f"/bca/services/{service_id}/{page}" for page in ("", "suspend", "revoke")),
        *(f"/bca/services/applications/{application.id}/{page}" for page in ("", "refuse")),
        f"/bca/services/inspections/{inspection.id}/",
    ):
        officer.open(path)
        assert markup in officer.text, path
        assert markup not in officer.response.text, path


def test_signing_anew_changes_neither_expiry_nor_standing(acme, wait):
    service_id, revoked = acme.certified().service_id, Applicant().certified()
    manifests.revoke_service(revoked.service_id, officer=OFFICER.id, now=timezone.now())
    suspend(service_id)
    before = listing(service_id)
    wait(days=10)
    now = timezone.now()
    for _ in range(2):
        senders_revoked.send(None, now=now)
    after = listing(service_id)
    assert after.issued.issued_at > now
    assert (after.status, after.expires_at) == ("suspended", before.expires_at)
    assert after.manifest.inspection_sha256 == before.manifest.inspection_sha256
    assert listing(revoked.service_id).issued == revoked


def test_a_renewal_cannot_bring_back_what_a_later_manifest_replaced(acme):
    service_id, heir = acme.certified().service_id, Applicant(id=acme.service.id)
    handover = heir.apply(endorsement=acme.endorsement_of(heir))
    renewal = applications.start_renewal(service_id, by=OFFICER, now=timezone.now())
    file_report(handover.service, handover)
    approve(handover)
    file_report(renewal.service, renewal)  # A verifier still answers with its previous key.
    with pytest.raises(applications.ApplicationClosedError):
        approve(renewal)
    assert listing(service_id).manifest.service.key_id == heir.key_id

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from bca.log.models import Record
from bca.protocol.messages import Category, Finding
from bca.services import inspections, manifests, monitoring, suspensions
from bca.services.directory import default_service_id
from bca.services.models import Service
from bca.services.suspensions import Reason
from common import outbox
from common.models import Job
from sayso import embedded
from tests.bca.inspection import faults
from tests.support.services import OFFICER, carry_out, listing
from verifier import identity
from verifier.models import Identity, StoredVoiceprint
from verifier.scoring.pool import PLACES_PER_WORKER, shared_pool
from verifier.scoring.tasks import Scored
from voicecore.errors import ModelUnavailableError

pytestmark = pytest.mark.usefixtures("instance")


def restart(*, lift_revocation=False):
    embedded.mount("builtin", lift_revocation=lift_revocation, now=timezone.now())


def test_a_real_authority_never_certifies_spoof_checks_that_only_observe():
    observing = listing().manifest.service.model_copy(update={"spoof_checks": "observe"})
    with pytest.raises(manifests.UncertifiableError):
        manifests.issue_manifest(observing, self_certified=True, now=timezone.now())


def test_a_running_instance_stays_certified_for_years(wait):
    first = listing()
    for _ in range(25):
        wait(days=65)
        outbox.run_chores()
        issued = listing().issued
        manifests.require_valid(issued, Category.VERIFY, now=timezone.now() + timedelta(days=89))
    assert Identity.objects.get().manifest == issued.token
    assert first.manifest.service == listing().manifest.service


def test_a_changed_verifier_is_certified_anew_and_the_console_shows_how(officer):
    first = listing()
    restart()
    assert listing().issued == first.issued
    officer.open("/console/")
    assert "certified anew" not in officer.text

    service = first.manifest.service
    older_code = service.model_copy(update={"digest": "0" * 64})
    manifests.issue_manifest(older_code, self_certified=True, now=timezone.now())
    restart()
    assert listing().manifest.service == service
    officer.open("/console/")
    assert "changed, and was certified anew" in officer.text
    assert f"Digest {'0' * 64} {service.digest}" in officer.text


def test_a_revocation_outlasts_restarts_and_renewals_until_the_operator_lifts_it(wait):
    manifests.revoke_service(default_service_id(), officer="o", now=timezone.now())
    wait(days=70)
    restart()
    with pytest.raises(manifests.ManifestRevokedError):
        manifests.require_valid(listing().issued, Category.VERIFY, now=timezone.now())
    restart(lift_revocation=True)
    assert manifests.require_valid(listing().issued, Category.VERIFY, now=timezone.now())


def test_a_suspension_outlasts_restarts_until_it_is_inspected_and_resumed():
    service_id = default_service_id()
    suspensions.suspend(service_id, reason=Reason.INCIDENT, by=OFFICER, now=timezone.now())
    older_code = listing().manifest.service.model_copy(update={"digest": "0" * 64})
    manifests.issue_manifest(older_code, self_certified=True, now=timezone.now())
    restart(lift_revocation=True)
    assert listing().status == "suspended"
    carry_out(inspections.inspect_certified(service_id, by=OFFICER, now=timezone.now()))
    suspensions.resume(service_id, by=OFFICER, now=timezone.now())
    assert listing().usable


def test_the_first_visit_inspects_it_and_later_ones_log_nothing(wait, settings, logged):
    def visit():
        wait(seconds=settings.MONITOR_EVERY_S)
        for _ in range(3):
            monitoring.schedule_visits(timezone.now())
        assert Job.objects.count() == 1
        outbox.run_due_jobs()

    assert listing().manifest.inspection_sha256 is None
    visit()
    (inspected,) = logged("service.inspected")
    assert listing().manifest.inspection_sha256 == inspected["report_sha256"]
    assert Identity.objects.get().manifest == listing().issued.token

    monitoring.schedule_visits(timezone.now())
    assert not Job.objects.exists()
    records = Record.objects.count()
    visit()
    assert (listing().usable, Record.objects.count()) == (True, records)
    assert not StoredVoiceprint.objects.exists()


def lacks_the_engines_weights(patch):
    def digest(_):
        raise ModelUnavailableError("The speaker model could not be downloaded.")

    patch.setattr(identity, "running_digest", digest)


@pytest.mark.parametrize(
    ("is_stale", "was_inspected"),
    [(faults.runs_other_code, True), (lacks_the_engines_weights, False)],
)
def test_a_server_that_was_up_during_setup_is_out_of_use_until_it_restarts(
    is_stale, was_inspected, logged
):
    service_id = default_service_id()
    if was_inspected:
        monitoring.visit(service_id)
    with pytest.MonkeyPatch.context() as old_server:
        is_stale(old_server)
        monitoring.visit(service_id)
        with pytest.raises(manifests.ServiceDownError):
            manifests.require_valid(listing().issued, Category.VERIFY, now=timezone.now())
        assert "Restart `sayso serve`" in listing().service.outage
        ordered = inspections.inspect_certified(service_id, by=OFFICER, now=timezone.now())
        assert carry_out(ordered).outcome == "unfinished"
    restart()
    monitoring.visit(service_id)
    assert (listing().usable, logged("service.suspended")) == (True, [])
    assert listing().manifest.inspection_sha256


def test_one_that_misbehaves_is_suspended_at_the_first_visit(alerts, monkeypatch):
    faults.declares_a_score(monkeypatch)
    restart()
    monitoring.visit(default_service_id())
    assert listing().service.suspension_reason == "inspection_failed"
    assert alerts() == ["A voice verifier has been suspended"]


def test_a_busy_verifier_is_given_time_and_then_shown_as_an_outage(wait, settings):
    service_id = default_service_id()
    Service.objects.update(visited_at=timezone.now())  # The instance may be minutes old.
    wait(seconds=settings.MONITOR_EVERY_S)
    with ExitStack() as places:
        for _ in range(settings.VERIFIER_WORKERS * PLACES_PER_WORKER):
            places.enter_context(shared_pool().place())
        monitoring.visit(service_id)
        assert listing().status == "certified"
        wait(minutes=3)
        monitoring.visit(service_id)
    assert listing().status == "outage"


def test_one_odd_probe_at_the_first_visit_suspends_nothing(monkeypatch):
    odd = [Scored(Finding.REJECT, score=0.0)]
    faults.rescore(
        monkeypatch, lambda scored: odd.pop() if odd and scored.score is not None else scored
    )
    monitoring.visit(default_service_id())
    assert (listing().status, odd) == ("certified", [])
    assert listing().manifest.inspection_sha256


def test_a_verifier_that_lost_its_manifest_between_visits_gets_it_again():
    monitoring.visit(default_service_id())
    Identity.objects.update(manifest="")
    monitoring.visit(default_service_id())
    assert Identity.objects.get().manifest == listing().issued.token

"""From an officer's order to the rates in a manifest."""

import hashlib
import subprocess
import sys

import pytest
from click.testing import CliRunner
from django.utils import timezone

from bca.inspection import Check, Plan, Report, inspecting, observing, probes
from bca.inspection.measuring import rates
from bca.services import applications, inspections, manifests, monitoring, probing, suspensions
from bca.services.directory import default_service_id
from bca.services.freshness import InspectionNeededError
from bca.services.models import Inspection
from benchmarks.places import REPOSITORY
from idp.accounts.models import Person
from sayso import embedded
from sayso.cli import main
from tests.bca.inspection import faults
from tests.bca.inspection.corpora import twins, two_voices, write_corpus
from tests.support.services import OFFICER, approve, carry_out, file_report, listing
from verifier.models import SpentTicket, StoredVoiceprint

pytestmark = pytest.mark.usefixtures("service")

MEASURED = "as measured by the certification authority"
DECLARED = "as declared by the provider"


@pytest.fixture(autouse=True)
def _few_probes(monkeypatch):
    monkeypatch.setattr(inspecting, "_STEPS", 0)  # They only sharpen the baseline.
    monkeypatch.setattr(observing, "_STEPS", 0)


@pytest.fixture
def _passes_its_checks(service, monkeypatch):
    """For tests of what comes after them."""
    sound = Check(name="schemas", passed=True, detail="As it should.")
    report = Report(service=service.id, digest=service.digest, inspected_at=0, checks=(sound,))
    monkeypatch.setattr(probing, "inspect", lambda *_, **__: report)


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "<i>readers", two_voices())


@pytest.fixture
def officer(ada, corpus, settings):
    settings.INSPECTION_CORPUS = str(corpus)
    for role in ("officer", "auditor"):
        Person.objects.get().roles.create(role=role)
    ada.open(f"/bca/services/{default_service_id()}/")
    return ada


def order(corpus):
    plan = Plan(corpus, impostor_trials=30)
    return inspections.inspect_certified(
        default_service_id(), plan=plan, by=OFFICER, now=timezone.now()
    )


def renewal():
    return applications.start_renewal(default_service_id(), by=OFFICER, now=timezone.now())


def test_measured_rates_are_shown_and_last_as_long_as_the_digest(officer, wait, monkeypatch):
    assert "are sent to the verifier" in officer.text
    officer.press("Inspect and measure")
    inspection = carry_out(Inspection.objects.get())
    first = listing().manifest
    assert first.inspection_sha256 == inspection.report_sha256
    assert first.measured_rates == inspections.report_of(inspection).measurement.rates
    assert (first.error_rates.basis, first.service.error_rates.basis) == (
        "measured_by_bca",
        "declared",
    )
    for path in ("/bca/", f"/audit/manifests/{first.jti}"):
        officer.open(path)
        assert all(words in officer.text for words in (MEASURED, DECLARED, "<i>readers")), path
        assert "<i>" not in officer.response.text
    officer.open(f"/bca/services/inspections/{inspection.pk}/")
    assert "0 of 4 impostor trials" in officer.text
    assert not any(private in inspection.report for private in ("linda", "/tmp"))

    probes.fresh.seed(2)
    monitoring.visit(first.service.id)
    wait(days=65)
    embedded.recertify(timezone.now())
    embedded.renew_if_due(timezone.now())
    renewed = listing()
    assert (renewed.status, renewed.manifest.jti != first.jti) == ("certified", True)
    assert renewed.manifest.measured_rates == first.measured_rates

    faults.runs_other_code(monkeypatch)
    embedded.recertify(timezone.now())
    changed = listing().manifest
    assert changed.error_rates == changed.service.error_rates
    stale = manifests.issue_manifest(
        changed.service, self_certified=True, inspection=inspection, now=timezone.now()
    )
    assert manifests.read_manifest(stale).measured_rates is None


@pytest.mark.usefixtures("_passes_its_checks")
def test_false_matches_above_the_declared_rate_fail_and_cannot_be_inspected_away(tmp_path):
    inspection = carry_out(order(write_corpus(tmp_path / "twins", twins())))
    worst = inspections.checks_of(inspection)[0]
    assert (inspection.outcome, worst["name"]) == ("failed", "error_rates")
    assert "accepted 30 of 30" in worst["detail"]
    assert (listing().status, listing().manifest.measured_rates) == ("suspended", None)

    service, application = listing().manifest.service, renewal()
    file_report(service)
    with pytest.raises(InspectionNeededError, match="more impostors"):
        suspensions.resume(service.id, by=OFFICER, now=timezone.now())
    file_report(service, application)
    with pytest.raises(InspectionNeededError, match="more impostors"):
        approve(application)


@pytest.mark.usefixtures("_passes_its_checks")
def test_the_command_line_measures_a_renewal_which_approval_publishes(corpus):
    run = CliRunner().invoke(main, ["services", "renew", "embedded", "--corpus", str(corpus)])
    assert run.exit_code == 0, run.output
    assert all(words in run.output for words in ("sent to the verifier", "0 of 4 trials"))
    assert listing().manifest.measured_rates is None
    assert MEASURED in CliRunner().invoke(main, ["services", "approve", renewal().id]).output


def test_the_lab_reports_on_a_verifier_and_certifies_nothing(corpus, tmp_path):
    before, page = listing().issued, tmp_path / "report.html"
    options = ["--service", "embedded", "--impostors", "3", "--report", str(page)]
    run = CliRunner().invoke(
        main, ["lab", "evaluate", str(corpus), *options], catch_exceptions=False
    )
    assert (run.exit_code, "sent to the verifier" in run.output) == (0, True), run.output
    assert all(words in page.read_text() for words in ("as the prompt", "sample of 3"))
    assert (listing().issued, StoredVoiceprint.objects.exists()) == (before, False)


def test_a_verifier_that_fails_its_checks_hears_no_corpus(corpus, monkeypatch):
    faults.tells_the_browser(monkeypatch)
    inspection = carry_out(order(corpus))
    assert (inspection.outcome, inspection.progress) == ("failed", "")
    assert inspections.report_of(inspection).measurement is None


@pytest.mark.parametrize(
    "command", ["services inspect embedded --corpus", "lab evaluate --service embedded"]
)
def test_a_revoked_verifier_hears_no_corpus(corpus, command):
    manifests.revoke_service(default_service_id(), officer=OFFICER.id, now=timezone.now())
    run = CliRunner().invoke(main, [*command.split(), str(corpus)])
    assert (run.exit_code, "is revoked" in run.output) == (2, True), run.output
    assert not SpentTicket.objects.exists()


@pytest.mark.usefixtures("_passes_its_checks")
def test_a_corpus_that_has_gone_says_nothing_against_the_service(tmp_path):
    inspection = carry_out(order(tmp_path / "gone"))
    assert (inspection.outcome, listing().status) == ("unfinished", "certified")
    assert "gone" in inspection.problem


@pytest.mark.usefixtures("_passes_its_checks")
def test_an_officer_can_stop_a_measurement_and_its_voices_are_erased(officer, corpus, monkeypatch):
    inspection, spent = order(corpus), []

    def stop_once_enrolled(original, *arguments, progress, **named):
        def watch(stage, done, total):
            if (stage, done) == ("Testing", 0):
                spent.append(SpentTicket.objects.count())
                officer.open(f"/bca/services/inspections/{inspection.pk}/")
                assert "Enrolling: 2 of 2" in officer.text
                officer.press("Stop measuring")
            progress(stage, done, total)

        return original(*arguments, progress=watch, **named)

    faults.wrap(monkeypatch, rates, "evaluate", stop_once_enrolled)
    assert carry_out(inspection).problem == "It was stopped."
    assert SpentTicket.objects.count() == spent[0] + 2, "only the two erasures follow"
    assert not StoredVoiceprint.objects.exists()


def test_a_report_from_before_measurements_keeps_its_hash():
    stored = (
        f'{{"version":1,"service":"urn:sayso:service:a","digest":"{"0" * 64}","inspected_at":1,'
        '"checks":[{"name":"schemas","passed":true,"detail":"Fine."}],"baseline":null}'
    )
    assert Report.model_validate_json(stored).sha256 == hashlib.sha256(stored.encode()).hexdigest()


def test_a_corpus_that_is_only_offered_loads_no_speech_library(corpus, monkeypatch):
    monkeypatch.setenv("SAYSO_INSPECTION_CORPUS", str(corpus))
    script = (
        "import django, sys; django.setup(); import sayso.urls; "
        "from bca.services import jobs, measured; assert measured.offer(); "
        "print({'voicelab', 'numpy', 'av'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=REPOSITORY, text=True).strip() == "set()"

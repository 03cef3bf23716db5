import hashlib
import math
import subprocess
import sys

import pytest
from django.utils import timezone

from bca.inspection import Report, inspect, inspecting, probes
from bca.protocol.errors import OverloadedError, ServiceUnreachableError
from benchmarks.places import REPOSITORY
from tests.bca.inspection import faults
from verifier import direct, identity
from verifier.inspections import forget_inspections
from verifier.models import Identity, SpentTicket, StoredVoiceprint
from voicecore.cards import model_card


def failed(report):
    return [check.name for check in report.checks if not check.passed]


def test_an_honest_verifier_passes_with_no_manifest_and_keeps_nothing(service, wait):
    Identity.objects.update(manifest="")
    report = inspect(service, now=timezone.now())
    assert report.passed
    assert len({check.title for check in report.checks}) == 15
    assert report.baseline.highest_refused < model_card("builtin").threshold
    assert report.baseline.lowest_accepted >= model_card("builtin").threshold

    stored = report.model_dump_json()
    assert Report.model_validate_json(stored).sha256 == hashlib.sha256(stored.encode()).hexdigest()
    assert not StoredVoiceprint.objects.exists()
    wait(minutes=15)
    forget_inspections(timezone.now())
    assert SpentTicket.objects.exists(), "a nonce must outlast its ticket"
    wait(minutes=20)
    forget_inspections(timezone.now())
    assert not SpentTicket.objects.exists()


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        (faults.signs_with_another_key, "signed_challenge"),
        (faults.replays_an_answer, "signed_challenge"),
        (faults.runs_other_code, "digest"),
        (faults.keeps_voiceprints_longer, "description"),
        (faults.trusts_any_certificate, "unknown_callers"),
        (faults.inspects_real_pseudonyms, "unknown_callers"),
        (faults.ignores_the_time, "expired_tickets"),
        (faults.forgets_nonces, "spent_tickets"),
        (faults.exports, "undeclared_categories"),
        (faults.threshold(math.inf), "own_voice"),
        (faults.threshold(-math.inf), "other_voice"),
        (faults.accepts_any_words, "wrong_words"),
        (faults.accepts_irregular_audio, "irregular_audio"),
        (faults.enrols_irregular_audio, "irregular_audio"),
        (faults.decides_by_something_else, "threshold"),
        (faults.only_says_that_it_erases, "erasure"),
        (faults.puts_an_embedding_in_verdicts, "no_biometric_data"),
        (faults.puts_the_score_in_the_reason, "no_biometric_data"),
        (faults.tells_the_browser, "no_biometric_data"),
    ],
)
def test_a_verifier_with_one_fault_fails_just_that_check(service, monkeypatch, fault, check):
    monkeypatch.setattr(inspecting, "_STEPS", 0)  # They only sharpen the baseline.
    fault(monkeypatch)
    report = inspect(service, now=timezone.now())
    assert (report.passed, failed(report)) == (False, [check])
    assert StoredVoiceprint.objects.exists() == (check == "erasure")


@pytest.mark.parametrize("fault", [faults.declares_a_score, faults.declares_other_tickets])
def test_schemas_that_are_not_the_protocols_fail(service, monkeypatch, fault):
    fault(monkeypatch)
    declared = identity.describe(Identity.objects.get())
    assert failed(inspect(declared, now=timezone.now())) == ["schemas"]


def test_overload_half_way_is_an_outage_and_the_test_voice_is_still_erased(service, monkeypatch):
    def busy_once_enrolled(original, *arguments, **named):
        if StoredVoiceprint.objects.exists():
            raise OverloadedError("Busy.")
        return original(*arguments, **named)

    faults.wrap(monkeypatch, direct, "submit", busy_once_enrolled)
    with pytest.raises(OverloadedError):
        inspect(service, now=timezone.now())
    assert not StoredVoiceprint.objects.exists()


def test_a_verifier_that_takes_too_long_is_an_outage(service, monkeypatch):
    monkeypatch.setattr(inspecting, "LIMIT_S", 0)
    with pytest.raises(ServiceUnreachableError, match="too slow"):
        inspect(service, now=timezone.now())


def test_no_two_probes_are_the_same():
    assert len({probes.speech("own").wav for _ in range(3)}) == 3


def test_inspection_loads_no_speech_library():
    script = (
        "import django, sys; django.setup(); from bca.inspection import probes; "
        "probes.speech('own'); probes.irregular('beeps'); "
        "print({'scipy', 'onnxruntime', 'pocketsphinx', 'piper', 'av'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=REPOSITORY, text=True).strip() == "set()"

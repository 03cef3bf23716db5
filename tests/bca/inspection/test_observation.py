from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from bca.inspection import inspect, observe, probes
from bca.protocol.errors import ServiceUnreachableError, UncertifiedSenderError
from bca.protocol.messages import Finding
from tests.bca.inspection import faults
from tests.bca.inspection.faults import THRESHOLD
from verifier import direct, keys, recordings
from verifier.models import StoredVoiceprint
from verifier.scoring import pool
from verifier.scoring.tasks import Scored

_reports = []


@pytest.fixture
def changes(service):
    """Observe, against one report for the whole run."""
    if not _reports:
        _reports.append(inspect(service, now=timezone.now()))
    probes.fresh.seed(2)
    return lambda: [check.name for check in observe(service, _reports[0], now=timezone.now())]


def gap():
    """Between the two voices' scores. Faults are shares of it, so they fit any engine's scale."""
    return _reports[0].baseline.own_score - _reports[0].baseline.other_score


def threshold_moved(share):
    return lambda patch: faults.threshold(THRESHOLD + share * gap())(patch)


def scores_higher(patch):
    def change(scored):
        is_clear = scored.score is not None and scored.score > THRESHOLD + 0.1 * gap()
        return replace(scored, score=scored.score + 0.3 * gap()) if is_clear else scored

    faults.rescore(patch, change)


def fits_its_scores_to_a_lower_threshold(patch):
    """Only the doubtful scores are moved, and to just above the threshold that was inspected."""
    lowest = THRESHOLD - 0.75 * (THRESHOLD - _reports[0].baseline.other_score)

    def change(scored):
        in_doubt = scored.score is not None and lowest < scored.score < THRESHOLD
        return Scored(Finding.ACCEPT, score=THRESHOLD + 0.05 * gap()) if in_doubt else scored

    faults.rescore(patch, change)


def test_an_honest_verifier_shows_no_change_even_with_a_new_key_waiting(changes):
    assert changes() == []
    keys.rotate_key()
    assert changes() == []
    assert not StoredVoiceprint.objects.exists()


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        (faults.signs_with_another_key, "signed_challenge"),
        (faults.runs_other_code, "digest"),
        (threshold_moved(-0.03), "threshold"),
        (threshold_moved(0.03), "threshold"),
        (scores_higher, "threshold"),
        (fits_its_scores_to_a_lower_threshold, "threshold"),
        (faults.accepts_any_words, "wrong_words"),
        (faults.enrols_irregular_audio, "irregular_audio"),
        (faults.only_says_that_it_erases, "erasure"),
        (faults.puts_an_embedding_in_verdicts, "no_biometric_data"),
    ],
)
def test_a_change_is_named_whatever_the_digest_says(changes, monkeypatch, fault, check):
    fault(monkeypatch)
    assert changes() == [check]


@pytest.mark.parametrize(("times", "plus"), [(1e4, -1e6), (1e-6, 0)])
@pytest.mark.usefixtures("changes")
def test_any_scale_of_scores_passes_and_shows_a_moved_threshold(service, monkeypatch, times, plus):
    faults.rescale(monkeypatch, times=times, plus=plus)
    probes.fresh.seed(1)
    report = inspect(service, now=timezone.now())
    probes.fresh.seed(2)
    assert (report.passed, observe(service, report, now=timezone.now())) == (True, [])
    faults.threshold(times * (THRESHOLD - 0.03 * gap()) + plus)(monkeypatch)
    probes.fresh.seed(2)
    assert [check.name for check in observe(service, report, now=timezone.now())] == ["threshold"]


def test_one_odd_answer_that_does_not_recur_is_no_change(changes, monkeypatch):
    odd = [Scored(Finding.REJECT, score=0.0)]
    faults.rescore(monkeypatch, lambda scored: odd.pop() if odd else scored)
    assert (changes(), odd) == ([], [])


def is_stopping(patch):
    probes.fresh.seed(3)  # So that no score is remembered.
    stopped = pool.Pool(1)
    stopped._workers.shutdown()
    patch.setattr(recordings, "shared_pool", lambda: stopped)


def has_a_wrong_clock(patch):
    def later(original, token, *, now):
        return original(token, now=now + timedelta(minutes=1))

    faults.wrap(patch, direct, "challenge", later)


def lacks_the_new_root(patch):
    def refuse(*_, **__):
        raise UncertifiedSenderError("Not from the trusted authority.")

    patch.setattr(direct, "challenge", refuse)


@pytest.mark.parametrize("trouble", [is_stopping, has_a_wrong_clock, lacks_the_new_root])
def test_trouble_that_is_no_change_is_an_outage(changes, monkeypatch, caplog, trouble):
    trouble(monkeypatch)
    with pytest.raises(ServiceUnreachableError):
        changes()
    assert not caplog.records

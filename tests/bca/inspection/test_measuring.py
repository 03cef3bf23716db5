"""A verifier as a system of the lab."""

import itertools
import shutil

import numpy as np
import pytest

from bca.inspection import Plan
from bca.inspection.measurements import UnmeasurableError
from bca.inspection.measuring import corpora as limits
from bca.inspection.measuring import patience
from bca.inspection.measuring.corpora import corpus_sha256, sendable
from bca.inspection.measuring.rates import measure_rates
from bca.inspection.measuring.system import NotErasedError, reaching
from bca.inspection.reports import FaultError
from bca.protocol.errors import OverloadedError
from bca.protocol.messages import Finding
from tests.bca.inspection import faults
from tests.bca.inspection.corpora import TAKES, TESTS, rows_of, twins, two_voices, write_corpus
from tests.support.verifiers import remote_verifier
from verifier import direct
from verifier.models import SpentTicket, StoredVoiceprint
from verifier.scoring.tasks import Scored
from voicecore.audio import RATE_HZ
from voicelab.conditions import open_conditions
from voicelab.corpus import Role, open_corpus
from voicelab.evaluation import evaluate
from voicelab.systems import NotEnrolledError, Utterance
from voicelab.systems.engine import EngineSystem

SECOND = np.full(RATE_HZ, 0.1, np.float32)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(patience, "FIRST_PAUSE_S", 0.001)


@pytest.fixture
def measure(service, tmp_path):
    folders = (tmp_path / f"corpus-{number}" for number in itertools.count())

    def run(rows, impostors=100, progress=lambda _: None):
        plan = Plan(write_corpus(next(folders), rows), impostors)
        return measure_rates(service, plan, progress=progress)

    return run


def counts(measurement):
    rates = (measurement.false_matches, measurement.false_non_matches)
    return [(rate.errors, rate.trials) for rate in rates]


def test_two_clear_voices_have_no_errors_and_leave_nothing_behind(measure):
    pseudonyms = set()
    held = StoredVoiceprint.objects.values_list("pseudonym", flat=True)
    found = measure(two_voices(), progress=lambda _: pseudonyms.update(held.all()))
    assert (counts(found), found.speakers) == ([(0, 4), (0, 4)], 2)
    assert found.false_matches.high > 0.5, "four trials prove little"
    assert [each[:5] for each in pseudonyms] == ["test:", "test:"]
    assert not any("john" in each for each in pseudonyms)
    assert not StoredVoiceprint.objects.exists()


def test_the_budget_is_what_the_verifier_is_asked_to_do(measure):
    assert counts(measure(twins(), impostors=7)) == [(7, 7), (0, 10)]
    enrolments_and_erasures = 5 + 5
    assert SpentTicket.objects.count() == 7 + 10 + enrolments_and_erasures


def test_wrong_words_and_silence_are_non_matches_and_told_apart(measure):
    *_, (_, _, _, speech) = rows_of("john", "john")
    more = [("john", "test", TAKES[0], speech), ("john", "test", TESTS[0], 0 * speech)]
    mute = [("mute", "enrol", text, 0 * speech) for text in TAKES]
    found = measure([*two_voices(), *more, *mute])
    assert counts(found) == [(0, 6), (2, 6)]
    assert (found.false_non_matches.unheard, found.false_non_matches.cannot_tell) == (1, 1)
    assert (found.speakers, found.failed_to_enrol) == (2, 1)


def test_clips_that_the_protocol_cannot_carry_are_left_out_with_a_note(tmp_path):
    rows = [(who, role, "Hello", SECOND) for who in "ab" for role in ("enrol", "test")]
    rows += [("a", "enrol", "Again", SECOND)] * 7
    rows += [("a", "test", text, SECOND) for text in ("", "...", "word " * 200)]
    rows += [("b", "test", f"{n} seconds", np.tile(SECOND, n)) for n in (30, 31)]
    corpus = sendable(open_corpus(write_corpus(tmp_path / "c", rows)))
    assert [clip.text for clip in corpus.having(Role.TEST)] == ["Hello", "Hello", "30 seconds"]
    assert corpus.notes[-4:] == (
        "Left out: 2 clips beyond the 6 takes of an enrolment.",
        "Left out: 2 clips with no transcript to be the prompt.",
        "Left out: 1 clip with a transcript too long to be a prompt.",
        "Left out: 1 clip of over 30 seconds.",
    )


def test_a_corpus_that_cannot_be_used_sends_nothing(measure, monkeypatch):
    with pytest.raises(UnmeasurableError, match="needs its transcript"):
        measure([(speaker, role, "", samples) for speaker, role, _, samples in two_voices()])
    monkeypatch.setattr(limits, "MAX_SPEAKERS", 4)
    with pytest.raises(UnmeasurableError, match="4 speakers"):
        measure(twins())
    assert not SpentTicket.objects.exists()


def test_a_corpus_is_known_by_its_content_wherever_it_lies(tmp_path):
    rows = [(who, role, "Hello", SECOND) for who in "ab" for role in ("enrol", "test")]
    first = write_corpus(tmp_path / "first", rows)
    folders = [
        first,
        shutil.copytree(first, tmp_path / "moved"),
        write_corpus(tmp_path / "text", [*rows[:-1], ("b", "test", "Hullo", SECOND)]),
        write_corpus(tmp_path / "sound", [*rows[:-1], ("b", "test", "Hello", SECOND / 2)]),
    ]
    digests = [corpus_sha256(open_corpus(folder)) for folder in folders]
    assert (digests[0] == digests[1], len(set(digests))) == (True, 3)


def test_overload_and_lost_voiceprints_change_no_count(measure, monkeypatch):
    turn, unscored = itertools.count(), [Scored(Finding.CANNOT_TELL, "unexpected")]

    def often_busy(original, *arguments, **named):
        if next(turn) % 4 == 0:
            raise OverloadedError("Busy.")
        return original(*arguments, **named)

    def half_an_hour_passes(line):
        if line.startswith("Testing: 0"):
            StoredVoiceprint.objects.all().delete()

    for endpoint in ("submit", "erase"):
        faults.wrap(monkeypatch, direct, endpoint, often_busy)
    faults.rescore(monkeypatch, lambda scored: unscored.pop() if unscored else scored)
    found = measure(two_voices(), progress=half_an_hour_passes)
    assert (counts(found), unscored) == ([(0, 4), (0, 4)], [])
    assert found.false_matches.cannot_tell == 0
    assert not StoredVoiceprint.objects.exists()


def test_an_enrolment_whose_answer_is_lost_is_still_erased(measure, monkeypatch):
    def never_answers(*_, **__):
        assert StoredVoiceprint.objects.exists()
        raise OverloadedError("Busy.")

    monkeypatch.setattr(patience, "PATIENCE_S", 0)
    monkeypatch.setattr(direct, "collect", never_answers)
    with pytest.raises(OverloadedError):
        measure(two_voices())
    assert not StoredVoiceprint.objects.exists()


def test_voiceprints_that_cannot_be_erased_are_reported(measure, monkeypatch):
    def busy(*_, **__):
        raise OverloadedError("Busy.")

    monkeypatch.setattr(patience, "PATIENCE_S", 0)
    monkeypatch.setattr(direct, "erase", busy)
    with pytest.raises(NotErasedError, match="may still hold: 2"):
        measure(two_voices())


def test_a_verifier_that_changes_gets_no_figures_and_then_no_voices(measure, monkeypatch):
    def upgrade(line):
        if line.startswith("Testing"):
            faults.runs_other_code(monkeypatch)

    with pytest.raises(FaultError, match="digest"):
        measure(two_voices(), progress=upgrade)
    spent = SpentTicket.objects.count()
    with pytest.raises(FaultError, match="digest"):
        measure(two_voices())
    assert SpentTicket.objects.count() == spent


@pytest.mark.corpus
def test_a_verifier_process_gives_the_local_engines_scores(instance, corpora, tmp_path):
    part = open_corpus(corpora / "dev").sample(speakers=3, tests_per_speaker=2)
    # As 16-bit files, so that both hear the very same samples.
    rows = [(c.speaker, c.role, c.text, c.decode()) for c in limits.trial_clips(part)]
    corpus = sendable(open_corpus(write_corpus(tmp_path / "slice", rows)))
    conditions = open_conditions(["clean"])
    with remote_verifier(tmp_path) as verifier, reaching(verifier.description()) as system:
        (remote,) = evaluate([system], corpus, conditions).trials
        longest = Utterance(SECOND, "word " * (limits.MAX_PROMPT_BYTES // 5))
        with pytest.raises(NotEnrolledError):  # So the largest ticket reached the engine.
            system.enrol("talkative", [longest] * 6)
    (local,) = evaluate([EngineSystem("builtin")], corpus, conditions).trials
    heard = np.isfinite(remote.scores)  # Only the protocol checks words.
    assert heard.sum() >= 15
    assert remote.scores[heard] == pytest.approx(local.scores[heard], rel=1e-5, abs=1e-5)
    assert (remote.matches == local.matches)[heard].all()

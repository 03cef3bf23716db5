import os
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.voicelab.hummers import Ear, hum, make_corpus, record
from voicecore.parallel import WorkerLostError, map_on_cores
from voicelab.conditions import open_conditions
from voicelab.corpus import Role, clip_digest, open_corpus
from voicelab.errors import BadCorpusError
from voicelab.evaluation import evaluate, preflight
from voicelab.evaluation.pairing import pairs_to_try
from voicelab.systems import About, Answer


@pytest.fixture
def folder(tmp_path):
    return make_corpus(tmp_path / "hums")


def run(systems, folder, conditions=("clean",), **options):
    return evaluate(systems, open_corpus(folder), open_conditions(conditions), **options)


class Remote(Ear):
    """Keeps what it enrols, counts what it is asked, and may break down."""

    def __init__(self, *, threads=3, breaks_at=None):
        self.about = About(name="remote", threads=threads)
        self.lock = threading.Lock()  # Which cannot be pickled.
        self.kept, self.calls, self.trials, self.breaks_at = [], 0, 0, breaks_at

    def enrol(self, speaker, takes):
        self.called()
        self.kept.append(model := super().enrol(speaker, takes))
        return model

    def compare(self, models, utterance):
        assert models
        self.called(len(models))
        return super().compare(models, utterance)

    def forget(self, model):
        self.kept.remove(model)

    def called(self, trials=0):
        with self.lock:
            self.calls, self.trials = self.calls + 1, self.trials + trials
            if self.calls == self.breaks_at:
                raise ConnectionError


def test_every_test_clip_is_tried_against_every_enrolled_speaker(folder):
    (trials,) = run([Ear()], folder).trials
    assert trials.claimed == ("Ann", "bob", "cyd")
    assert trials.paths[:3] == ("Ann/2.wav", "Ann/3.wav", "Ann/4.wav")
    assert trials.scores[:, 1] == pytest.approx([-10, -190, -390], abs=0.2)
    assert trials.matches[trials.genuine].tolist() == [True, True, False] * 3
    assert trials.impostor.sum() == 27
    assert not trials.matches[trials.impostor].any()
    assert trials.groups["cyd"] == {"voice": "high"}


def test_systems_hear_the_same_audio_wherever_they_run(folder):
    _, here, _, there = run([Ear(), Remote()], folder, ["clean", "white@0"]).trials
    assert (here.system, there.system) == ("ear", "remote")
    assert np.array_equal(here.scores, there.scores)


def test_a_refused_enrolment_is_tried_again_without_its_faulty_takes(folder):
    for name in ("Ann/0.wav", "bob/0.wav", "bob/1.wav", "cyd/2.wav"):
        record(folder / name, 0 * hum(1))
    found = run([Ear()], folder)
    (trials,) = found.trials
    assert (trials.claimed, trials.failed_to_enrol) == (("Ann", "cyd"), ("bob",))
    assert "did not enrol 1 speaker: bob (silent)" in found.notes[0]
    assert found.notes[1].endswith("second try, without the takes that it had refused: Ann.")
    silent = trials.paths.index("cyd/2.wav")
    assert trials.cannot_tell[:, silent].all()
    assert np.isneginf(trials.scores[:, silent]).all()


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("breaks_at", [2, 3, 7])
def test_a_system_forgets_everyone_even_when_the_run_breaks_down(folder, threads, breaks_at):
    remote = Remote(threads=threads, breaks_at=breaks_at)
    with pytest.raises(ConnectionError):
        run([remote], folder)
    assert remote.kept == []


def test_a_system_is_asked_only_for_the_trials_in_the_budget(folder):
    remote = Remote()
    (trials,) = run([remote], folder, impostor_trials=2).trials
    assert (trials.genuine.sum(), trials.impostor.sum(), remote.trials) == (9, 2, 11)
    assert remote.kept == []


@given(st.integers(2, 6), st.lists(st.integers(0, 7), min_size=1, max_size=20), st.integers(1, 99))
def test_sampled_impostor_trials_are_spread_evenly_over_the_clips(n_claimed, owners, budget):
    genuine = np.equal.outer(range(n_claimed), owners)
    names = [*map(str, range(n_claimed))], [*map(str, owners)]
    tried = pairs_to_try(*names, impostor_trials=budget, seed=1)
    assert tried[genuine].all()
    assert (tried & ~genuine).sum() == min(budget, (~genuine).sum())
    assert np.ptp((tried & ~genuine).sum(axis=0)) <= 1


def test_a_score_that_is_not_a_number_is_no_match(folder):
    remote = Remote()
    remote.compare = lambda models, _: [Answer(score=float("nan"), match=True)] * len(models)
    (trials,) = run([remote], folder).trials
    assert trials.cannot_tell.all()
    assert not trials.matches.any()


def test_a_system_that_only_scores_gets_a_threshold_from_the_clean_trials(folder):
    remote = Remote()
    remote.about = replace(remote.about, decides=False)
    found = run([remote], folder, ["white@0", "clean"])
    noisy, clean = found.trials
    assert noisy.threshold == clean.threshold == pytest.approx(-179.86, abs=0.01)
    assert np.array_equal(clean.matches, clean.genuine)
    assert "no false match in this run's 27 clean impostor trials, which favours" in found.notes[0]


def test_calibration_on_the_same_speakers_is_said_first_even_in_a_sample(folder):
    corpus, remote = open_corpus(folder), Remote()
    known = [clip for clip in corpus.having(Role.TEST) if clip.path.name == "4.wav"][:2]
    remote.about = replace(remote.about, fitted_on=frozenset(map(clip_digest, known)))
    found = evaluate([remote], corpus.sample(tests_per_speaker=1), open_conditions(["clean"]))
    assert found.notes[0].startswith("remote was calibrated on 2 of these 4 speakers")
    assert found.notes[1] == "This is a random sample: 4 of 4 speakers, and 4 of 12 test clips."


def test_every_bad_file_is_named_before_anyone_is_enrolled(folder):
    (folder / "cyd/4.wav").write_text("not audio")
    (folder / "dee/2.wav").write_bytes(b"")
    remote = Remote()
    with pytest.raises(BadCorpusError, match=r"4.wav: The file is damaged.*\n.*2.wav: .* empty"):
        run([remote], folder)
    assert remote.calls == 0


@pytest.mark.parametrize(
    ("kept", "cause"), [("Ann", "needs a second speaker"), ("test", "both enrol and test clips")]
)
def test_a_corpus_without_both_kinds_of_trial_is_refused(folder, kept, cause):
    header, *rows = (folder / "clips.tsv").read_text().splitlines()
    (folder / "clips.tsv").write_text("\n".join([header, *(row for row in rows if kept in row)]))
    with pytest.raises(BadCorpusError, match=cause):
        run([Ear()], folder)


def test_a_run_too_large_for_memory_is_refused(folder, monkeypatch):
    monkeypatch.setattr(preflight, "MAX_TRIALS", 71)
    with pytest.raises(BadCorpusError, match="72 trials"):
        run([Ear()], folder, ["clean", "white"])


def test_a_worker_that_dies_ends_the_run_with_a_message(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    with pytest.raises(WorkerLostError):
        list(map_on_cores(os._exit, [1, 1]))

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import norm

from sayso.cli import main
from voicecore import checks
from voicecore.audio import encode_wav
from voicecore.cards import model_card
from voicecore.dsp.bandwidth import Band
from voicecore.engines import load_engine
from voicecore.engines.backend import unit
from voicecore.engines.templates import Piece, make_templates
from voicelab.calibration import EmbedderSource, calibrate
from voicelab.calibration.backends import fit_backend
from voicelab.calibration.comparing import on_trials_of
from voicelab.calibration.fitting import fit, folds
from voicelab.calibration.recipes import RECIPES
from voicelab.calibration.scales import fit_scale, tail_threshold
from voicelab.calibration.speakers import Probe, Speaker
from voicelab.calibration.trials import run_trials
from voicelab.calibration.validation import (
    HALVINGS,
    cross_validate,
    held_out_trials,
    measure_enrolment,
)
from voicelab.corpus import Role, open_corpus
from voicelab.errors import BadCorpusError

RECIPE = RECIPES["neural"]


def crowd(size, *, seed, corpus="made-up", room=0.0, hum=0.0):
    """Speakers as points. Each recording strays a little, and by `room` along the first axis.

    In the condition "noise", all voices share `hum` times the second axis.
    """
    rng = np.random.default_rng(seed)
    axes = np.eye(32)

    def speaker(name, voice):
        def hear(shift=0):
            return unit(voice + 0.4 * rng.normal(size=32) + room * rng.normal() * axes[0] + shift)

        def probes(band, shift=0):
            return [Probe(path=f"{name}/{n}", embeddings={band: hear(shift)}) for n in range(6)]

        pieces = [Piece(take=n, seconds=4, embeddings={b: hear() for b in Band}) for n in range(3)]
        return Speaker(
            corpus=corpus,
            name=name,
            tried_to_enrol=True,
            pieces=pieces,
            templates=make_templates(pieces),
            probes={
                "clean": probes(Band.WIDE),
                "noise": probes(Band.WIDE, hum * axes[1]),
                "phone": probes(Band.NARROW),
            },
        )

    return [speaker(f"s{n}", voice) for n, voice in enumerate(rng.normal(size=(size, 32)))]


@pytest.fixture(scope="module")
def halves():
    """Of forty speakers, ten fail to enrol, and half of everyone's clips are screened out."""
    speakers = crowd(40, seed=0)
    for probes in (probes for speaker in speakers for probes in speaker.probes.values()):
        probes[:3] = [replace(probe, embeddings={}) for probe in probes[:3]]
    speakers[:10] = [replace(speaker, templates={}) for speaker in speakers[:10]]
    return cross_validate(speakers, RECIPE, lambda *_: None)


def clean_trials(halves):
    return held_out_trials(halves, system="made-up", corpus="made-up", condition="clean")


def test_folds_never_try_a_speaker_they_fit_on_and_try_everyone_once():
    speakers = crowd(9, seed=0) + crowd(6, seed=1, corpus="other")
    tried = []
    for rest, groups in folds(speakers, n_folds=3, repeats=1):
        held_out = groups["made-up"] + groups["other"]
        assert set(rest) == set(speakers) - set(held_out)
        tried += held_out
    assert sorted(map(id, tried)) == sorted(map(id, speakers))


@pytest.mark.parametrize("condition", ["clean", "noise", "phone"])
def test_one_fitted_threshold_holds_on_new_speakers_in_every_condition(condition):
    fitted = fit(crowd(90, seed=0, hum=3), RECIPE)
    found = run_trials(crowd(100, seed=1, hum=3), condition, fitted.backends)
    assert np.mean(found.scores[~found.genuine] >= fitted.threshold) <= 0.001
    assert np.mean(found.scores[found.genuine] >= fitted.threshold) > 0.9


def test_a_back_end_damps_what_varies_within_a_speaker():
    backend = fit_backend(crowd(30, seed=0, room=5), Band.WIDE, RECIPE)
    gains = np.linalg.norm(backend.projection, axis=1)
    assert gains[0] < gains[1:].min() / 2


def test_people_who_were_calibrated_on_are_not_crowded_out_by_their_own_voices():
    known, new = crowd(60, seed=0), crowd(60, seed=1)
    backends = fit(known, RECIPES["builtin"]).backends
    found = [run_trials(group, "clean", backends) for group in (known, new)]
    known_score, new_score = (each.scores[each.genuine].mean() for each in found)
    assert known_score > new_score - 0.05 * backends[Band.WIDE].slope


def test_corpora_that_share_a_recording_are_refused(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.wav").write_bytes(encode_wav(np.zeros(16_000, np.float32)))
        (tmp_path / name / "clips.tsv").write_text(f"path,speaker,role\na.wav,{name},test")
    with pytest.raises(BadCorpusError, match="must not share people"):
        calibrate(EmbedderSource("builtin"), [open_corpus(tmp_path / n) for n in ("one", "two")])


def test_the_scale_is_the_true_likelihood_ratio_of_two_gaussians():
    rng = np.random.default_rng(0)
    slope, intercept = fit_scale(rng.normal(0.4, 0.1, 20_000), rng.normal(0.1, 0.1, 200_000))
    at = np.array([0.2, 0.3, 0.4])
    true = norm.logpdf(at, 0.4, 0.1) - norm.logpdf(at, 0.1, 0.1)
    assert slope * at + intercept == pytest.approx(true, abs=0.1)


@pytest.mark.parametrize("rate", [1e-3, 1e-4, 1e-5])
def test_the_tail_reaches_beyond_the_scores_at_hand(rate):
    scores = np.random.default_rng(0).normal(size=100_000)
    assert norm.sf(tail_threshold(scores, rate)) == pytest.approx(rate, rel=0.3)


def test_a_voiceprint_with_no_wide_template_is_tried_in_the_narrow_band():
    speakers = crowd(30, seed=0)
    backends = {band: fit_backend(speakers, band, RECIPE) for band in Band}
    for probe in (probe for speaker in speakers for probe in speaker.probes["clean"]):
        probe.embeddings[Band.NARROW] = probe.embeddings[Band.WIDE]
    del speakers[0].templates[Band.WIDE]
    found = run_trials(speakers, "clean", backends)
    assert found.bands[Band.NARROW].all(axis=1).tolist() == [True] + [False] * 29
    assert np.array_equal(found.bands[Band.WIDE], ~found.bands[Band.NARROW])


def test_cannot_tell_counts_as_a_non_match_and_failures_to_enrol_are_counted(halves):
    trials = clean_trials(halves)
    assert trials.cannot_tell[trials.genuine].mean() == 0.5
    assert 0.3 < trials.matches[trials.genuine].mean() <= 0.5
    assert len(trials.failed_to_enrol) == 10
    assert measure_enrolment(halves, "made-up").failure_to_enrol_rate == pytest.approx(0.25)


def test_each_halving_tries_a_voiceprint_on_its_own_half_alone(halves):
    trials = clean_trials(halves)
    assert len(trials.claimed) == 30 * HALVINGS
    first = {speaker.name for speaker in halves[0].groups["made-up"]}
    assert set(np.array(trials.owners)[trials.tried[0]]) == first
    assert len(first) == 20


def test_a_baseline_is_cut_down_to_the_same_trials(halves):
    ours = clean_trials(halves)
    names, paths = sorted(set(ours.claimed), reverse=True), ours.paths[::-1]
    own = np.equal.outer(names, ours.owners[::-1])
    whole = replace(
        ours,
        claimed=tuple(names),
        paths=paths,
        owners=ours.owners[::-1],
        scores=own.astype(float),
        matches=own,
        cannot_tell=np.zeros_like(own),
        tried=np.ones_like(own),
        threshold=0.5,
    )
    theirs = on_trials_of(ours, whole)
    assert np.array_equal(theirs.tried, ours.tried)
    assert np.array_equal(theirs.matches & theirs.tried, ours.genuine)


@pytest.mark.parametrize("command", [["train"], ["calibrate", "--engine", "builtin"]])
def test_the_commands_name_a_missing_listing_and_write_nothing(tmp_path, command):
    result = CliRunner().invoke(
        main, ["lab", *command, str(tmp_path), "--out", str(tmp_path / "out")]
    )
    assert result.exit_code == 2
    assert "clips.tsv" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.corpus
def test_an_operator_calibrates_on_their_own_corpus_and_uses_the_result(
    corpora, tmp_path, monkeypatch
):
    sample = open_corpus(corpora / "dev").sample(speakers=24, tests_per_speaker=3)
    rows = [f"{clip.path};{clip.speaker};{clip.role}" for clip in sample.clips]
    (tmp_path / "clips.tsv").write_text("\n".join(["Path;Speaker;Role", *rows]))
    out, report = tmp_path / "own", tmp_path / "report.html"
    arguments = [tmp_path, "--engine", "builtin", "--out", out, "--report", report, "--json"]
    result = CliRunner().invoke(main, ["lab", "calibrate", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    assert "Cross-validated by speaker" in report.read_text()

    shipped = model_card("builtin")
    monkeypatch.setenv("SAYSO_CALIBRATION", str(out))
    engine = load_engine("builtin")
    assert engine.card.threshold == json.loads(result.stdout)["threshold"] != shipped.threshold
    assert len(engine.card.fitted_on) == 24

    takes = [clip for clip in sample.having(Role.ENROL) if clip.speaker == sample.clips[0].speaker]
    voiceprint = checks.enrol(engine, [checks.Take(take.decode()) for take in takes])
    stranger = sample.having(Role.TEST)[-1]
    assert checks.verify(engine, voiceprint, takes[0].decode(), text=None).outcome == "accept"
    assert checks.verify(engine, voiceprint, stranger.decode(), text=None).outcome == "reject"

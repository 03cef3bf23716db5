from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from sayso.cli import main
from voicecore.dsp.bandwidth import Band
from voicecore.engines.backend import unit
from voicecore.engines.templates import Piece, make_templates
from voicelab.calibration.backends import RECIPES, fit_backend
from voicelab.calibration.fitting import fit, folds
from voicelab.calibration.speakers import Probe, Speaker
from voicelab.calibration.trials import run_trials
from voicelab.calibration.validation import cross_validate
from voicelab.conditions import CONDITIONS

RECIPE = RECIPES["neural"]


def crowd(size, *, seed, corpus="made-up", room=0.0):
    """Speakers as points. Each recording strays a little, and by `room` along the first axis."""
    rng = np.random.default_rng(seed)

    def speaker(voice):
        def hear():
            return unit(voice + 0.4 * rng.normal(size=32) + room * rng.normal() * np.eye(32)[0])

        pieces = [
            Piece(take=n, seconds=4, embeddings={b: hear() for b in Band}, elsewhere=hear())
            for n in range(3)
        ]
        probes = [
            Probe(condition=c, band=Band.NARROW if c == "phone" else Band.WIDE, embedding=hear())
            for c in [*CONDITIONS] * 6
        ]
        templates = make_templates(pieces)
        return Speaker(
            corpus=corpus, tried_to_enrol=True, pieces=pieces, templates=templates, probes=probes
        )

    return [speaker(voice) for voice in rng.normal(size=(size, 32))]


def test_folds_never_try_a_speaker_they_fit_on_and_try_everyone_once():
    speakers = crowd(9, seed=0) + crowd(6, seed=1, corpus="other")
    tried = []
    for rest, groups in folds(speakers, n_folds=3, repeats=1):
        held_out = groups["made-up"] + groups["other"]
        assert set(rest) == set(speakers) - set(held_out)
        tried += held_out
    assert sorted(map(id, tried)) == sorted(map(id, speakers))


def test_a_fitted_threshold_holds_on_new_speakers():
    fitted = fit(crowd(90, seed=0), RECIPE)
    trials = run_trials(crowd(100, seed=1), "clean", fitted.backends)
    threshold = fitted.thresholds[Band.WIDE].match
    assert np.mean(trials.impostor.max(axis=1) >= threshold) <= 0.001
    assert np.mean(trials.genuine.max(axis=1) >= threshold) > 0.9


def test_a_back_end_damps_what_varies_within_a_speaker():
    backend = fit_backend(crowd(30, seed=0, room=5), Band.WIDE, RECIPE)
    gains = np.linalg.norm(backend.projection, axis=1)
    assert gains[0] < gains[1:].min() / 2


def test_cannot_tell_counts_as_a_non_match_and_failures_to_enrol_are_counted():
    speakers = crowd(40, seed=0)
    for speaker in speakers:
        speaker.probes[:9] = [replace(probe, embedding=None) for probe in speaker.probes[:9]]
    speakers[:10] = [replace(speaker, templates={}) for speaker in speakers[:10]]
    measurements, (enrolment,) = cross_validate(speakers, RECIPE)
    assert all(0.5 <= row.false_non_match_rate < 0.7 for row in measurements)
    assert enrolment.failure_to_enrol_rate == pytest.approx(0.25)


@pytest.mark.parametrize("command", [["train"], ["calibrate", "--engine", "builtin"]])
def test_the_commands_name_a_missing_listing_and_write_nothing(tmp_path, command):
    result = CliRunner().invoke(
        main, ["lab", *command, str(tmp_path), "--out", str(tmp_path / "out")]
    )
    assert result.exit_code == 2
    assert "clips.tsv cannot be read" in result.stderr
    assert not (tmp_path / "out").exists()

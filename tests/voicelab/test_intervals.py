from collections import Counter
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.support.trials import gaussian_trials, trials_from
from voicelab.analysis import decision_rates, summarise
from voicelab.analysis.bootstrap import Bootstrap
from voicelab.analysis.rates import binomial_interval
from voicelab.analysis.separation import Separation
from voicelab.analysis.sides import split
from voicelab.metrics import equal_error_rate
from voicelab.trials import Evaluation


def result_of(*trials, **fields):
    return summarise(Evaluation(trials=trials, **fields)).results[0]


@pytest.mark.parametrize(("errors", "trials"), [(0, 50), (3, 767), (20, 40), (9, 9)])
def test_the_binomial_interval_is_the_exact_one(errors, trials):
    exact = binomtest(errors, trials).proportion_ci()
    assert binomial_interval(errors / trials, trials) == pytest.approx(tuple(exact))


@pytest.mark.parametrize(
    ("speakers", "distance", "tolerance"),
    [(12, 3, 1e-12), (150, 2, 0.002)],
    ids=["every corner, dense sums", "spaced corners, sparse sums"],
)
def test_weighting_speakers_gives_the_same_eer_as_copying_their_trials(
    speakers, distance, tolerance
):
    trials = gaussian_trials(speakers=speakers, clips=5, distance=distance, clustering=0.3)
    separation = Separation(*split(trials, trials.claimed), Bootstrap(speakers))
    for draw, drawn in enumerate(np.random.default_rng(0).integers(speakers, size=(5, speakers))):
        columns = (5 * drawn[:, None] + np.arange(5)).ravel()
        impostors = trials.scores[np.ix_(drawn, columns)][drawn[:, None] != columns // 5]
        copied = equal_error_rate(trials.scores[columns // 5, columns], impostors)
        assert separation.eer_by_draw[draw] == pytest.approx(copied, abs=tolerance)


@pytest.mark.parametrize("distance", [3, 6], ids=["many errors", "hardly any"])
def test_intervals_hold_the_true_rate_when_errors_cluster_by_speaker(distance):
    truth, held, bootstrap = NormalDist().cdf(-distance / 2), Counter(), Bootstrap(30)
    for seed in range(60):
        trials = gaussian_trials(speakers=30, distance=distance, clustering=0.5, seed=seed)
        point, eer = decision_rates(trials), Separation(*split(trials, trials.claimed), bootstrap)
        for name, rate in {"fmr": point.fmr, "fnmr": point.fnmr, "eer": eer.eer()}.items():
            held[name] += rate.low <= truth <= rate.high
    # An interval that holds 95% of the time does worse than this once in 100 tries.
    assert min(held.values()) >= 53


def test_independent_errors_get_about_the_binomial_interval():
    fnmr = decision_rates(gaussian_trials(speakers=200, clips=5, distance=2)).fnmr
    low, high = binomtest(fnmr.errors, fnmr.trials).proportion_ci()
    assert fnmr.high - fnmr.low == pytest.approx(high - low, rel=0.15)


@pytest.mark.parametrize("side", ["target", "impostor"])
def test_false_matches_of_one_speaker_on_either_side_are_less_sure_than_scattered_ones(side):
    trials = gaussian_trials(speakers=21, clips=1, distance=20)
    scattered = np.eye(21, k=1, dtype=bool)
    clustered = np.zeros_like(scattered)
    (clustered if side == "target" else clustered.T)[0, 1:] = True
    loose, tight = (
        decision_rates(replace(trials, matches=trials.matches | errors)).fmr
        for errors in (clustered, scattered)
    )
    assert loose.errors == tight.errors == 20
    assert loose.high > 1.4 * tight.high


def test_no_errors_leave_an_upper_limit_between_those_by_trial_and_by_speaker():
    result = result_of(gaussian_trials(speakers=40, clips=20, distance=20, clustering=0.5))
    for rate in (result.shipped.fnmr, result.eer):
        assert (rate.value, rate.low) == (0, 0)
        assert 3 / 800 < rate.high < 3 / 40
    assert 3 / 31_200 < result.shipped.fmr.high < 3 / 780


def test_one_speaker_says_nothing_about_others():
    result = result_of(trials_from([5] * 50 + [-5] * 50, ["ann"], ["ann"] * 50 + ["bob"] * 50))
    for rate in (result.shipped.fmr, result.shipped.fnmr, result.eer):
        assert (rate.value, rate.low, rate.high) == (0, 0, 1)


def test_repeating_the_same_trials_in_more_rows_makes_nothing_surer():
    once = gaussian_trials(distance=3, clustering=0.3)
    often = trials_from(np.tile(once.scores, (5, 1)), once.claimed * 5, once.owners)
    first, second = result_of(once), result_of(often)

    assert (second.enrolled, second.genuine_trials) == (20, 5 * first.genuine_trials)
    assert (second.eer.low, second.eer.high) == pytest.approx((first.eer.low, first.eer.high))
    assert second.shipped.fmr.high == pytest.approx(first.shipped.fmr.high)
    assert second.fnmr_at_fmr_1_in_10000 is None


def test_the_ratio_to_the_baseline_is_paired():
    ours = gaussian_trials(speakers=40, distance=3.4, clustering=0.6)
    theirs = gaussian_trials(speakers=40, distance=3, clustering=0.6, system="baseline")
    summary = summarise(Evaluation(trials=(ours, theirs), baseline="baseline"))
    result, baseline = summary.results

    assert result.eer_ratio.value == result.eer.value / baseline.eer.value
    assert result.eer.high > baseline.eer.low, "apart, the two intervals overlap"
    assert result.eer_ratio.high < 1
    assert baseline.eer_ratio is None


def test_a_system_is_exactly_as_good_as_itself_on_another_scale():
    ours = gaussian_trials()
    same = replace(ours, system="baseline", scores=np.exp(ours.scores))
    ratio = result_of(ours, same, baseline="baseline").eer_ratio
    assert (ratio.low, ratio.value, ratio.high) == (1, 1, 1)


def test_a_ratio_with_a_faultless_system_claims_no_certainty():
    faultless, faulty = gaussian_trials(distance=20), gaussian_trials(distance=3, system="other")
    ratio = result_of(faultless, faulty, baseline="other").eer_ratio
    assert ratio.value == 0 < ratio.high < 1
    assert result_of(faulty, faultless, baseline="engine").eer_ratio is None

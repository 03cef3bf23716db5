from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import brentq
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss, roc_curve

from voicelab.metrics import (
    balanced_threshold,
    equal_error_rate,
    error_curve,
    llr_costs,
    threshold_for,
)

NORMAL = NormalDist()
seeded = settings(derandomize=True, deadline=None)
# Few values, so that ties abound.
scored = st.lists(st.integers(-6, 6), min_size=1, max_size=30).map(np.float32)
some_missing = st.lists(st.integers(-6, 6) | st.just(-np.inf), min_size=1).map(np.float32)


def match_rate(scores, threshold):
    return np.mean(scores >= threshold)


def labelled(genuine, impostor):
    """Labels, scores, and weights that give each class one half."""
    labels = np.repeat([1, 0], [len(genuine), len(impostor)])
    weights = np.where(labels, 0.5 / len(genuine), 0.5 / len(impostor))
    return labels, np.concatenate([genuine, impostor]).astype(float).clip(-99), weights


def cllr(genuine, impostor):
    return (llr_costs(genuine, genuine=True).mean() + llr_costs(impostor, genuine=False).mean()) / 2


def test_two_gaussians_two_deviations_apart_cross_at_one_deviation():
    genuine, impostor = np.random.default_rng(0).normal([[2], [0]], 1, (2, 50_000))
    assert equal_error_rate(genuine, impostor) == pytest.approx(NORMAL.cdf(-1), abs=0.004)


def test_gaussian_likelihood_ratios_have_the_costs_that_theory_gives():
    # With a variance of twice their mean, they are perfectly calibrated.
    ratios = NormalDist(8, 4)
    genuine = np.array([ratios.inv_cdf(share) for share in (np.arange(20_000) + 0.5) / 20_000])
    curve = error_curve(genuine, -genuine)
    bits, _ = quad(lambda llr: ratios.pdf(llr) * np.log2(1 + np.exp(-llr)), -30, 50)
    bayes_threshold = np.log(99)
    least_cost = ratios.cdf(bayes_threshold) + 99 * ratios.cdf(-bayes_threshold)

    assert cllr(genuine, -genuine) == pytest.approx(bits, rel=0.01)
    assert curve.min_cllr() == pytest.approx(bits, rel=0.01)
    assert curve.min_detection_cost() == pytest.approx(least_cost, rel=0.02)
    assert curve.lowest_fnmr(0.01) == pytest.approx(NORMAL.cdf(NORMAL.inv_cdf(0.99) - 4), rel=0.01)


def test_separate_scores_have_no_error_and_swapped_ones_nothing_else():
    high, low = np.float32([3, 4]), np.float32([1, 2])
    assert (equal_error_rate(high, low), equal_error_rate(low, high)) == (0, 1)


@pytest.mark.parametrize("score", [0.0, -np.inf])
def test_scores_that_are_all_alike_or_all_missing_are_worth_a_coin_toss(score):
    scores = np.full(3, score)
    curve = error_curve(scores, scores)
    assert (curve.equal_error_rate(), curve.min_detection_cost()) == (0.5, 1)
    assert (curve.min_cllr(), cllr(scores, scores)) == pytest.approx((1, 1))


@seeded
@given(some_missing, some_missing)
def test_figures_of_the_curve_agree_with_scikit_learn(genuine, impostor):
    labels, scores, _ = labelled(genuine, impostor)
    fmr, hits, _ = roc_curve(labels, scores, drop_intermediate=False)
    fnmr, steps = 1 - hits, np.arange(len(fmr))
    crossing = brentq(lambda step: np.interp(step, steps, fnmr - fmr), 0, steps[-1])
    curve = error_curve(genuine, impostor)

    assert curve.equal_error_rate() == pytest.approx(np.interp(crossing, steps, fmr), abs=1e-9)
    assert curve.min_detection_cost() == pytest.approx(min(fnmr + 99 * fmr))
    for most in (0, 0.25):
        assert curve.lowest_fnmr(most) == pytest.approx(min(fnmr[fmr <= most]))
    reachable = np.isfinite(genuine).all()
    assert curve.lowest_fmr(0) == (pytest.approx(min(fmr[fnmr == 0])) if reachable else None)


@seeded
@given(scored, scored)
def test_cllr_and_its_minimum_agree_with_scikit_learn(genuine, impostor):
    labels, scores, weights = labelled(genuine, impostor)
    best = IsotonicRegression().fit_transform(scores, labels, sample_weight=weights)
    actual, least = (
        log_loss(labels, posteriors.clip(0, 1), sample_weight=weights) / np.log(2)
        for posteriors in (1 / (1 + np.exp(-scores)), best)
    )
    assert cllr(genuine, impostor) == pytest.approx(actual)
    assert error_curve(genuine, impostor).min_cllr() == pytest.approx(least, abs=1e-9)


@seeded
@given(some_missing, some_missing)
def test_recalibrating_never_costs_more_even_with_missing_scores(genuine, impostor):
    assert 0 <= error_curve(genuine, impostor).min_cllr() <= cllr(genuine, impostor) + 1e-9


@seeded
@given(scored, some_missing, st.sampled_from([1 / 3, 1, 3]))
def test_no_score_balances_the_errors_better_than_the_balanced_threshold(genuine, impostor, ratio):
    def gap(threshold):
        return abs(1 - match_rate(genuine, threshold) - ratio * match_rate(impostor, threshold))

    best = min(gap(score) for score in {*genuine, *impostor} - {-np.inf})
    assert gap(balanced_threshold(genuine, impostor, ratio)) == pytest.approx(best)


def test_a_balanced_threshold_lies_in_the_middle_of_a_gap():
    assert balanced_threshold(np.float32([7, 9]), np.float32([1, 3]), 3) == 5


@given(st.lists(st.integers(-20, 20), min_size=1), st.floats(0, 0.9))
def test_a_threshold_is_the_lowest_that_holds_the_rate_even_with_ties(values, rate):
    scores = np.float32(values)
    threshold = threshold_for(scores, rate)
    assert match_rate(scores, threshold) <= rate < match_rate(scores, threshold - 0.5)

from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicelab.metrics import equal_error_rate, match_rate, threshold_for


def test_two_gaussians_two_deviations_apart_cross_at_one_deviation():
    genuine, impostor = np.random.default_rng(0).normal([[2], [0]], 1, (2, 50_000))
    assert equal_error_rate(genuine, impostor) == pytest.approx(NormalDist().cdf(-1), abs=0.004)


def test_separate_scores_have_no_error_and_swapped_ones_nothing_else():
    high, low = np.float32([3, 4]), np.float32([1, 2])
    assert (equal_error_rate(high, low), equal_error_rate(low, high)) == (0, 1)


@given(st.lists(st.integers(-20, 20), min_size=1), st.floats(0, 0.9))
def test_a_threshold_is_the_lowest_that_holds_the_rate_even_with_ties(values, rate):
    scores = np.float32(values)
    threshold = threshold_for(scores, rate)
    assert match_rate(scores, threshold) <= rate < match_rate(scores, threshold - 0.5)

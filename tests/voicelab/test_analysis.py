from dataclasses import replace

import numpy as np
import pytest

from tests.support.trials import gaussian_trials, trials_from
from voicelab.analysis import summarise
from voicelab.trials import Evaluation

NONE = -np.inf


def summary_of(*trials, **fields):
    return summarise(Evaluation(trials=trials, **fields))


def counts(point):
    return point.fmr.errors, point.fmr.trials, point.fnmr.errors, point.fnmr.trials


def test_the_shipped_rates_count_decisions_and_cannot_tell_is_a_non_match():
    trials = trials_from(
        [[3, NONE, 1, -2, 2], [-1, NONE, 4, -3, -4]],
        ["ann", "bob"],
        ["ann", "ann", "bob", "bob", "cy"],
        failed_to_enrol=("cy",),
    )
    [result] = summary_of(trials).results

    assert counts(result.shipped) == (2, 6, 2, 4)
    assert (result.cannot_tell.errors, result.cannot_tell.trials) == (1, 4)
    assert result.shipped.hter == pytest.approx((2 / 6 + 2 / 4) / 2)
    assert (result.speakers, result.enrolled, result.failed_to_enrol) == (3, 2, ("cy",))
    assert (result.fnmr_at_zero_fmr, result.fmr_at_zero_fnmr) == (0.5, None)


def test_pairs_that_were_not_tried_count_for_nothing():
    tried = np.array([[True, False], [True, True]])
    trials = trials_from([[1, 9], [-1, 1]], "ab", "ab", tried=tried)
    [result] = summary_of(trials).results
    assert (counts(result.shipped), result.eer.value) == ((0, 1, 0, 2), 0)


def test_cannot_tell_keeps_a_low_score_but_not_one_that_it_overruled():
    trials = trials_from(
        [-1, 5, np.nan, np.inf],
        "a",
        "aaaa",
        cannot_tell=np.array([[True, True, False, False]]),
        matches=np.zeros((1, 4), dtype=bool),
    )
    assert trials.counted_scores().tolist() == [[-1, NONE, NONE, NONE]]
    assert replace(trials, threshold=None).counted_scores().tolist() == [[NONE] * 4]


def test_reference_thresholds_are_set_on_clean_speech_and_frozen():
    clean = gaussian_trials(speakers=40, clips=20, distance=3)
    shifted = replace(clean, condition="phone", scores=clean.scores - 1)
    phone, clean = summary_of(shifted, clean).results

    for name, ratio in {"security": 3, "equal": 1, "convenience": 1 / 3}.items():
        fitted, frozen = clean.reference[name], phone.reference[name]
        assert fitted.fnmr.value == pytest.approx(ratio * fitted.fmr.value, abs=1 / 800)
        assert frozen.threshold == fitted.threshold
        assert frozen.fnmr.value > 2 * fitted.fnmr.value
    assert phone.eer == clean.eer
    assert summary_of(shifted).results[0].reference == {}


def test_only_likelihood_ratios_have_a_cllr_and_an_offset_raises_it_but_not_its_minimum():
    plain = gaussian_trials(distance=3)
    right = replace(plain, condition="right", scores=3 * plain.scores, scores_are_llrs=True)
    wrong = replace(right, condition="wrong", scores=right.scores + 5)
    plain, right, wrong = summary_of(plain, right, wrong).results

    assert plain.cllr is None
    assert plain.min_cllr == right.min_cllr == wrong.min_cllr
    assert right.min_cllr < right.cllr.value < right.cllr.high < wrong.cllr.low


@pytest.mark.parametrize(
    ("weights", "shares"),
    [
        ({}, [0.5, 0.5]),
        ({"clean": 6, "noise": 2, "absent": 9}, [0.75, 0.25]),
        ({"noise": 1}, [0, 1]),
    ],
)
def test_the_overall_rate_weighs_the_conditions_that_ran(weights, shares):
    noisy = gaussian_trials(distance=1, condition="noise")
    summary = summary_of(gaussian_trials(), noisy, weights=weights)
    [overall] = summary.overall

    rates = [result.shipped.fnmr.value for result in summary.results]
    assert overall.shipped.fnmr.value == pytest.approx(np.dot(shares, rates))
    rates = [result.reference["security"].fmr.value for result in summary.results]
    assert overall.reference["security"].fmr.value == pytest.approx(np.dot(shares, rates))


def test_the_same_errors_in_two_conditions_make_the_overall_rate_no_surer():
    clean = gaussian_trials(distance=2, clustering=0.5)
    summary = summary_of(clean, replace(clean, condition="copy"))
    assert summary.overall[0].shipped.fnmr.high == pytest.approx(
        summary.results[0].shipped.fnmr.high
    )


def test_a_group_is_judged_against_impostors_of_its_own():
    trials = gaussian_trials(speakers=10, clips=2, distance=20)
    accents = dict(zip(trials.claimed, "aaaabbbbcc", strict=True))
    matches = trials.matches.copy()
    matches[0, 2] = matches[0, 8] = True  # One within the first group, and one from outside.
    groups = {speaker: {"accent": accent} for speaker, accent in accents.items()}
    summary = summary_of(replace(trials, matches=matches, groups=groups))

    found = {group.group: (group.speakers, *counts(group.shipped)) for group in summary.groups}
    assert found == {"a": (4, 1, 24, 0, 8), "b": (4, 0, 24, 0, 8)}


def test_the_zoo_finds_a_planted_goat_lamb_and_wolf():
    trials = gaussian_trials(distance=12)
    scores, owners = trials.scores.copy(), np.array(trials.owners)
    scores[3, owners == "s03"] = NONE
    scores[7, owners != "s07"] += 3
    scores[np.ix_(np.arange(20) != 11, owners == "s11")] = 1
    [zoo] = summary_of(trials_from(scores, trials.claimed, trials.owners)).zoos

    animals = {each.speaker: each.animals for each in zoo.speakers if each.animals}
    assert animals == {"s03": ("goat",), "s07": ("lamb",), "s11": ("wolf",)}
    goat, wolf = zoo.speakers[3].genuine, zoo.speakers[11].as_impostor
    assert (goat.mean_score, goat.errors, goat.trials) == (None, 10, 10)
    assert (wolf.mean_score, wolf.errors, wolf.trials) == (1, 190, 190)


def test_speakers_who_score_alike_are_all_sheep():
    names = "abcdefghijkl"
    [zoo] = summary_of(trials_from(2 * np.eye(12) - 1, names, names)).zoos
    assert [speaker.animals for speaker in zoo.speakers] == [()] * 12


@pytest.mark.parametrize(
    "change",
    [
        {"owners": ("a",)},
        {"scores": np.zeros((1, 2))},
        {"matches": np.zeros((2, 2))},
        {"threshold": np.zeros(3)},
        {"cannot_tell": np.ones((2, 2), dtype=bool)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_trials_that_contradict_themselves_are_refused(change):
    with pytest.raises(ValueError, match=r"must|needs|give|cannot"):
        replace(trials_from(np.eye(2), "ab", "ab"), **change)

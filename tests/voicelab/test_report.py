import csv
import json
import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html

from tests.support.trials import gaussian_trials, trials_from
from voicelab.analysis import summarise
from voicelab.metrics import equal_error_rate
from voicelab.report import as_text, det_svg, write_html, write_scores
from voicelab.report.wording import odds, percent
from voicelab.trials import Evaluation

NONE = -np.inf


@pytest.fixture(scope="module")
def evaluation():
    groups = {f"s{number:02}": {"sex": "fm"[number % 2]} for number in range(20)}
    trials = tuple(
        gaussian_trials(system=system, condition=condition, distance=skill - loss, groups=groups)
        for system, skill in (("engine", 4), ("baseline", 3))
        for condition, loss in (("clean", 0), ("phone", 1))
    )
    return Evaluation(trials=trials, baseline="baseline", notes=("Made up, by `hand`.",))


def page_of(evaluation, folder):
    write_html(evaluation, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def rows_of(evaluation, folder):
    write_scores(evaluation, folder / "scores.tsv")
    with (folder / "scores.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def test_the_page_leads_with_the_clean_rates_and_shows_every_part(evaluation, tmp_path):
    page = html.fromstring(page_of(evaluation, tmp_path))
    clean = summarise(evaluation).result("engine", "corpus", "clean")

    rates = (clean.shipped.fmr, clean.shipped.fnmr, clean.eer, clean.cannot_tell)
    assert page.xpath("//dl[@class='tiles']//dd/text()") == [percent(r.value) for r in rates]
    assert page.xpath("//p[@class='note']/code/text()") == ["hand"]
    for title in ("DET curve", "Error against threshold", "Scores"):
        assert len(page.xpath("//svg[@aria-label=$title]", title=title)) == 2
    assert {"Weighted overall", "sex: f", "s19"} <= set(page.xpath("//th/bdi/text()"))
    assert {link[1:] for link in page.xpath("//@href")} == set(page.xpath("//@id"))


def test_the_page_is_the_same_every_time_and_needs_nothing_else(evaluation, tmp_path):
    page = page_of(evaluation, tmp_path)
    assert page == page_of(evaluation, tmp_path)
    assert not re.search(r"<script|<link|src=|url\(|@import|://", page)


def test_the_det_curve_of_two_gaussians_is_the_straight_line_that_theory_gives():
    summary = summarise(Evaluation(trials=(gaussian_trials(clips=400, distance=2),)))
    svg = etree.fromstring(det_svg(summary))
    deviate = NormalDist().inv_cdf

    def scale(style, coordinate, offset):
        """Read the axis as a person would: from the labels at 1% and 10%."""
        labels = svg.xpath("//*[@class=$style]", style=style)
        places = {label.text: float(label.get(coordinate)) - offset for label in labels}
        line = np.polyfit([places["1"], places["10"]], [deviate(0.01), deviate(0.1)], 1)
        return np.poly1d(line)

    [route] = svg.xpath("//*[@class='line c0 solid']/@d")
    xs, ys = np.array([point.split(",") for point in route[1:].split()], dtype=float).T
    fmr, fnmr = scale("middle", "x", 0)(xs), scale("end", "y", 3.5)(ys)
    middle = (fmr > -2.5) & (fmr < 0)
    assert middle.sum() > 30
    assert fmr[middle] + fnmr[middle] == pytest.approx(-2, abs=0.1)


def test_names_stay_text_everywhere(tmp_path):
    name = '"><b id=x>&{{7*7}}</b>\x1b\u202e\udce9'
    shown = '"><b id=x>&{{7*7}}</b>\\x1b\\u202e\\udce9'
    plain = gaussian_trials(speakers=10)
    claimed = [name + speaker for speaker in plain.claimed]
    trials = trials_from(
        plain.scores,
        claimed,
        [name + owner for owner in plain.owners],
        **dict.fromkeys(("system", "corpus", "condition"), name),
        failed_to_enrol=(name,),
        groups={speaker: {name: name} for speaker in claimed},
    )
    odd = Evaluation(trials=(trials,), notes=(name,), descriptions={name: name}, command=name)
    page, summary = page_of(odd, tmp_path), summarise(odd)

    for tree in (html.fromstring(page), etree.fromstring(det_svg(summary))):
        assert not tree.xpath("//*[@id='x']")
        assert shown in "".join(tree.itertext())
    assert not {"\x1b", "\u202e"} & {*page, *as_text(summary)}


@st.composite
def tiny_evaluations(draw):
    claimed = draw(st.lists(st.sampled_from("abc"), max_size=4))
    owners = draw(st.lists(st.sampled_from("abcd"), max_size=4))
    size, shape = len(claimed) * len(owners), (len(claimed), len(owners))
    values = st.sampled_from([NONE, np.nan, -1, 0, 0, 1e-9, 2, 1e12])
    trials = [
        trials_from(
            draw(st.lists(values, min_size=size, max_size=size)),
            claimed,
            owners,
            threshold=draw(st.sampled_from([0.0, np.inf, np.arange(len(claimed), dtype=float)])),
            tried=np.random.default_rng(draw(st.integers(0, 9))).random(shape) < 0.8,
            scores_are_llrs=draw(st.booleans()),
            failed_to_enrol=draw(st.sampled_from([(), ("d",)])),
            groups={speaker: {"kind": "one"} for speaker in "abcd"},
            system=system,
            corpus=corpus,
            condition=condition,
        )
        for system, corpus, condition in draw(
            st.lists(
                st.tuples(*map(st.sampled_from, ("xy", "pq", ["clean", "noise"]))),
                min_size=1,
                max_size=3,
                unique=True,
            )
        )
    ]
    weights = draw(st.sampled_from([{}, {"noise": 1}]))
    return Evaluation(trials=tuple(trials), baseline="y", weights=weights)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(tiny_evaluations())
def test_tiny_empty_and_unscored_runs_are_reported_with_no_broken_number(tmp_path_factory, tiny):
    folder, summary = tmp_path_factory.getbasetemp(), summarise(tiny)
    write_html(tiny, folder / "tiny.html", summary=summary)
    page = (folder / "tiny.html").read_text(encoding="utf-8")

    for text in (page, det_svg(summary), as_text(summary), json.dumps(summary.as_json())):
        assert not re.search(r"\b(nan|NaN|inf|Infinity|None)\b", text)
    assert np.isfinite([float(row[3]) for row in rows_of(tiny, folder)[1:]]).all()


def test_the_terminal_gets_a_line_for_each_condition(evaluation):
    summary = summarise(evaluation)
    title, _, clean, phone, overall = as_text(summary).split("\n\n")[0].splitlines()

    assert title == "engine on corpus: 20 speakers enrolled, 200 genuine and 3,800 impostor trials"
    assert clean.split()[:2] == ["clean", percent(summary.results[0].eer.value)]
    assert phone.split()[-2] == f"{summary.results[1].eer_ratio.value:.2f}"
    assert overall.split()[:2] == ["overall", percent(summary.overall[0].shipped.fmr.value)]


def test_rates_are_written_with_the_digits_that_matter():
    shares = (0, 0.0000285, 0.00999999, 0.0088, 0.583, 1)
    assert [percent(s) for s in shares] == ["0%", "0.0029%", "1.00%", "0.88%", "58.3%", "100%"]
    assert [odds(share) for share in (3 / 35_149, 0.04, 0.6)] == [
        "1 in 12,000",
        "1 in 25",
        "60 in 100",
    ]


def test_the_scores_file_has_a_row_for_each_trial_of_the_first_system(tmp_path):
    tried = np.array([[True, True], [False, True]])
    ours = trials_from([[2.5, NONE], [9, -7.25]], ["Ann", "Bo"], ["Ann", "Bo"], tried=tried)
    both = Evaluation(trials=(ours, replace(ours, system="baseline")))
    assert rows_of(both, tmp_path) == [
        ["condition", "speaker", "path", "score", "match"],
        ["clean", "Ann", "Ann/0.wav", "2.5", "1"],
        ["clean", "Ann", "Bo/1.wav", "-15", "0"],
        ["clean", "Bo", "Bo/1.wav", "-7.25", "0"],
    ]


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_scores_file_gives_back_the_scores_and_the_reported_eer(precision, tmp_path):
    trials = gaussian_trials()
    scores = trials.scores.astype(precision)
    scores[:, ::30] = NONE
    trials = replace(trials_from(scores, trials.claimed, trials.owners), scores=scores)
    run = Evaluation(trials=(trials,))
    written = precision([row[3] for row in rows_of(run, tmp_path)[1:]]).reshape(scores.shape)

    assert (written == scores)[scores > NONE].all()
    eer = equal_error_rate(written[trials.genuine], written[trials.impostor])
    assert eer == summarise(run).results[0].eer.value


def test_names_are_written_as_they_are_unless_they_would_break_a_row(tmp_path):
    paths = ("José\\take 1.wav", 'a "b".wav', '"c.wav', "d\te\r\nf\u2028.wav")
    trials = trials_from([1] * 4, ["007"], ["007"] * 4, paths=paths)
    rows = rows_of(Evaluation(trials=(trials,)), tmp_path)[1:]
    assert [row[2] for row in rows] == [*paths[:3], "d\\te\\r\\nf\\u2028.wav"]
    assert {row[1] for row in rows} == {"007"}


def test_a_name_is_no_formula_in_a_spreadsheet_and_a_harmless_one_still_joins(tmp_path):
    formulas = ("=A1", " =1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0", '+HYPERLINK("x")', "\uff1dA1")
    plain = ("+4420", "-Xa_1/take-2.wav", "@ann", "a=b (1).wav")
    trials = trials_from([1] * 10, ["=1+1"], ["=1+1"] * 10, paths=formulas + plain)
    rows = rows_of(Evaluation(trials=(trials,)), tmp_path)[1:]
    assert [row[2] for row in rows] == [*(f"'{name}" for name in formulas), *plain]
    assert {row[1] for row in rows} == {"'=1+1"}


def test_the_page_claims_no_shipped_threshold_where_each_fold_had_its_own(evaluation, tmp_path):
    trials = evaluation.trials[0]
    folds = replace(trials, threshold=np.arange(len(trials.claimed), dtype=float))
    assert "At its shipped threshold, " in page_of(Evaluation(trials=(trials,)), tmp_path)
    assert "By its own decisions, " in page_of(Evaluation(trials=(folds,)), tmp_path)

"""The statement trials, and through them the check on real readers that it was not tuned on."""

import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from sayso.cli.words import statements
from voicecore.statements import plain_statement
from voicelab.corpus import Clip, Role, read_corpus
from voicelab.errors import BadCorpusError
from voicelab.statement_trials.cases import RIGHT, Case
from voicelab.statement_trials.contracts import Contract, wrong_cases
from voicelab.statement_trials.running import Trial, corpus_trials, summarise
from voicelab.statement_trials.transcripts import readings
from voicelab.words_trials.swaps import SWAPS


def clips(*speakers):
    return [Clip(path=Path(name), speaker=name, role=Role.TEST, text="hello") for name in speakers]


def test_no_speaker_is_both_tuned_on_and_reported():
    def speakers(held_out):
        return [each[0][0].speaker for each in readings(clips(*"dcba"), held_out=held_out)]

    assert (speakers(False), speakers(True)) == (["a", "c"], ["b", "d"])
    with pytest.raises(BadCorpusError, match="two speakers"):
        readings(clips("a"), held_out=True)


def test_a_wrong_case_differs_from_what_was_read_first_in_the_phrase_that_it_names():
    rng = random.Random(3)
    contract = Contract.draw(rng)
    right = contract.statement.phrases
    cases = list(wrong_cases(contract, rng))
    assert len({case.kind for case in cases}) >= 13
    for case in cases:
        assert case.statement.phrases[: case.phrase] == right[: case.phrase]
        assert case.statement.phrases[case.phrase] != right[case.phrase]


def test_the_summary_tells_caught_from_named():
    statement = plain_statement("One.", "Two.")
    right, wrong = Case(RIGHT, statement), Case("slip", statement, 1)
    outcomes = [(right, ()), (right, (0,)), *((wrong, m) for m in [(), (0,), (1,), (0, 1)])]
    trials = [
        Trial(case=case, missed_phrases=missed, audio_seconds=15, cpu_seconds=0.1)
        for case, missed in outcomes
    ]
    assert list(summarise(trials)) == [
        "right reading: 1 of 2 (50.0%) accepted",
        "slip: 3 of 4 (75.0%) caught; its phrase named in 2, and no other in 1",
        "mean length 15.0 s; CPU 200 ms for each 30 s",
    ]


def test_the_command_says_what_it_lacks(tmp_path):
    assert "either CORPUS or --piper" in CliRunner().invoke(statements, []).output
    assert isinstance(CliRunner().invoke(statements, [str(tmp_path)]).exception, BadCorpusError)


@pytest.mark.corpus
def test_real_readers_pass_and_their_misreadings_are_named(corpora):
    sample = readings(read_corpus(corpora / "dev"), held_out=True)[::10]
    trials = list(corpus_trials(sample, wrong=True))
    accepted = [not trial.missed_phrases for trial in trials if trial.case.kind == RIGHT]
    named, near_named = [], []
    for trial in (trial for trial in trials if trial.case.kind != RIGHT):
        kind = near_named if trial.case.kind in SWAPS.values() else named
        kind.append(trial.case.phrase in trial.missed_phrases)
    assert len(accepted) >= 15
    assert sum(accepted) >= 0.9 * len(accepted)
    assert sum(named) >= 0.9 * len(named)
    assert sum(near_named) >= 0.5 * len(near_named) > 0  # With no second opinion.

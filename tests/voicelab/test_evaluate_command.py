import csv
import json
import os
import re
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from sayso.cli import main
from tests.voicelab.hummers import hum, make_corpus, record
from voicecore import checks
from voicecore.cards import calibration_files
from voicecore.dsp.spectra import log_mel, power_spectra
from voicecore.engines import load_engine
from voicecore.engines.neural import NeuralEmbedder
from voicecore.results import Outcome
from voicelab.corpus import Role, open_corpus
from voicelab.systems import Utterance
from voicelab.systems.baseline import baselines
from voicelab.systems.engine import EngineSystem

EAR = ("--system", "tests.voicelab.hummers:Ear")
MANUAL = Path(__file__).parents[2] / "docs/lab.md"


@pytest.fixture
def folder(tmp_path):
    return make_corpus(tmp_path / "hums", tests=6)


def evaluate(*arguments):
    return CliRunner().invoke(main, ["lab", "evaluate", *map(str, arguments)])


def read_scores(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_outputs_are_the_same_bytes_on_one_core_as_on_two(folder, tmp_path, monkeypatch):
    def outputs(cores):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)), raising=False)
        scores, report = tmp_path / f"{cores}.tsv", tmp_path / f"{cores}.html"
        options = ["--conditions", "clean,room+babble", "--scores", scores, "--report", report]
        result = evaluate(folder, *EAR, *options, "--json")
        assert result.exit_code == 0, result.output
        assert "Testing: 24/24" in result.stderr
        return result.stdout, scores.read_bytes(), report.read_text()

    printed, _, report = alone = outputs(1)
    assert outputs(2) == alone
    assert "The rooms are simulated" in report
    assert "The rooms are simulated" in str(json.loads(printed))
    assert str(tmp_path) not in report
    rows = read_scores(tmp_path / "1.tsv")
    assert len(rows) == 2 * 3 * 24
    assert rows[0] | {"score": None} == {
        "condition": "clean",
        "speaker": "Ann",
        "path": "Ann/2.wav",
        "score": None,
        "match": "1",
    }


def test_a_speaker_who_fails_to_enrol_keeps_their_rows_as_non_matches(folder, tmp_path):
    for take in ("bob/0.wav", "bob/1.wav"):
        record(folder / take, 0 * hum(1))
    assert "bob (silent)" in evaluate(folder, *EAR, "--scores", tmp_path / "out").stdout
    rows = read_scores(tmp_path / "out")
    lost = [(float(row["score"]), row["match"]) for row in rows if row["speaker"] == "bob"]
    assert lost == [(min(float(row["score"]) for row in rows), "0")] * 24


def test_the_plug_ins_in_the_manual_work(folder, tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    (mine := tmp_path / "mine.py").write_text(textwrap.dedent(code))
    options = ["--system", f"{mine}:LongTermSpectrum", "--conditions", f"{mine}:dropouts"]
    options += ["--tests", 1]
    assert "spectrum on hums" in evaluate(folder, *options).stdout
    assert "mine.py is an input" in evaluate(folder, *options, "--scores", mine).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scores", "hums/clips.tsv"], "is an input"),
        (["--report", "link"], "is an input"),
        (["--report", "hums/Ann/0.wav"], "is an input"),
        (["--scores", "out", "--report", "./out"], "a file of its own"),
        (["--report", "nowhere/out.html"], "cannot be written"),
        (["--scores", "old.tsv", "--conditions", "clean,fone"], "Did you mean phone?"),
        (["--scores", "old.tsv", "--weights", "room=1"], "not among the conditions"),
        (["--scores", "old.tsv", "--system", "builtins:object"], "needs `about`"),
        (["--scores", "old.tsv", *EAR], "a name of its own"),
    ],
)
def test_a_mistake_is_refused_before_any_work_and_harms_no_file(
    folder, tmp_path, monkeypatch, options, cause
):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.chdir(tmp_path)
    Path("link").hardlink_to("hums/clips.tsv")
    Path("old.tsv").write_text("last week's")
    before = files()
    result = evaluate(folder, *EAR, *options)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert "Enrolling" not in result.stderr
    assert files() == before


def test_an_engine_that_enrols_nobody_says_why(folder):
    result = evaluate(folder, "--engine", "builtin")
    assert result.exit_code == 2
    assert "builtin enrolled nobody who has test clips. It refused Ann (too short)" in result.stderr
    assert "It needs 12 s of speech, in clips of 2 s or more." in result.stderr


def test_a_calibration_of_one_engine_chooses_it_and_is_named_in_its_description(folder, tmp_path):
    (own := tmp_path / "office").mkdir()
    for file in calibration_files("builtin"):
        shutil.copy(file, own)
    assert "builtin enrolled nobody" in evaluate(folder, "--calibration", own).stderr
    assert "the calibration in office" in EngineSystem("builtin", None, own).about.description
    assert "calibration" not in EngineSystem("builtin").about.description


def test_conditions_are_listed_without_a_corpus():
    assert re.search(r"standard +clean, noise, room, phone", evaluate("--list-conditions").stdout)


@pytest.mark.corpus
def test_a_trial_is_the_check_that_a_login_makes(corpora, tmp_path):
    options = ["--engine", "builtin", "--speakers", 2, "--tests", 1, "--scores", tmp_path / "out"]
    result = evaluate(corpora / "dev", *options)
    assert "builtin was calibrated on 2 of these 2 speakers" in " ".join(result.stdout.split())
    corpus, engine = open_corpus(corpora / "dev"), load_engine("builtin")
    first, second, *_ = read_scores(tmp_path / "out")
    takes = [clip for clip in corpus.having(Role.ENROL) if clip.speaker == first["speaker"]]
    voiceprint = checks.enrol(engine, [checks.Take(clip.decode()) for clip in takes])
    for row in (first, second):
        (clip,) = [clip for clip in corpus.clips if clip.listed == row["path"]]
        login = checks.verify(engine, voiceprint, clip.decode(), text=None)
        assert float(row["score"]) == pytest.approx(login.score, abs=1e-3)
        assert row["match"] == str(int(login.outcome is Outcome.ACCEPT))


@pytest.mark.corpus
def test_the_baseline_is_the_cosine_of_the_bare_networks_outputs(corpora, speaker_model):
    take, test = (
        Utterance(clip.decode(), "") for clip in open_corpus(corpora / "accented").clips[:2]
    )
    network = NeuralEmbedder(speaker_model)
    outputs = [network.run_network(log_mel(power_spectra(u.samples), 80)) for u in (take, test)]
    for system in baselines(speaker_model):
        a, b = np.maximum(outputs, 0) if network.rectified and system.as_exported else outputs
        models = [system.enrol("ann", [take])]
        (answer,) = system.compare(models, test)
        assert answer.score == pytest.approx(a @ b / np.sqrt((a @ a) * (b @ b)), abs=1e-5)
        assert system.compare(models, Utterance(test.samples[:100], ""))[0].cannot_tell

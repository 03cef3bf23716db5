from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from sayso.cli import main
from sayso.cli.lab_runs import write_reports
from tests.support.trials import gaussian_trials
from tests.voicelab.hummers import make_corpus
from voicelab.trials import Evaluation


@pytest.fixture(autouse=True)
def _beside_a_corpus(tmp_path, monkeypatch):
    make_corpus(tmp_path / "hums")
    monkeypatch.chdir(tmp_path)


def calibrate(*options):
    return CliRunner().invoke(main, ["lab", "calibrate", "hums", "--engine", "builtin", *options])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "new/own"], "Calibration needs 20"),
        (["--out", "new/own", "--report", "new/own/r.html", "--det", "new/d.svg"], "needs 20"),
        (["--out", "hums/clips.tsv/own"], "cannot be written: Not a directory"),
        (["--out", "own", "--report", "own/deeper/r.html"], "cannot be written"),
        (["--out", "own", "--report", "own"], "a file of its own"),
        (["--out", "own", "--report", "own/builtin.json"], "a file of its own"),
        (["--out", "own", "--det", "hums/clips.tsv"], "is an input"),
    ],
)
def test_a_refused_calibration_makes_no_folder(options, cause):
    result = calibrate(*options)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert list(Path().iterdir()) == [Path("hums")]


def test_no_output_replaces_the_speaker_model(monkeypatch):
    (weights := Path("campplus.onnx")).write_text("weights")
    monkeypatch.setattr("sayso.cli.calibrate.weights_of", lambda _: weights)
    assert "is an input" in calibrate("--out", "own", "--report", "campplus.onnx").stderr


def test_a_report_names_the_command_that_made_it(tmp_path):
    @click.command("calibrate", params=main.commands["lab"].commands["calibrate"].params)
    def reporting(report, det, **_):
        write_reports(Evaluation(trials=(gaussian_trials(),)), report=report, det=det)

    options = [tmp_path / "hums", "--engine", "builtin", "--out", "own", "--cache", "kept"]
    CliRunner().invoke(reporting, [*map(str, options), "--report", "r.html"])
    assert ">sayso lab calibrate hums --engine builtin --out own<" in Path("r.html").read_text()

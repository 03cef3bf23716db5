"""The file of scores: a row for each trial of the system under test."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from voicelab.report.wording import printable
from voicelab.trials import Evaluation, Trials

# A sign before a plain name, as in +4420 or -Xa1/2.wav, computes nothing, and such rows must join.
_FORMULA = re.compile(r" *([=\uff1d]|[-+@\uff0b\uff0d\uff20].*[^\w ./\\-])")


def write_scores(evaluation: Evaluation, path: Path) -> None:
    tested = [trials for trials in evaluation.trials if trials.system == evaluation.systems[0]]
    # Other programs choke on infinities, so a missing score is written as one below all others.
    lowest = min(_lowest_score(trials) for trials in tested)
    floor = math.floor(lowest - max(1, abs(lowest)))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("condition\tspeaker\tpath\tscore\tmatch\n")
        for trials in tested:
            condition, paths = _cell(trials.condition), [_cell(each) for each in trials.paths]
            # Enough digits to give back the very number, so that no ties are made or lost.
            digits = ".9g" if trials.scores.dtype == np.float32 else ""
            rows = zip(
                trials.claimed, trials.tried, trials.counted_scores(), trials.matches, strict=True
            )
            for speaker, tried, scores, matches in rows:
                start = f"{condition}\t{_cell(speaker)}"
                file.writelines(
                    f"{start}\t{paths[column]}\t{max(score, floor):{digits}}\t{match:d}\n"
                    for column, score, match in zip(
                        np.flatnonzero(tried).tolist(),
                        scores[tried].tolist(),
                        matches[tried].tolist(),
                        strict=True,
                    )
                )
            file.writelines(
                f"{condition}\t{_cell(speaker)}\t{paths[column]}\t{floor}\t0\n"
                for speaker, column in _lost_trials(trials)
            )


def _lost_trials(trials: Trials) -> Iterator[tuple[str, int]]:
    """Those of speakers with no voiceprint. Without them, refusing hard voices would pay."""
    every_pair = trials.tried.all()
    for speaker in trials.failed_to_enrol:
        for column, owner in enumerate(trials.owners):
            if every_pair or owner == speaker:
                yield speaker, column


def _lowest_score(trials: Trials) -> float:
    return float(trials.scores.min(where=trials.tried & np.isfinite(trials.scores), initial=0))


def _cell(text: str) -> str:
    """Leave text as it is, unless a reader of tables would take it for more or less than a cell."""
    text = printable(text)
    if _FORMULA.match(text):
        return f"'{text}"
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text

"""Sets systems that need no fitting beside a cross-validation, on the very same trials."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from voicelab.conditions import Condition
from voicelab.corpus import Corpus
from voicelab.evaluation import Progress, evaluate
from voicelab.systems import System
from voicelab.trials import Evaluation, Trials


def beside(
    held_out: Evaluation,
    systems: Sequence[System[Any]],
    corpora: Sequence[Corpus],
    conditions: Mapping[str, Condition],
    progress: Progress,
) -> Evaluation:
    """The first of `systems` becomes the baseline."""
    ours = {(trials.corpus, trials.condition): trials for trials in held_out.trials}
    runs = [
        evaluate(systems, corpus, conditions, progress=progress)
        for corpus in corpora
        if any(corpus.name == name for name, _ in ours)
    ]
    theirs = [on_trials_of(ours[t.corpus, t.condition], t) for run in runs for t in run.trials]
    return replace(
        held_out,
        trials=(*held_out.trials, *theirs),
        baseline=systems[0].about.name,
        notes=tuple(dict.fromkeys(note for run in (held_out, *runs) for note in run.notes)),
        descriptions={k: v for run in (held_out, *runs) for k, v in run.descriptions.items()},
    )


def on_trials_of(pattern: Trials, whole: Trials) -> Trials:
    row = {speaker: number for number, speaker in enumerate(whole.claimed)}
    column = {path: number for number, path in enumerate(whole.paths)}
    kept = [number for number, speaker in enumerate(pattern.claimed) if speaker in row]
    claimed = tuple(pattern.claimed[number] for number in kept)
    block = np.ix_([row[speaker] for speaker in claimed], [column[p] for p in pattern.paths])
    return replace(
        whole,
        claimed=claimed,
        paths=pattern.paths,
        owners=pattern.owners,
        scores=whole.scores[block],
        matches=whole.matches[block],
        cannot_tell=whole.cannot_tell[block],
        tried=whole.tried[block] & pattern.tried[kept],
    )

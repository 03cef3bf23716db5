"""Tries each test clip under each condition. It is decoded once, and degraded once a condition."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicelab.conditions import Condition, degrade
from voicelab.corpus import Clip
from voicelab.evaluation.stages import Stage
from voicelab.systems import Answer, System, Utterance

_ANSWER = np.dtype([("score", np.float64), ("match", np.bool_), ("cannot_tell", np.bool_)])

Answers = NDArray[np.void]  # With the fields of _ANSWER.


@dataclass(frozen=True, slots=True)
class Enrolled:
    system: System[Any]
    models: Sequence[object]


def compare_all(
    enrolled: Sequence[Enrolled],
    tried: Sequence[NDArray[np.bool_]],
    clips: Sequence[Clip],
    conditions: Mapping[str, Condition],
    stage: Stage,
) -> list[Answers]:
    """Return each system's answers, of shape (n_conditions, n_models, n_clips)."""
    answers = [_blank(len(conditions), *pairs.shape) for pairs in tried]
    items = [(clip, [pairs[:, column] for pairs in tried]) for column, clip in enumerate(clips)]
    with stage.run(partial(_try_clip, enrolled, conditions), items) as results:
        for column, of_clip in enumerate(results):
            for of_system, found in zip(answers, of_clip, strict=True):
                of_system[:, :, column] = found
    return answers


def _try_clip(
    enrolled: Sequence[Enrolled],
    conditions: Mapping[str, Condition],
    item: tuple[Clip, Sequence[NDArray[np.bool_]]],
) -> list[Answers]:
    clip, wanted = item
    answers = [_blank(len(conditions), len(own.models)) for own in enrolled]
    if not any(rows.any() for rows in wanted):
        return answers
    samples = clip.decode()
    for place, (name, condition) in enumerate(conditions.items()):
        utterance = Utterance(degrade(name, condition, clip, samples), clip.text)
        for own, rows, found in zip(enrolled, wanted, answers, strict=True):
            if models := list(compress(own.models, rows)):
                given = own.system.compare(models, utterance)
                found[place, rows] = [_fields(a) for a, _ in zip(given, models, strict=True)]
    return answers


def _fields(answer: Answer) -> tuple[float, bool, bool]:
    if answer.score is not None and not math.isfinite(answer.score):
        return -math.inf, False, True
    score = -math.inf if answer.score is None else answer.score
    return score, answer.match and not answer.cannot_tell, answer.cannot_tell


def _blank(*shape: int) -> Answers:
    return np.full(shape, np.array((-math.inf, False, False), _ANSWER))

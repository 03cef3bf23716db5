"""Results by speaker. Goats are hard to recognise, lambs easy to imitate, and wolves imitate."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicelab.analysis.figures import Record, SpeakerResult
from voicelab.analysis.sides import Side

WORST_SHARE = 0.05
FEWEST_TO_RANK = 10


def speaker_results(
    speakers: Sequence[str], genuine: Side, impostor: Side
) -> tuple[SpeakerResult, ...]:
    own = _records(genuine, genuine.claimed, len(speakers))
    as_target = _records(impostor, impostor.claimed, len(speakers))
    as_impostor = _records(impostor, impostor.owners, len(speakers))
    animals = {
        "goat": _worst(own, sign=-1),
        "lamb": _worst(as_target, sign=1),
        "wolf": _worst(as_impostor, sign=1),
    }
    return tuple(
        SpeakerResult(
            speaker=speaker,
            genuine=own[number],
            as_target=as_target[number],
            as_impostor=as_impostor[number],
            animals=tuple(animal for animal, numbers in animals.items() if number in numbers),
        )
        for number, speaker in enumerate(speakers)
    )


def _records(side: Side, speakers: NDArray[np.int32], n_speakers: int) -> list[Record]:
    scored = np.isfinite(side.scores)
    trials, errors, counts = (
        np.bincount(chosen, minlength=n_speakers)
        for chosen in (speakers, speakers[side.errors], speakers[scored])
    )
    sums = np.bincount(speakers[scored], side.scores[scored], n_speakers)
    return [
        Record(
            mean_score=float(sums[number] / counts[number]) if counts[number] else None,
            errors=int(errors[number]),
            trials=int(trials[number]),
        )
        for number in range(n_speakers)
    ]


def _worst(records: Sequence[Record], *, sign: int) -> set[int]:
    """Return those with the highest signed mean score. A tie with the rest singles nobody out."""
    badness = {
        number: sign * (-math.inf if record.mean_score is None else record.mean_score)
        for number, record in enumerate(records)
        if record.trials
    }
    if len(badness) < FEWEST_TO_RANK:
        return set()
    worst_of_rest = sorted(badness.values())[-1 - math.ceil(WORST_SHARE * len(badness))]
    return {number for number, value in badness.items() if value > worst_of_rest}

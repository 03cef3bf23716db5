"""A threshold for a system that only scores, such as the baseline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voicelab.metrics import threshold_for
from voicelab.trials import CLEAN, Trials

_FALSE_MATCH_RATE = 0.0001


def decide_with_hindsight(of_system: Sequence[Trials]) -> tuple[list[Trials], str]:
    """Set it on the clean trials and freeze it for the rest. Return those, and a note."""
    basis = next((trials for trials in of_system if trials.condition == CLEAN), of_system[0])
    scores = basis.scores[basis.impostor]
    if not np.isfinite(scores).any():
        return list(of_system), f"{basis.system} scored no impostor, so it has no threshold."
    threshold = threshold_for(scores, _FALSE_MATCH_RATE)
    decided = [
        replace(t, threshold=threshold, matches=(t.scores >= threshold) & ~t.cannot_tell)
        for t in of_system
    ]
    aim = (
        f"{_FALSE_MATCH_RATE:.2%} false matches in this run's"
        if len(scores) * _FALSE_MATCH_RATE >= 1
        else f"no false match in this run's {len(scores):,}"
    )
    return decided, (
        f"{basis.system} has no threshold of its own. It was given the best one for {aim} "
        f"{basis.condition} impostor trials, which favours it."
    )

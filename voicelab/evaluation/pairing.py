"""Which clips are tried against which voiceprints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def pairs_to_try(
    claimed: Sequence[str], owners: Sequence[str], *, impostor_trials: int | None, seed: int
) -> NDArray[np.bool_]:
    """Return all pairs, or every genuine one and that many others, spread evenly over the clips.

    Returns: shape (len(claimed), len(owners)).
    """
    genuine: NDArray[np.bool_] = np.equal.outer(np.array(claimed, object), np.array(owners, object))
    if impostor_trials is None or impostor_trials >= np.count_nonzero(~genuine):
        return np.ones_like(genuine)
    rng = np.random.default_rng(seed)
    # Each clip takes its rivals in an order of its own, and clips take turns in a random order.
    rounds = (rng.random(genuine.shape, np.float32) + 2 * genuine).argsort(axis=0).argsort(axis=0)
    turns = rounds * len(owners) + rng.permutation(len(owners))
    too_late = int(np.partition(turns[~genuine], impostor_trials)[impostor_trials])
    return np.asarray(genuine | (turns < too_late), np.bool_)

"""Trials with known statistics, for testing the lab's figures without any speech."""

import numpy as np

from voicelab.trials import Trials


def trials_from(scores, claimed, owners, *, threshold=0.0, **fields):
    scores = np.array(scores, dtype=float).reshape(len(claimed), len(owners))
    defaults = {
        "system": "engine",
        "corpus": "corpus",
        "condition": "clean",
        "paths": tuple(f"{owner}/{number}.wav" for number, owner in enumerate(owners)),
        "matches": np.isfinite(scores) & (scores >= np.reshape(threshold, (-1, 1))),
        "cannot_tell": np.isneginf(scores),
        "tried": np.ones(scores.shape, dtype=bool),
    }
    return Trials(
        claimed=tuple(claimed),
        owners=tuple(owners),
        scores=scores,
        threshold=threshold,
        **defaults | fields,
    )


def gaussian_trials(*, speakers=20, clips=10, distance=4.0, clustering=0.0, seed=0, **fields):
    """Scores of unit variance, `distance` apart around zero, so the EER is Phi(-distance / 2).

    `clustering` is the share of the variance that belongs to the pair of speakers.
    """
    rng = np.random.default_rng(seed)
    owners = np.repeat(np.arange(speakers), clips)
    by_pair = rng.normal(size=(speakers, speakers))
    by_pair = (np.triu(by_pair) + np.triu(by_pair, 1).T)[:, owners]
    noise = clustering**0.5 * by_pair + (1 - clustering) ** 0.5 * rng.normal(size=by_pair.shape)
    scores = noise + distance * ((np.arange(speakers)[:, None] == owners) - 0.5)
    names = [f"s{number:02}" for number in range(speakers)]
    return trials_from(scores, names, [names[owner] for owner in owners], **fields)

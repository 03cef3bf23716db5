"""The genuine and the impostor trials, each as flat arrays in order of score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicelab.trials import Trials


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Side:
    """Every array has shape (n_trials,). Speakers are numbered."""

    is_genuine: bool
    scores: NDArray[np.float64]  # Rising.
    claimed: NDArray[np.int32]
    owners: NDArray[np.int32]
    errors: NDArray[np.bool_]  # By the system's own decision.
    cannot_tell: NDArray[np.bool_]
    repeats: float  # How often a trial was made, on average. Cross-validation may repeat them.

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def distinct(self) -> int:
        return round(len(self) / self.repeats)

    def errors_at(self, threshold: float) -> NDArray[np.bool_]:
        return self.scores < threshold if self.is_genuine else self.scores >= threshold

    def within(self, members: NDArray[np.intp], n_speakers: int) -> "Side":
        """Return the trials among these speakers, who are numbered afresh."""
        number = np.full(n_speakers, -1, dtype=np.int32)
        number[members] = np.arange(len(members))
        claimed, owners = number[self.claimed], number[self.owners]
        kept = (claimed >= 0) & (owners >= 0)
        return Side(
            is_genuine=self.is_genuine,
            scores=self.scores[kept],
            claimed=claimed[kept],
            owners=owners[kept],
            errors=self.errors[kept],
            cannot_tell=self.cannot_tell[kept],
            repeats=self.repeats,
        )


def split(trials: Trials, speakers: Sequence[str]) -> tuple[Side, Side]:
    """Return the genuine and the impostor side, with speakers numbered as in `speakers`."""
    number = {speaker: place for place, speaker in enumerate(speakers)}
    claimed = np.array([number[speaker] for speaker in trials.claimed], dtype=np.int32)
    owners = np.array([number[speaker] for speaker in trials.owners], dtype=np.int32)
    scores = trials.counted_scores()

    def side(chosen: NDArray[np.bool_], *, is_genuine: bool) -> Side:
        rows, columns = np.nonzero(chosen)
        order = np.argsort(scores[chosen], kind="stable")
        rows, columns = rows[order], columns[order]
        made = np.zeros((len(speakers), len(owners)), dtype=bool)
        made[claimed[rows], columns] = True
        return Side(
            is_genuine=is_genuine,
            scores=scores[rows, columns].astype(np.float64),
            claimed=claimed[rows],
            owners=owners[columns],
            errors=trials.matches[rows, columns] != is_genuine,
            cannot_tell=trials.cannot_tell[rows, columns],
            repeats=len(rows) / int(made.sum()) if len(rows) else 1,
        )

    return side(trials.genuine, is_genuine=True), side(trials.impostor, is_genuine=False)

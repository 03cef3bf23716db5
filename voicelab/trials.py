"""What an evaluation found, as plain data. Every figure and report is made from this alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

CLEAN = "clean"  # The condition on which the reference thresholds are set.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Trials:
    """One system on one corpus in one condition.

    A row is a voiceprint and a column is a test clip. Each matrix has shape (n_rows, n_columns).
    A trial is genuine where the row's speaker and the column's owner are the same string.
    """

    system: str
    corpus: str
    condition: str
    claimed: tuple[str, ...]  # Repeated cross-validation gives a speaker several rows.
    paths: tuple[str, ...]  # As the corpus lists them.
    owners: tuple[str, ...]  # Need not be enrolled: their clips are then only impostors.
    scores: NDArray[np.floating]  # Higher is more alike. Minus infinity where there is none.
    matches: NDArray[np.bool_]  # The system's own decision, at its frozen threshold.
    cannot_tell: NDArray[np.bool_]  # Never also a match.
    tried: NDArray[np.bool_]  # The other matrices mean nothing where this is false.
    threshold: float | NDArray[np.floating] | None = None  # One, one a row, or unknown.
    scores_are_llrs: bool = False  # Natural log-likelihood ratios.
    failed_to_enrol: tuple[str, ...] = ()  # These speakers have no row.
    # By speaker, then by kind: {"ann": {"sex": "f", "accent": "Scots"}}.
    groups: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shape = (len(self.claimed), len(self.paths))
        if len(self.owners) != len(self.paths):
            raise ValueError("each path needs one owner")
        if any(m.shape != shape for m in (self.scores, self.matches, self.cannot_tell, self.tried)):
            raise ValueError(f"each matrix must have the shape {shape}")
        if any(m.dtype != np.bool_ for m in (self.matches, self.cannot_tell, self.tried)):
            raise ValueError("matches, cannot_tell and tried must be boolean")
        if isinstance(self.threshold, np.ndarray) and self.threshold.shape != shape[:1]:
            raise ValueError("give one threshold, or one for each row")
        if (self.matches & self.cannot_tell & self.tried).any():
            raise ValueError("a trial cannot be both a match and 'cannot tell'")

    @property
    def genuine(self) -> NDArray[np.bool_]:
        return self.tried & self._same_speaker()

    @property
    def impostor(self) -> NDArray[np.bool_]:
        return self.tried & ~self._same_speaker()

    def counted_scores(self) -> NDArray[np.floating]:
        """Return the scores, with minus infinity for each trial that no threshold would accept.

        "Cannot tell" keeps its score only if that is under the threshold, and so explains it.
        """
        thresholds = np.reshape(-np.inf if self.threshold is None else self.threshold, (-1, 1))
        overruled = self.cannot_tell & (self.scores >= thresholds)
        return np.where(np.isfinite(self.scores) & ~overruled, self.scores, -np.inf)

    def numbered_speakers(self) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
        """Return all speakers, sorted, and the place among them of each row and each column."""
        speakers = sorted({*self.claimed, *self.owners})
        place = {speaker: number for number, speaker in enumerate(speakers)}
        rows = np.array([place[speaker] for speaker in self.claimed], dtype=np.intp)
        columns = np.array([place[speaker] for speaker in self.owners], dtype=np.intp)
        return speakers, rows, columns

    def _same_speaker(self) -> NDArray[np.bool_]:
        _, rows, columns = self.numbered_speakers()
        return np.equal.outer(rows, columns)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Evaluation:
    """The first system is the one under test. Reports keep the order of `trials`."""

    trials: tuple[Trials, ...]
    baseline: str | None = None  # The system that the others are compared with, if it ran.
    # How common each condition is in use, on any scale. One left out has none; empty is equal.
    weights: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # What a reader must know to trust the figures, as sentences.
    # A line about each system, corpus and condition, by its name.
    descriptions: Mapping[str, str] = field(default_factory=dict)
    command: str = ""  # What makes these figures again.

    def __post_init__(self) -> None:
        names = {(trials.system, trials.corpus, trials.condition) for trials in self.trials}
        if not names or len(names) != len(self.trials):
            raise ValueError("give one set of trials for each system, corpus and condition")
        if not all(0 <= weight < np.inf for weight in self.weights.values()):
            raise ValueError("weights must be finite and not negative")

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(trials.system for trials in self.trials))

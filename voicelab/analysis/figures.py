"""Every figure of an evaluation. Rates are shares of 1, and None is "cannot be measured here"."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from voicelab.analysis.shapes import Shapes


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float | None  # None if the data set no upper limit.


@dataclass(frozen=True, slots=True, kw_only=True)
class Rate(Estimate):
    high: float
    errors: int
    trials: int


@dataclass(frozen=True, slots=True, kw_only=True)
class OperatingPoint:
    threshold: float | None  # None if it is unknown, or differs between voiceprints.
    fmr: Rate | None
    fnmr: Rate | None
    hter: float | None
    dcf: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One system on one corpus in one condition."""

    system: str
    corpus: str
    condition: str
    speakers: int
    enrolled: int
    failed_to_enrol: tuple[str, ...]
    genuine_trials: int
    impostor_trials: int
    cannot_tell: Rate | None  # Of the genuine trials.
    shipped: OperatingPoint  # The system's own decisions.
    reference: Mapping[str, OperatingPoint]  # Empty without a clean condition to set them on.
    eer: Estimate | None = None
    eer_ratio: Estimate | None = None  # To the baseline's.
    min_dcf: Estimate | None = None
    cllr: Estimate | None = None
    min_cllr: float | None = None
    fnmr_at_fmr_1_in_1000: Estimate | None = None
    fnmr_at_fmr_1_in_10000: Estimate | None = None
    fnmr_at_zero_fmr: float | None = None
    fmr_at_zero_fnmr: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Overall:
    """One system on one corpus, over all conditions. Counts of errors are not weighted."""

    system: str
    corpus: str
    weights: Mapping[str, float]  # They sum to 1.
    shipped: OperatingPoint
    reference: Mapping[str, OperatingPoint]


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupResult:
    """The system under test, on the trials with both sides in one group."""

    corpus: str
    condition: str
    kind: str
    group: str
    speakers: int
    shipped: OperatingPoint
    eer: Estimate | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One speaker's trials in one part: as themselves, as the target, or as the impostor."""

    mean_score: float | None
    errors: int
    trials: int


@dataclass(frozen=True, slots=True, kw_only=True)
class SpeakerResult:
    speaker: str
    genuine: Record
    as_target: Record
    as_impostor: Record
    animals: tuple[str, ...]  # Any of goat, lamb and wolf. A sheep has none.


@dataclass(frozen=True, slots=True, kw_only=True)
class Zoo:
    """The system under test, speaker by speaker."""

    corpus: str
    condition: str
    speakers: tuple[SpeakerResult, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    baseline: str | None
    notes: tuple[str, ...]
    results: tuple[Result, ...]
    overall: tuple[Overall, ...]
    groups: tuple[GroupResult, ...]
    zoos: tuple[Zoo, ...]
    shapes: Mapping[tuple[str, str, str], Shapes]  # By system, corpus and condition.

    @property
    def system(self) -> str:
        """The system under test."""
        return self.results[0].system

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(result.system for result in self.results))

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(result.corpus for result in self.results))

    def result(self, system: str, corpus: str, condition: str) -> Result:
        by_name = {(each.system, each.corpus, each.condition): each for each in self.results}
        return by_name[system, corpus, condition]

    def results_on(self, corpus: str) -> dict[str, list[Result]]:
        """Return each condition's results, a system after the other."""
        by_condition: dict[str, list[Result]] = {}
        for result in self.results:
            if result.corpus == corpus:
                by_condition.setdefault(result.condition, []).append(result)
        return by_condition

    def shapes_of(self, result: Result) -> Shapes | None:
        return self.shapes.get((result.system, result.corpus, result.condition))

    def as_json(self) -> dict[str, Any]:
        """Return all but the shapes of the plots."""
        return {
            "baseline": self.baseline,
            "notes": list(self.notes),
            "results": [asdict(result) for result in self.results],
            "overall": [asdict(overall) for overall in self.overall],
            "groups": [asdict(group) for group in self.groups],
            "zoos": [asdict(zoo) for zoo in self.zoos],
        }

"""The settings that calibration does not fit, for each engine."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    shrinkage: float  # Towards plain cosine, in units of the mean variance.
    # How far the ways in which many speakers differ alike, such as sex, are damped as well.
    between_share: float
    nearest: int
    cohort_weight: float
    first_aim: float  # For false matches in the first corpus, which stands for people at large.
    # For those in any other. The promise is 0.1%, but the rate swings from one set of speakers
    # to the next, since a few pairs of similar voices make most false matches.
    worst_aim: float


RECIPES = {
    "neural": Recipe(
        shrinkage=3.0,
        between_share=0.3,
        nearest=12,
        cohort_weight=0.1,
        first_aim=0.0001,
        worst_aim=0.0008,
    ),
    "builtin": Recipe(
        shrinkage=0.7,
        between_share=0.0,
        nearest=12,
        cohort_weight=1.0,
        first_aim=0.0007,
        worst_aim=0.0007,
    ),
}

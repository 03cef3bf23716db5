"""Scales, and where their ticks go."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from voicelab.metrics import Rates

# In order of preference, as there is seldom room for all.
_RATE_TICKS = (
    *(1e-2, 1e-1, 1e-3, 1e-4, 1e-5, 1e-6),
    *(0.5, 0.9, 0.99, 0.2, 0.05, 0.02, 0.8, 0.005, 0.002, 0.0003),
)
_CHARACTER_WIDTH = 6.2


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float

    def place(self, values: ArrayLike) -> Rates:
        """Return 0 for the low end and 1 for the high one."""
        low, high = self._warp([self.low, self.high])
        return np.asarray((self._warp(values) - low) / (high - low))

    def ticks(self, length: float, *, level: bool) -> list[tuple[float, str]]:
        """Return values and labels that fit along a level or an upright axis of that length."""
        rough = (self.high - self.low) / max(2, length / (42 if level else 30))
        decade = 10 ** math.floor(math.log10(rough))
        step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= rough)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(n * step, f"{n * step:g}".replace("-", "\N{MINUS SIGN}")) for n in counts]

    def _warp(self, values: ArrayLike) -> Rates:
        return np.asarray(values, dtype=np.float64)


class RateAxis(Axis):
    """Spaced by normal deviate: two Gaussians make a straight DET curve, and rare errors show."""

    def ticks(self, length: float, *, level: bool) -> list[tuple[float, str]]:
        chosen: list[tuple[float, str]] = []
        for rate in _RATE_TICKS:
            label = f"{100 * rate:g}"
            fits = (
                length * abs(self.place(rate) - self.place(other))
                >= (len(label + text) * _CHARACTER_WIDTH / 2 + 5 if level else 15)
                for other, text in chosen
            )
            if self.low <= rate <= self.high and all(fits):
                chosen.append((rate, label))
        return sorted(chosen)

    def _warp(self, values: ArrayLike) -> Rates:
        return np.asarray(ndtri(np.clip(np.asarray(values, dtype=np.float64), 1e-12, 1 - 1e-12)))


@dataclass(frozen=True)
class Rows(Axis):
    """An upright axis of names. The first is at 0, and the next below it, at -1."""

    names: Sequence[str]

    def ticks(self, length: float, *, level: bool) -> list[tuple[float, str]]:
        return [(-row, name) for row, name in enumerate(self.names)]


def rate_axis(label: str, trials: int, shown: Iterable[float], *, high: float) -> RateAxis:
    """Reach below one error in that many trials, and above `high` if a shown rate needs it."""
    low = min(0.005, max(1e-6, 0.6 / max(1, trials)))
    top = max([high, *shown])
    return RateAxis(f"{label} (%)", low, min([0.99, *(at for at in _RATE_TICKS if at >= top)]))


def axis_around(label: str, values: Iterable[float]) -> Axis:
    low, high = min(values := list(values)), max(values)
    margin = (high - low) / 15 or max(1, abs(high)) / 2
    return Axis(label, low - margin, high + margin)

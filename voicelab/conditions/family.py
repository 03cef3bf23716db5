"""What a kind of condition declares, so that it can be listed and opened by name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from voicecore.audio import Samples
from voicelab.conditions.materials import Materials

Condition = Callable[[Samples, np.random.Generator], Samples]


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """The number after the @ in a name such as noise@5."""

    unit: str
    default: float
    lowest: float
    highest: float
    others: tuple[float, ...] = ()  # What a group runs besides the default.


@dataclass(frozen=True, slots=True, kw_only=True)
class Family:
    name: str
    summary: str
    # Given the setting, or 0 if it has none. What it returns is pickled for worker processes.
    make: Callable[[float, Materials], Condition]
    setting: Setting | None = None

    @property
    def members(self) -> list[str]:
        others = self.setting.others if self.setting else ()
        return [self.name, *(f"{self.name}@{value:g}" for value in others)]


def within_full_scale(samples: Samples) -> Samples:
    """Turn down what would clip, since clipping is not the condition under test."""
    return np.asarray(samples / max(1.0, float(np.abs(samples).max()) / 0.99), np.float32)


def as_loud_as(original: Samples, samples: Samples) -> Samples:
    gain = np.sqrt(np.mean(original**2) / max(float(np.mean(samples**2)), 1e-20))
    return within_full_scale(samples * gain)

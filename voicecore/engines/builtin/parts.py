"""The parts of an embedding. Each is weak alone, but they make different mistakes.

A change here or in a front end needs `sayso lab train`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from voicecore.dsp.bandwidth import Band
from voicecore.engines.builtin.covariance import LogCovariance
from voicecore.engines.builtin.front_ends import Bank, FrontEnd, Patches, Pulses, Slopes
from voicecore.engines.builtin.mixture import Supervector

Summary = LogCovariance | Supervector


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    front_end: FrontEnd
    n_axes: int  # Its share of the embedding, and so its weight in a score.
    n_gaussians: int = 0  # With none, frames are summed up by their covariance.
    n_coarse: int = 0

    @property
    def summary(self) -> type[Summary]:
        return Supervector if self.n_gaussians else LogCovariance


PARTS: Mapping[Band, tuple[Part, ...]] = {
    Band.WIDE: (
        Part("texture", Slopes(Bank(40, 7_800, 48, knee_hz=1_500), 32, 16), 176),
        Part("movement", Patches(Bank(40, 7_800, 32, knee_hz=1_500), 18), 96),
        Part("pulses", Pulses(200, 7_800, 64, 18), 104),
        Part("sounds", Slopes(Bank(40, 7_600, 24), 16, 16), 128, n_gaussians=64, n_coarse=24),
        Part("low", Slopes(Bank(20, 700, 20), 14, 10), 56, n_gaussians=32, n_coarse=16),
        Part("high", Slopes(Bank(3_000, 7_800, 24), 14, 10), 80, n_gaussians=32, n_coarse=16),
    ),
    Band.NARROW: (
        Part("texture", Slopes(Bank(300, 3_400, 32, knee_hz=1_500), 22, 14), 144),
        Part("movement", Patches(Bank(300, 3_400, 24, knee_hz=1_500), 14), 96),
        Part("pulses", Pulses(450, 3_200, 96, 13), 96),
        Part("sounds", Slopes(Bank(300, 3_400, 28), 18, 14), 160, n_gaussians=64, n_coarse=22),
        Part("low", Slopes(Bank(300, 1_400, 22), 14, 10), 64, n_gaussians=32, n_coarse=16),
        Part("high", Slopes(Bank(1_400, 3_400, 18), 12, 8), 80, n_gaussians=32, n_coarse=14),
    ),
}

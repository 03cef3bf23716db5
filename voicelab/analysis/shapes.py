"""What the plots show. Its size does not grow with the trials."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from voicelab.analysis.bootstrap import TAIL, spaced_corners
from voicelab.analysis.sides import Side
from voicelab.metrics import Curve, Rates, rates_at

_DET_CORNERS = 200
_BINS = 48
_STEPS_PER_BIN = 5
_BAND_FMRS = ndtr(np.linspace(-4.8, 0.9, 58))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Shapes:
    det: Curve
    band: Rates  # Shape (3, n): an FMR, and the 95% interval of the FNMR there.
    sweep: Curve  # At evenly spaced thresholds.
    bin_edges: Rates
    genuine_shares: Rates  # Of all genuine trials, scored or not, in each bin.
    impostor_shares: Rates


def shapes(genuine: Side, impostor: Side, curve: Curve, drawn: Curve) -> Shapes | None:
    """Return None if no trial has a score."""
    scores = np.concatenate([genuine.scores, impostor.scores])
    if not len(scores := scores[np.isfinite(scores)]):
        return None
    lowest, highest = scores.min(), scores.max()
    margin = (highest - lowest) / 50 or max(1, abs(highest)) / 2
    thresholds = np.linspace(lowest - margin, highest + margin, _BINS * _STEPS_PER_BIN + 1)
    fmr, fnmr = rates_at(genuine.scores, impostor.scores, thresholds)
    corners = spaced_corners(curve, _DET_CORNERS)[1:]
    return Shapes(
        det=Curve(curve.thresholds[corners], curve.fmr[corners], curve.fnmr[corners]),
        band=_band(drawn, _BAND_FMRS[len(impostor) * _BAND_FMRS >= 1]),
        sweep=Curve(thresholds, fmr, fnmr),
        bin_edges=thresholds[::_STEPS_PER_BIN],
        genuine_shares=np.diff(fnmr[::_STEPS_PER_BIN]),
        impostor_shares=-np.diff(fmr[::_STEPS_PER_BIN]),
    )


def _band(drawn: Curve, fmrs: Rates) -> Rates:
    fnmrs = [
        # The FMR falls along a curve, so the first point at or under a rate is the best there.
        fnmr[np.searchsorted(-fmr, -fmrs)]
        for fmr, fnmr in zip(drawn.fmr, drawn.fnmr, strict=True)
        if np.isfinite(fmr[0] + fnmr[0])
    ]
    return np.vstack([fmrs, np.quantile(fnmrs, [TAIL, 1 - TAIL], axis=0)])

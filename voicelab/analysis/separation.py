"""How well scores part genuine from impostor trials, whatever the threshold."""

import numpy as np

from voicelab.analysis.bootstrap import TAIL, Bootstrap
from voicelab.analysis.figures import Estimate
from voicelab.analysis.rates import binomial_interval
from voicelab.analysis.sides import Side
from voicelab.metrics import Rates, error_curve, llr_costs


class Separation:
    """Needs a trial on each side."""

    def __init__(self, genuine: Side, impostor: Side, bootstrap: Bootstrap) -> None:
        self._genuine, self._impostor, self._bootstrap = genuine, impostor, bootstrap
        self.curve = error_curve(genuine.scores, impostor.scores)
        self.drawn = bootstrap.curves(genuine, impostor, self.curve)
        self._usable = np.isfinite(self.drawn.fmr[:, 0] + self.drawn.fnmr[:, 0])
        self.eer_by_draw = self.drawn.equal_error_rate()

    def eer(self) -> Estimate:
        return self._rate(self.curve.equal_error_rate(), self.eer_by_draw)

    def min_dcf(self) -> Estimate:
        return self._rate(self.curve.min_detection_cost(), self.drawn.min_detection_cost())

    def fnmr_at(self, fmr: float) -> Estimate | None:
        """Return None if the impostor trials are too few to show so low a rate."""
        if self._impostor.distinct * fmr < 1:
            return None
        return self._rate(self.curve.lowest_fnmr(fmr), self.drawn.lowest_fnmr(fmr))

    def cllr(self) -> Estimate:
        value, by_draw = 0.0, np.zeros(len(self._usable))
        for side in (self._genuine, self._impostor):
            costs = llr_costs(side.scores, genuine=side.is_genuine) / 2
            value += float(costs.mean())
            by_draw += self._bootstrap.means(side, costs)
        return _percentiles(value, by_draw)

    def _rate(self, value: Rates, by_draw: Rates) -> Estimate:
        drawn = _percentiles(float(value), by_draw[self._usable])
        # No draw holds an error that the trials lack. So that few errors do not look certain, the
        # interval is at least that of independent genuine trials.
        low, high = binomial_interval(drawn.value, self._genuine.distinct)
        if self._genuine.claimed.min() == self._genuine.claimed.max():
            low, high = 0, 1
        return Estimate(value=drawn.value, low=min(low, drawn.low), high=max(high, drawn.high or 0))


def eer_ratio(
    eer: Estimate, by_draw: Rates, baseline: Estimate, baseline_by_draw: Rates
) -> Estimate | None:
    """Divide draw by draw, so that whatever makes a draw hard for both systems cancels."""
    if baseline.value == 0:
        return None
    if eer.value == 0:
        return Estimate(value=0, low=0, high=eer.high and eer.high / baseline.value)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(by_draw == baseline_by_draw, 1, by_draw / baseline_by_draw)
    return _percentiles(eer.value / baseline.value, ratios)


def _percentiles(value: float, by_draw: Rates) -> Estimate:
    usable = by_draw[~np.isnan(by_draw)]
    low, high = np.quantile(usable, [TAIL, 1 - TAIL], method="inverted_cdf")
    return Estimate(
        value=value,
        low=min(value, float(low)),
        high=max(value, float(high)) if np.isfinite(high) else None,
    )

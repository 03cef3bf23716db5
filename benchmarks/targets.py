"""A figure beside its target."""

import math


def against(what: str, value: float, *, at_least: float = 0, at_most: float = math.inf) -> str:
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    verdict = "meets" if at_least <= value <= at_most else "MISSES"
    return f"{what}: {value:.3g}, which {verdict} the target of {target}."

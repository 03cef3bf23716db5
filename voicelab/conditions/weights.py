"""How common each condition is in use, as a person writes it: clean=6,noise=3,phone=1."""

import math
from collections.abc import Collection

from voicelab.errors import BadConditionError


def read_weights(written: str, conditions: Collection[str]) -> dict[str, float]:
    weights = {}
    for pair in filter(str.strip, written.split(",")):
        name, _, number = map(str.strip, pair.partition("="))
        name = name if name in conditions else name.lower()
        if name not in conditions:
            raise BadConditionError(
                f"{name!r} has a weight, but is not among the conditions: {', '.join(conditions)}."
            )
        try:
            weights[name] = float(number)
        except ValueError:
            weights[name] = math.nan
        if not 0 <= weights[name] < math.inf:
            raise BadConditionError(f"Give {name} a weight of 0 or more, as in {name}=3.")
    if weights and not any(weights.values()):
        raise BadConditionError("At least one weight must be more than 0.")
    return weights

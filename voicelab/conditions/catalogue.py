"""Every condition by name. A new family is a file, and a line in `_BY_GROUP`."""

import difflib
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from voicecore.audio import Samples
from voicelab.conditions import babble, codecs, noises, rerecording, rooms, speaking, telephone
from voicelab.conditions.family import Family
from voicelab.errors import BadConditionError


def clean(samples: Samples, rng: np.random.Generator) -> Samples:
    return samples


_CLEAN = Family(name="clean", summary="The clip as it is", make=lambda *_: clean)
_BY_GROUP: Mapping[str, tuple[Family, ...]] = {
    "noises": (*noises.FAMILIES, *babble.FAMILIES),
    "rooms": (*rooms.FAMILIES, *rerecording.FAMILIES),
    "codecs": (*telephone.FAMILIES, *codecs.FAMILIES),
    "speaking": speaking.FAMILIES,
}


def _members(families: Iterable[Family]) -> list[str]:
    return [name for family in families for name in family.members]


FAMILIES = {f.name: f for group in [(_CLEAN,), *_BY_GROUP.values()] for f in group}
GROUPS = {
    "standard": ["clean", "noise", "room", "phone"],
    **{name: _members(families) for name, families in _BY_GROUP.items()},
    "all": _members(FAMILIES.values()),
}


def look_up(name: str) -> tuple[Family, float]:
    """Return the family and the setting that a name such as noise@5 stands for."""
    family_name, has_value, written = name.partition("@")
    if (family := FAMILIES.get(family_name)) is None:
        alike = difflib.get_close_matches(family_name, [*FAMILIES, *GROUPS], n=1)
        guess = f" Did you mean {alike[0]}?" if alike and alike[0] != family_name else ""
        raise BadConditionError(
            f"There is no condition called {name!r}.{guess} The conditions are "
            f"{', '.join(FAMILIES)}; the groups are {', '.join(GROUPS)}."
        )
    if (setting := family.setting) is None:
        if has_value:
            raise BadConditionError(f"{name}: {family.name} takes no number.")
        return family, 0
    try:
        value = float(written) if has_value else setting.default
    except ValueError:
        value = np.nan
    if not setting.lowest <= value <= setting.highest:
        raise BadConditionError(
            f"{name}: {family.name} takes a number from {setting.lowest:g} to "
            f"{setting.highest:g} ({setting.unit}), as in {family.name}@{setting.default:g}."
        )
    return family, value


def listing() -> Iterator[str]:
    yield "Conditions:"
    for family in FAMILIES.values():
        setting = family.setting
        name = f"{family.name}[@N]" if setting else family.name
        number = f" (N {setting.unit}, by default {setting.default:g})" if setting else ""
        yield f"  {name:<16}{family.summary}{number}"
    yield "Groups:"
    for group, members in GROUPS.items():
        yield f"  {group:<16}{'Clean, and every group' if group == 'all' else ', '.join(members)}"
    yield "A+B applies one after the other. FILE.py:NAME is a function of your own."

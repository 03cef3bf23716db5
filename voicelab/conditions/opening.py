"""From the names that a person types to conditions, and from those to degraded clips."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from voicecore.audio import Samples
from voicelab.conditions.babble import Babble
from voicelab.conditions.catalogue import GROUPS, look_up
from voicelab.conditions.family import Condition
from voicelab.conditions.materials import Materials
from voicelab.corpus import Clip
from voicelab.errors import BadConditionError
from voicelab.plugins import load_plugin


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain:
    """A condition opened by name: one step, or several that were joined by +."""

    steps: tuple[Condition, ...]
    description: str
    notes: tuple[str, ...]

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        for step in self.steps:
            samples = step(samples, rng)
        return samples

    def apart_from(self, speaker: str) -> "Chain":
        """Nobody talks over themselves."""
        steps = [s.apart_from(speaker) if isinstance(s, Babble) else s for s in self.steps]
        return replace(self, steps=tuple(steps))


@dataclass(frozen=True, slots=True)
class _Plugged:
    reference: str

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        # A copy, since the same clip goes on to the other conditions.
        changed = np.asarray(load_plugin(self.reference)(samples.copy(), rng), np.float32)
        if changed.ndim != 1 or not len(changed) or not np.isfinite(changed).all():
            raise BadConditionError(f"{self.reference} must return one row of finite samples.")
        return changed


def open_conditions(
    names: Iterable[str],
    *,
    noises: Path | None = None,
    rooms: Path | None = None,
    corpus: Path | None = None,
) -> Mapping[str, Condition]:
    """Open conditions and groups of them, in order. Without real sounds, they are simulated."""
    typed = [name.strip() for name in names if name.strip()]
    wanted = [member for name in typed for member in GROUPS.get(name.lower(), [name])]
    if not wanted:
        raise BadConditionError("Name at least one condition.")
    opened: dict[str, Chain] = {}
    for name in wanted:
        steps = [step.strip() if ":" in step else step.strip().lower() for step in name.split("+")]
        own = Materials(corpus=corpus, noises=noises, rooms=rooms)
        made, summaries = zip(*(_open(step, own) for step in steps), strict=True)
        label = "+".join(step.rpartition(":")[2] for step in steps)
        description = ". ".join([". Then: ".join(summaries), *own.sources]) + "."
        if label in opened and opened[label].description != description:
            raise BadConditionError(f"Two conditions are called {label}: rename your own.")
        opened[label] = Chain(steps=made, description=description, notes=tuple(own.notes))
    return opened


def notes_on(conditions: Mapping[str, Condition]) -> list[str]:
    """Return what a reader should be warned of, such as that the rooms are simulated."""
    chains = [chain for chain in conditions.values() if isinstance(chain, Chain)]
    return list(dict.fromkeys(note for chain in chains for note in chain.notes))


def describe(conditions: Mapping[str, Condition]) -> dict[str, str]:
    return {name: c.description for name, c in conditions.items() if isinstance(c, Chain)}


def degrade(name: str, condition: Condition, clip: Clip, samples: Samples) -> Samples:
    """Apply a condition, alike in every run, for every system and wherever the corpus lies."""
    # Without the setting, so that noise@5 and noise@20 differ only in level.
    family = re.sub(r"@[^+]*", "", name)
    identity = repr((family, clip.speaker.casefold(), clip.path.name, len(samples)))
    rng = np.random.default_rng(list(hashlib.sha256(identity.encode()).digest()))
    if isinstance(condition, Chain):
        condition = condition.apart_from(clip.speaker)
    return condition(samples, rng)


def _open(step: str, materials: Materials) -> tuple[Condition, str]:
    if ":" in step:
        load_plugin(step)
        return _Plugged(step), f"The plug-in {Path(step).name}"
    family, value = look_up(step)
    setting = f", {value:g} {family.setting.unit}" if family.setting else ""
    return family.make(value, materials), family.summary + setting

"""An operator's own system. Each process makes its own, so only models need to be pickled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from voicelab.errors import BadPluginError
from voicelab.plugins import load_plugin
from voicelab.systems.interface import About, Answer, System, Utterance


@dataclass(frozen=True, slots=True)
class PluggedSystem:
    reference: str  # Of a class or function that takes no arguments and gives a System.

    @property
    def about(self) -> About:
        return _make(self.reference).about

    def enrol(self, speaker: str, takes: Sequence[Utterance]) -> object:
        return _make(self.reference).enrol(speaker, [_own_copy(take) for take in takes])

    def compare(self, models: Sequence[object], utterance: Utterance) -> Sequence[Answer]:
        answers = list(_make(self.reference).compare(models, _own_copy(utterance)))
        if len(answers) != len(models) or not all(isinstance(a, Answer) for a in answers):
            raise BadPluginError(f"{self.reference}: compare must give an Answer for each model.")
        return answers

    def forget(self, model: object) -> None:
        _make(self.reference).forget(model)


@cache
def _make(reference: str) -> System[Any]:
    system: System[Any] = load_plugin(reference)()
    if not isinstance(getattr(system, "about", None), About):
        raise BadPluginError(f"{reference} needs `about`, a voicelab.systems.About.")
    for method in ("enrol", "compare", "forget"):
        if not callable(getattr(system, method, None)):
            raise BadPluginError(f"{reference} needs a method called {method}.")
    return system


def _own_copy(utterance: Utterance) -> Utterance:
    """Other systems hear the same samples, so changing them in place must do no harm."""
    return Utterance(utterance.samples.copy(), utterance.text)

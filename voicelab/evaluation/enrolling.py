"""Enrols each speaker with each system, on clean speech."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from voicelab.corpus import Clip
from voicelab.errors import NotEnrolledError
from voicelab.evaluation.stages import Stage
from voicelab.systems import System, Utterance


@dataclass(frozen=True, slots=True, kw_only=True)
class Enrolment:
    speaker: str
    model: object = None
    refusal: str | None = None
    second_try: bool = False


def enrol_all(
    systems: Sequence[System[Any]],
    speakers: Sequence[Sequence[Clip]],
    stage: Stage,
    afterwards: ExitStack,
) -> list[list[Enrolment]]:
    """Return each system's enrolments, and have `afterwards` forget their models."""
    # A thread notes a model at once, so that an error elsewhere cannot leave it behind.
    here = stage.threads is not None
    work = partial(_enrol_speaker, systems, afterwards if here else None)
    enrolments: list[list[Enrolment]] = [[] for _ in systems]
    with stage.run(work, speakers) as results:
        for of_speaker in results:
            for system, own, enrolment in zip(systems, enrolments, of_speaker, strict=True):
                own.append(enrolment)
                if not here:
                    _forget_later(system, enrolment, afterwards)
    return enrolments


def _enrol_speaker(
    systems: Sequence[System[Any]], afterwards: ExitStack | None, clips: Sequence[Clip]
) -> list[Enrolment]:
    takes = [Utterance(clip.decode(), clip.text) for clip in clips]
    enrolments = []
    for system in systems:
        enrolments.append(_enrol(system, clips[0].speaker, takes))
        if afterwards is not None:
            _forget_later(system, enrolments[-1], afterwards)
    return enrolments


def _enrol(system: System[Any], speaker: str, takes: Sequence[Utterance]) -> Enrolment:
    try:
        return Enrolment(speaker=speaker, model=system.enrol(speaker, takes))
    except NotEnrolledError as error:
        refused = Enrolment(speaker=speaker, refusal=error.reason)
        sound = [take for place, take in enumerate(takes) if place not in error.faulty_takes]
    # A person would record the faulty takes again. Going on without them is the nearest thing.
    if not 0 < len(sound) < len(takes):
        return refused
    try:
        return Enrolment(speaker=speaker, model=system.enrol(speaker, sound), second_try=True)
    except NotEnrolledError:
        return refused


def _forget_later(system: System[Any], enrolment: Enrolment, afterwards: ExitStack) -> None:
    if enrolment.refusal is None:
        afterwards.callback(system.forget, enrolment.model)

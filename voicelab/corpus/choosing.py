"""Chooses enrolment and test clips, for a corpus that does not say which is which."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from voicecore.audio import RATE_HZ
from voicelab.corpus.clips import Clip, Role, by_speaker
from voicelab.wording import count, some_of

_WANTED_SECONDS = 20  # About what the enrolment page records.
_LEAST_SECONDS = 12
_SHORTEST_TAKE_SECONDS = 2


def choose_roles(clips: Sequence[Clip]) -> tuple[list[Clip], list[str]]:
    """Return the clips with roles, in their order, and notes that say what was chosen."""
    roles: dict[Clip, Role] = {}
    apart, together, unenrolled = [], [], []
    for speaker, own in by_speaker(clips).items():
        seconds = cache(_seconds)
        if takes := _from_earlier_sessions(own, seconds):
            apart.append(speaker)
            used = {take.session for take in takes}
            roles |= {clip: Role.UNUSED for clip in own if clip.session in used}
        elif takes := _first_takes(own[:-1], seconds):
            together.append(speaker)
        else:
            unenrolled.append(speaker)
        roles |= dict.fromkeys(takes, Role.ENROL)

    notes = [
        f"No roles were given, so each speaker enrols on their first {_WANTED_SECONDS} s or so, "
        f"in clips of {_SHORTEST_TAKE_SECONDS} s or more."
    ]
    if apart:
        notes.append(f"For {count(len(apart), 'speaker')}, the tests are from other sessions.")
    if together:
        notes.append(
            f"For {count(len(together), 'speaker')}, the tests are the remaining clips. These may "
            "share a session with the enrolment, which flatters the figures."
        )
    if unenrolled:
        notes.append(
            f"With less than {_LEAST_SECONDS} s to enrol on and a clip to spare, these speakers "
            f"are only impostors: {some_of(unenrolled)}."
        )
    return [replace(clip, role=roles.get(clip, Role.TEST)) for clip in clips], notes


def _from_earlier_sessions(clips: list[Clip], seconds: Callable[[Clip], float]) -> list[Clip]:
    """Use as few sessions as will do, and never the last."""
    sessions = list(dict.fromkeys(clip.session for clip in clips))
    earlier: list[Clip] = []
    for session in sessions[:-1]:
        earlier += [clip for clip in clips if clip.session == session]
        if takes := _first_takes(earlier, seconds):
            return takes
    return []


def _first_takes(clips: list[Clip], seconds: Callable[[Clip], float]) -> list[Clip]:
    takes, total = [], 0.0
    for clip in clips:
        if total < _WANTED_SECONDS and seconds(clip) >= _SHORTEST_TAKE_SECONDS:
            takes.append(clip)
            total += seconds(clip)
    return takes if total >= _LEAST_SECONDS else []


def _seconds(clip: Clip) -> float:
    return len(clip.decode()) / RATE_HZ

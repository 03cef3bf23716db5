"""What a reader must know about a run to trust its figures."""

from collections.abc import Iterator, Sequence

from voicelab.corpus import Corpus, Role, clip_digest
from voicelab.corpus.clips import by_speaker
from voicelab.evaluation.enrolling import Enrolment
from voicelab.systems import About
from voicelab.wording import count, some_of


def on_calibration(about: About, corpus: Corpus) -> Iterator[str]:
    if not about.fitted_on:
        return
    speakers = {clip.speaker for clip in corpus.clips if clip.role in (Role.ENROL, Role.TEST)}
    clips = by_speaker(corpus.clips)
    known = sum(
        any(clip_digest(clip) in about.fitted_on for clip in clips[speaker]) for speaker in speakers
    )
    if known:
        yield (
            f"{about.name} was calibrated on {known} of these {len(speakers)} speakers, so its "
            "figures here flatter it. For fair ones, use other speakers, or the cross-validated "
            "figures of `sayso lab calibrate`."
        )


def on_enrolment(about: About, enrolments: Sequence[Enrolment]) -> Iterator[str]:
    if refused := _refusals(enrolments):
        yield f"{about.name} did not enrol {count(len(refused), 'speaker')}: {some_of(refused)}."
    if again := [enrolment.speaker for enrolment in enrolments if enrolment.second_try]:
        yield (
            f"{about.name} enrolled {count(len(again), 'speaker')} only at a second try, without "
            f"the takes that it had refused: {some_of(again)}."
        )


def on_enrolling_nobody(about: About, enrolments: Sequence[Enrolment]) -> str:
    needs = f" It needs {about.enrols_on}." if about.enrols_on else ""
    refused = some_of(_refusals(enrolments))
    return f"{about.name} enrolled nobody who has test clips. It refused {refused}.{needs}"


def _refusals(enrolments: Sequence[Enrolment]) -> list[str]:
    return [
        f"{enrolment.speaker} ({enrolment.refusal.replace('_', ' ')})"
        for enrolment in enrolments
        if enrolment.refusal is not None
    ]

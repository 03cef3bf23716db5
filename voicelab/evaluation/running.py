"""An evaluation from start to end."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicelab.conditions import Condition, describe, notes_on
from voicelab.corpus import Corpus, Role
from voicelab.corpus.clips import by_speaker
from voicelab.errors import BadCorpusError, BadPluginError
from voicelab.evaluation import caveats
from voicelab.evaluation.comparing import Answers, Enrolled, compare_all
from voicelab.evaluation.enrolling import Enrolment, enrol_all
from voicelab.evaluation.hindsight import decide_with_hindsight
from voicelab.evaluation.pairing import pairs_to_try
from voicelab.evaluation.preflight import require_audio, require_trials
from voicelab.evaluation.stages import Progress, Stage
from voicelab.systems import About, System
from voicelab.trials import Evaluation, Trials
from voicelab.wording import count


@dataclass(frozen=True, slots=True, kw_only=True)
class _Plan:
    corpus: Corpus
    conditions: Mapping[str, Condition]
    impostor_trials: int | None
    seed: int
    progress: Progress


@dataclass(frozen=True, slots=True)
class _Findings:
    enrolments: Sequence[Enrolment]
    tried: NDArray[np.bool_]
    answers: Answers


def evaluate(
    systems: Sequence[System[Any]],
    corpus: Corpus,
    conditions: Mapping[str, Condition],
    *,
    impostor_trials: int | None = None,
    seed: int = 0,
    progress: Progress = lambda stage, done, total: None,
) -> Evaluation:
    """Try every test clip against every enrolled speaker, with each system in each condition.

    `impostor_trials` caps those of each condition, drawn by `seed`. The result does not depend
    on the number of cores or threads.
    """
    abouts = [system.about for system in systems]
    if len({about.name for about in abouts}) < len(abouts):
        raise BadPluginError("Each system needs a name of its own.")
    require_trials(corpus, repeats=len(systems) * len(conditions))
    require_audio(corpus, progress)

    plan = _Plan(
        corpus=corpus,
        conditions=conditions,
        impostor_trials=impostor_trials,
        seed=seed,
        progress=progress,
    )
    findings: dict[About, _Findings] = {}
    for threads in dict.fromkeys(about.threads for about in abouts):
        alike = {a: s for a, s in zip(abouts, systems, strict=True) if a.threads == threads}
        findings |= zip(alike, _run(alike, threads, plan), strict=True)

    trials: list[Trials] = []
    notes = [note for about in abouts for note in caveats.on_calibration(about, corpus)]
    notes += [*corpus.notes, *notes_on(conditions)]
    for about in abouts:
        own = list(_as_trials(about, findings[about], plan))
        notes += caveats.on_enrolment(about, findings[about].enrolments)
        if not about.decides:
            own, note = decide_with_hindsight(own)
            notes.append(note)
        trials += own
    if not all(found.tried.all() for found in findings.values()):
        notes.append(f"The impostor trials are a random sample of {impostor_trials:,}.")
    return Evaluation(trials=tuple(trials), notes=tuple(notes), descriptions=_lines(abouts, plan))


def _run(systems: Mapping[About, System[Any]], threads: int | None, plan: _Plan) -> list[_Findings]:
    """Run systems side by side on the same degraded audio, and then have them forget everyone."""
    tests = plan.corpus.having(Role.TEST)
    owners = [clip.speaker for clip in tests]
    speakers = list(by_speaker(plan.corpus.having(Role.ENROL)).values())
    enrolling = Stage(name="Enrolling", threads=threads, progress=plan.progress, calls_per_item=6)
    testing = Stage(
        name="Testing", threads=threads, progress=plan.progress, calls_per_item=len(plan.conditions)
    )
    with ExitStack() as afterwards:
        enrolments = enrol_all(list(systems.values()), speakers, enrolling, afterwards)
        enrolled, tried = [], []
        for (about, system), own in zip(systems.items(), enrolments, strict=True):
            models = {e.speaker: e.model for e in own if e.refusal is None}
            if models.keys().isdisjoint(owners):
                raise BadCorpusError(caveats.on_enrolling_nobody(about, own))
            enrolled.append(Enrolled(system, list(models.values())))
            tried.append(
                pairs_to_try(
                    [*models], owners, impostor_trials=plan.impostor_trials, seed=plan.seed
                )
            )
        answers = compare_all(enrolled, tried, tests, plan.conditions, testing)
    return list(map(_Findings, enrolments, tried, answers))


def _as_trials(about: About, found: _Findings, plan: _Plan) -> Iterator[Trials]:
    tests = plan.corpus.having(Role.TEST)
    paths = tuple(clip.listed or clip.path.name for clip in tests)
    owners = tuple(clip.speaker for clip in tests)
    for condition, answers in zip(plan.conditions, found.answers, strict=True):
        yield Trials(
            system=about.name,
            corpus=plan.corpus.name,
            condition=condition,
            claimed=tuple(e.speaker for e in found.enrolments if e.refusal is None),
            paths=paths,
            owners=owners,
            scores=answers["score"],
            matches=answers["match"],
            cannot_tell=answers["cannot_tell"],
            tried=found.tried,
            threshold=about.threshold,
            scores_are_llrs=about.scores_are_llrs,
            failed_to_enrol=tuple(e.speaker for e in found.enrolments if e.refusal is not None),
            groups=plan.corpus.groups,
        )


def _lines(abouts: Sequence[About], plan: _Plan) -> dict[str, str]:
    takes, tests = plan.corpus.having(Role.ENROL), plan.corpus.having(Role.TEST)
    lines = {
        plan.corpus.name: f"{count(len(by_speaker(takes)), 'speaker')} to enrol, and "
        f"{count(len(tests), 'test clip')} of {count(len(by_speaker(tests)), 'speaker')}.",
        **describe(plan.conditions),
        **{about.name: about.description for about in abouts},
    }
    return {name: line for name, line in lines.items() if line}

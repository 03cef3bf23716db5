"""One run of the lab on a service, boiled down to what a report holds."""

import numpy as np
from django.utils import timezone
from numpy.typing import NDArray

from bca.inspection.measurements import Measurement, Plan, Progress, Rate, UnmeasurableError
from bca.inspection.measuring.corpora import corpus_sha256, sendable, trial_clips
from bca.inspection.measuring.system import reaching
from bca.protocol.manifest import ServiceDescription
from voicelab.analysis import decision_rates, figures
from voicelab.conditions import open_conditions
from voicelab.corpus import open_corpus
from voicelab.errors import BadCorpusError
from voicelab.evaluation import evaluate
from voicelab.evaluation.caveats import on_calibration
from voicelab.trials import CLEAN, Trials

_MAX_NAME_LENGTH = 100


def measure_rates(service: ServiceDescription, plan: Plan, *, progress: Progress) -> Measurement:
    try:
        return _measure(service, plan, progress)
    except (BadCorpusError, OSError) as error:
        raise UnmeasurableError(str(error)) from error


def _measure(service: ServiceDescription, plan: Plan, progress: Progress) -> Measurement:
    whole = open_corpus(plan.corpus)
    corpus = sendable(whole, progress=progress)
    digest = corpus_sha256(corpus)
    with reaching(service) as system:
        (trials,) = evaluate(
            [system],
            corpus,
            open_conditions([CLEAN]),
            impostor_trials=plan.impostor_trials,
            seed=plan.seed,
            progress=lambda stage, done, total: progress(f"{stage}: {done:,} of {total:,}."),
        ).trials
    decided = decision_rates(trials)
    if not (decided.fmr and decided.fnmr):
        raise UnmeasurableError("It enrolled too few speakers to be measured.")
    return Measurement(
        corpus="".join(filter(str.isprintable, corpus.name))[:_MAX_NAME_LENGTH],
        corpus_sha256=digest,
        clips_left_out=len(trial_clips(whole)) - len(trial_clips(corpus)),
        speakers=len(trials.claimed),
        failed_to_enrol=len(trials.failed_to_enrol),
        impostor_budget=plan.impostor_trials,
        seed=plan.seed,
        calibrated_on_corpus=any(on_calibration(system.about, whole)),
        false_matches=_rate(decided.fmr, trials, trials.impostor),
        false_non_matches=_rate(decided.fnmr, trials, trials.genuine),
        measured_at=int(timezone.now().timestamp()),
    )


def _rate(found: figures.Rate, trials: Trials, side: NDArray[np.bool_]) -> Rate:
    rejected = side & ~trials.matches & ~trials.cannot_tell
    return Rate(
        errors=found.errors,
        trials=found.trials,
        low=found.low,
        high=found.high,
        cannot_tell=int(np.count_nonzero(side & trials.cannot_tell)),
        unheard=int(np.count_nonzero(rejected & np.isneginf(trials.scores))),
    )

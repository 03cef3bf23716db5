"""The full inspection, on which an officer decides."""

from datetime import datetime
from functools import partial

from bca.inspection import access, answers, thresholds
from bca.inspection.identity import check_identity
from bca.inspection.reports import Baseline, Checklist, Report
from bca.inspection.visits import Visit, visiting
from bca.inspection.voices import Hearing
from bca.protocol.manifest import ServiceDescription

LIMIT_S = 180

_STEPS = 16


def inspect(service: ServiceDescription, *, now: datetime) -> Report:
    """An outage raises `ServiceUnreachableError`. Call this outside any transaction."""
    checklist, baseline = Checklist(), None
    with visiting(service, limit_s=LIMIT_S, now=now) as visit:
        # Nothing more is sent to an address that has not shown that it is the applicant's.
        is_there = check_identity(visit, checklist, was_certified=False)
        if is_there and checklist.run("schemas", partial(answers.schemas, visit)):
            checklist.run("unknown_callers", partial(access.unknown_callers, visit))
            checklist.run("expired_tickets", partial(access.expired_tickets, visit))
            checklist.run("spent_tickets", partial(access.spent_tickets, visit))
            checklist.run("undeclared_categories", partial(access.undeclared_categories, visit))
            baseline = _check_voices(visit, checklist)
            checklist.run("no_biometric_data", partial(answers.no_biometric_data, visit))
    return Report(
        service=service.id,
        digest=service.digest,
        inspected_at=int(now.timestamp()),
        checks=tuple(checklist.checks),
        baseline=baseline,
    )


def _check_voices(visit: Visit, checklist: Checklist) -> Baseline | None:
    hearing, baseline = Hearing(visit), None

    def measure_twice() -> str:
        nonlocal baseline
        first, again = hearing.find_threshold(steps=_STEPS), Hearing(visit)
        again.own_voice()
        again.other_voice()
        baseline = thresholds.make_baseline(first, again.find_threshold(steps=_STEPS))
        return thresholds.describe(baseline)

    if checklist.run("own_voice", hearing.own_voice):
        tells_apart = checklist.run("other_voice", hearing.other_voice)
        checklist.run("wrong_words", hearing.wrong_words)
        checklist.run("irregular_audio", hearing.irregular_audio)
        if tells_apart:
            checklist.run("threshold", measure_twice)
        checklist.run("erasure", hearing.erasure)
    return baseline

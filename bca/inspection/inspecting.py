"""The full inspection, on which an officer decides."""

from datetime import datetime
from functools import partial

from bca.inspection import access, answers, thresholds
from bca.inspection.identity import check_identity
from bca.inspection.measurements import Measurement, Plan, Progress
from bca.inspection.reports import Baseline, Checklist, FaultError, Report
from bca.inspection.visits import Visit, visiting
from bca.inspection.voices import Hearing
from bca.protocol.manifest import ErrorRates, ServiceDescription
from bca.protocol.rates import each_rate, percent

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


def measure(
    service: ServiceDescription, report: Report, plan: Plan, *, progress: Progress
) -> Report:
    """Add error rates to a report. Only a service that has passed the rest hears real voices."""
    if not report.passed:
        return report
    from bca.inspection.measuring.rates import measure_rates

    checklist, measurement = Checklist(), None

    def check() -> str:
        nonlocal measurement
        measurement = measure_rates(service, plan, progress=progress)
        return _require_within_declared(measurement, service.error_rates)

    checklist.run("error_rates", check)
    checks = (*report.checks, *checklist.checks)
    return report.model_copy(update={"checks": checks, "measurement": measurement})


def _require_within_declared(measurement: Measurement, declared: ErrorRates) -> str:
    found = measurement.false_matches
    seen = (
        f"It accepted {found.errors:,} of {found.trials:,} impostors' recordings, which is "
        f"{each_rate(measurement.rates)[0]}. It declared {percent(declared.false_match)}."
    )
    if measurement.refutes(declared):
        raise FaultError(seen)
    if found.high > declared.false_match:
        return f"{seen} That is neither refuted nor confirmed."
    return seen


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

"""The light visit that monitoring repeats."""

from datetime import datetime
from functools import partial

from bca.inspection import answers, probes, thresholds
from bca.inspection.identity import check_identity
from bca.inspection.reports import Baseline, Check, Checklist, Report
from bca.inspection.visits import Visit, visiting
from bca.inspection.voices import Hearing
from bca.protocol.manifest import ServiceDescription

LIMIT_S = 90

_STEPS = 8


def observe(service: ServiceDescription, baseline: Report, *, now: datetime) -> list[Check]:
    """Return what has changed since that report. An outage raises `ServiceUnreachableError`."""
    with visiting(service, limit_s=LIMIT_S, now=now) as visit:
        checklist = Checklist()
        if not check_identity(visit, checklist, was_certified=True):
            return checklist.failed
        # A suspension stops every voice check, so one odd round of random probes is not enough.
        kinds = [probes.fresh.choice([*probes.SOUNDS])]
        probe = partial(_probe, visit, baseline.baseline, kinds)
        return probe() and probe()


def _probe(visit: Visit, baseline: Baseline | None, irregular_kinds: list[str]) -> list[Check]:
    checklist, hearing = Checklist(), Hearing(visit)
    if checklist.run("own_voice", hearing.own_voice):
        if checklist.run("other_voice", hearing.other_voice) and baseline:
            checklist.run(
                "threshold",
                lambda: thresholds.require_unchanged(
                    hearing.find_threshold(steps=_STEPS), baseline
                ),
            )
        checklist.run("wrong_words", hearing.wrong_words)
        checklist.run("irregular_audio", partial(hearing.irregular_audio, irregular_kinds))
        checklist.run("erasure", hearing.erasure)
    checklist.run("no_biometric_data", partial(answers.no_biometric_data, visit))
    return checklist.failed

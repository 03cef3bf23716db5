"""Probing a service, and what a mismatch means for the embedded one.

It is certified anew at every start, so it differs from its manifest only while the server is older
than the installed code or settings. That needs a restart and no officer, so it is an outage.
"""

from collections.abc import Iterable
from datetime import datetime

from bca import inspection as inspector
from bca.inspection import Check, Report
from bca.protocol.errors import ServiceUnreachableError
from bca.protocol.locations import is_embedded
from bca.protocol.manifest import ServiceDescription

_OF_IDENTITY = ("signed_challenge", "digest", "description")


class RestartNeededError(ServiceUnreachableError):
    code = "restart_needed"


def inspect(service: ServiceDescription, *, now: datetime) -> Report:
    report = inspector.inspect(service, now=now)
    _require_restarted(service, report.checks)
    return report


def observe(service: ServiceDescription, baseline: Report, *, now: datetime) -> list[Check]:
    changes = inspector.observe(service, baseline, now=now)
    _require_restarted(service, changes)
    return changes


def _require_restarted(service: ServiceDescription, checks: Iterable[Check]) -> None:
    mismatches = [each.detail for each in checks if not each.passed and each.name in _OF_IDENTITY]
    if mismatches and is_embedded(service.location):
        raise RestartNeededError(
            f"The verifier that is running is not the one that was last set up. {mismatches[0]} "
            "Restart `sayso serve`."
        )

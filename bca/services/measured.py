"""The error rates that inspections have measured, and how they bear on a description."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from bca.inspection import Measurement, Plan, Report
from bca.inspection.measurements import WARNING
from bca.protocol.manifest import MeasuredRates, ServiceDescription
from bca.protocol.rates import each_rate
from bca.services.models import Inspection


@dataclass(frozen=True, slots=True)
class Offer:
    """What officers are told before they have a service measured."""

    corpus: str
    impostor_trials: int
    warning: str = WARNING


@dataclass(frozen=True, slots=True)
class Comparison:
    """Pairs are of false matches, and false non-matches."""

    measurement: Measurement
    declared: tuple[str, str]
    measured: tuple[str, str]


def officers_plan() -> Plan | None:
    """Only the operator names a corpus, so no page can have the server read a folder."""
    if not settings.INSPECTION_CORPUS:
        return None
    folder = Path(settings.INSPECTION_CORPUS).expanduser().absolute()
    return Plan(folder, settings.INSPECTION_IMPOSTORS)


def offer() -> Offer | None:
    plan = officers_plan()
    return Offer(plan.corpus.name, plan.impostor_trials) if plan else None


def measurement_of(
    inspection: Inspection | None, service: ServiceDescription
) -> Measurement | None:
    """A measurement holds only for the service and digest that it was made on."""
    if not (inspection and inspection.report):
        return None
    report = Report.model_validate_json(inspection.report)
    is_same = (report.service, report.digest) == (service.id, service.digest)
    return report.measurement if is_same else None


def rates_of(inspection: Inspection | None, service: ServiceDescription) -> MeasuredRates | None:
    measurement = measurement_of(inspection, service)
    return measurement.rates if measurement else None


def comparison_of(inspection: Inspection | None) -> Comparison | None:
    if not (inspection and (measurement := measurement_of(inspection, inspection.service))):
        return None
    declared = inspection.service.error_rates
    return Comparison(measurement, each_rate(declared), each_rate(measurement.rates))


def newest_measured(service: ServiceDescription) -> Inspection | None:
    made = Inspection.objects.filter(service_id=service.id).exclude(corpus="")
    return next(
        (each for each in made.order_by("-requested_at") if measurement_of(each, service)), None
    )


def is_refuted(service: ServiceDescription) -> bool:
    """Tell whether the newest measurement of this digest belies the rate that it declares."""
    measurement = measurement_of(newest_measured(service), service)
    return bool(measurement and measurement.refutes(service.error_rates))

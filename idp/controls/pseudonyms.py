"""The names under which the log knows a person, and finding their records."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet

from bca.log import records
from bca.log.format import RecordType
from bca.log.models import Record
from bca.services.models import Service
from idp.accounts.models import Person

ACCOUNT_DELETED = "account_deleted"  # Why bodies were erased, as the log has it.

_OF_A_USE = (RecordType.USE_REQUESTED, RecordType.USE_CONCLUDED)


def services_knowing(person: Person) -> QuerySet[Service]:
    """The verifiers that the person has agreed to. Every use is under some consent."""
    agreed, enrolled = person.consents.values("service"), person.enrolments.values("service")
    return Service.objects.filter(Q(pk__in=agreed) | Q(pk__in=enrolled)).order_by("name")


def record_ids_of(person: Person) -> list[int]:
    pseudonyms = [person.alias(each) for each in Service.objects.values_list("pk", flat=True)]
    return sorted(Record.objects.filter(pseudonym__in=pseudonyms).values_list("pk", flat=True))


def records_of_uses(use_ids: Iterable[str]) -> list[Record]:
    return [record for record in records.records_about(use_ids) if record.type in _OF_A_USE]


def erase_bodies(record_ids: list[int], *, reason: str, now: datetime) -> None:
    for start in range(0, len(record_ids), 1000):
        chosen = Record.objects.filter(pk__in=record_ids[start : start + 1000])
        records.erase(chosen, reason=reason, now=now)

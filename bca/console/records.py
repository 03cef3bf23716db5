"""Finding records, and telling what each is."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from bca.console.ids import column_holding
from bca.console.names import OUTCOMES, READ, Names, in_words
from bca.console.paging import PAGE_SIZE, Search, without_index
from bca.console.periods import Period
from bca.log.format import Entry, RecordType, encode_time
from bca.log.models import Record

SERVICE_EVENTS = [kind for kind in RecordType if kind.startswith("service.")]
_FILTERS = ("outcome", "requester", "type", "category", "service")
_TELLING = ("action", "control", "role", "category", "purpose", "reason")  # The first one found.
_TONES = {"accept": "good", "passed": "good", "reject": "bad", "failed": "bad"}


@dataclass(frozen=True, slots=True)
class ShownRecord:
    record: Record
    names: Names

    COLUMNS = (
        *("index", "time", "type", "about", "pseudonym", "service", "service_name", "requester"),
        *("requester_name", "category", "outcome", "erased", "body"),
    )

    @property
    def body(self) -> dict[str, Any]:
        return body_of(self.record)

    @property
    def title(self) -> str:
        return in_words(self.record.type)

    @property
    def detail(self) -> str:
        body = self.body
        code = next((body[key] for key in _TELLING if body.get(key)), "")
        return in_words(str(code))

    @property
    def service(self) -> str:
        return self.names.service(self.record.service)

    @property
    def requester(self) -> str:
        return self.names.requester(self.record.requester)

    @property
    def outcome(self) -> str:
        return OUTCOMES.get(self.record.outcome, self.record.outcome)

    @property
    def tone(self) -> str:
        return _TONES.get(self.record.outcome, "")

    def exported(self) -> dict[str, object]:
        record = self.record
        worked_out = {
            "time": encode_time(record.time),
            "service_name": self.names.services.get(record.service, ""),
            "requester_name": self.names.requesters.get(record.requester, ""),
            "erased": not record.body,
            "body": self.body or None,
        }
        return {
            name: worked_out[name] if name in worked_out else getattr(record, name)
            for name in self.COLUMNS
        }


def body_of(record: Record | Entry) -> dict[str, Any]:
    """Return nothing for a body that is erased, or damaged: its proof then says which."""
    try:
        body = json.loads(record.body)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def search_records(period: Period, chosen: Mapping[str, Any]) -> Search[Record]:
    table = Record.objects.all()
    indexed = {name: chosen[name] for name in _FILTERS if name in chosen}
    rest = Q(index__isnull=False)
    if pasted := chosen.get("id"):
        indexed = _column_holding(pasted) | indexed
    elif chosen.get("reads") is None:
        rest &= ~Q(category=READ)
    if chosen.get("reads") == "only":
        rest &= Q(category=chosen.get("category", READ))
        indexed["category"] = READ
    return Search(table=table, time_field="time", period=period, indexed=indexed, rest=rest)


def _column_holding(pasted: str) -> dict[str, str]:
    if number := re.fullmatch(r"#?([0-9]{1,12})", pasted):
        return {"index": str(int(number[1]))}
    return column_holding(pasted, Record.objects.all(), "pseudonym", "about")


def about(*ids: object) -> QuerySet[Record]:
    wanted = [each for each in ids if each]
    return Record.objects.filter(about__in=wanted, index__isnull=False).order_by("time", "id")


def events_of(service_id: str, types: list[RecordType]) -> QuerySet[Record]:
    """By the index of types, as a service's own index is mostly uses."""
    return without_index(
        Record.objects.filter(type__in=types, index__isnull=False), service=service_id
    )


def request_of(record: Record) -> Record | None:
    """Return the record that began the use which this record tells of."""
    of_the_use = about(body_of(record).get("use"))
    return next((each for each in of_the_use if each.type == RecordType.USE_REQUESTED), None)


def related_to(record: Record) -> list[Record]:
    """Return the other records of the same use, consent, manifest or certificate."""
    body = body_of(request_of(record) or record)
    ids = (record.about, *(body.get(key) for key in ("use", "consent", "manifest")))
    return list(about(*ids).exclude(pk=record.pk)[:PAGE_SIZE])


def erasure_of(record: Record) -> Record | None:
    """Return the record that erased this one's body, if it does name this one."""
    eraser = record.erased_by
    return eraser if eraser and record.index in body_of(eraser).get("indexes", []) else None

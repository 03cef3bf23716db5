"""Asking of each use in a period whether it had consent and a valid manifest at its time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import Max, Min, QuerySet

from bca.audit.uses import REVIEWED_TYPES, Breach, Use, review
from bca.authority.models import Certificate
from bca.authority.senders import SENDING_ROLES
from bca.console.names import Names
from bca.console.periods import Period
from bca.console.records import about, body_of, events_of, request_of
from bca.log.export import entries
from bca.log.format import Entry, RecordType, encode_time
from bca.log.models import Record

_BATCH = 2000
_TO_CONCLUDE = timedelta(hours=1)  # No ticket lasts this long.
_STANDING = [RecordType.SERVICE_SUSPENDED, RecordType.SERVICE_RESUMED]
_MANIFESTS = [RecordType.MANIFEST_ISSUED, RecordType.MANIFEST_REVOKED]
_NAMING_A_CONSENT = (RecordType.USE_REQUESTED, RecordType.CONSENT_GIVEN)


@dataclass(frozen=True, slots=True)
class ShownUse:
    use: Use
    names: Names

    COLUMNS = (
        *("index", "time", "use", "pseudonym", "service", "service_name", "requester"),
        *("requester_name", "category", "outcome", "faults"),
    )

    @property
    def service(self) -> str:
        return self.names.service(self.use.service)

    @property
    def requester(self) -> str:
        return self.names.requester(self.use.requester or "")

    def exported(self) -> dict[str, object]:
        use = self.use
        values = (
            *(use.index, encode_time(use.time), use.id, use.pseudonym, use.service, self.service),
            *(use.requester, self.requester, use.category, use.outcome, " ".join(use.faults)),
        )
        return dict(zip(self.COLUMNS, values, strict=True))


@dataclass
class Check:
    """Reads the period's records and what they rest on, and none of the rest of the log."""

    period: Period
    percent_done: int = 0
    uses: int = 0
    faulty: int = 0
    erased: int = 0  # Uses of which only the time is left.

    def steps(self) -> Iterator[list[Use]]:
        """Yield the faulty uses of each batch. The counts grow meanwhile."""
        reviewed = review(self._entries(), whole=True)
        while batch := list(islice(reviewed, _BATCH)):
            uses = [use for use in batch if use.time in self.period and not _began_earlier(use)]
            faulty = [use for use in uses if use.faults]
            self.uses += len(uses)
            self.faulty += len(faulty)
            yield faulty

    def _entries(self) -> Iterator[Entry]:
        first, last = self._indexes()
        if first is None or last is None:
            return
        services = Record.objects.filter(type__in=_MANIFESTS + _STANDING)
        yield from _before(first, services)
        yield from _before(first, _of_revoked_senders())
        known: set[str] = set()
        for start in range(first, last + 1, _BATCH):
            rows = Record.objects.filter(index__range=(start, min(start + _BATCH - 1, last)))
            batch = [entry for entry in entries(rows) if entry.type in REVIEWED_TYPES]
            requests = [entry for entry in batch if entry.type == RecordType.USE_REQUESTED]
            # Also of one that is given again: its earlier terms must come before its new ones.
            naming = (each for each in batch if each.type in _NAMING_A_CONSENT)
            if first and (consents := set().union(*map(_consents_of, naming)) - known):
                known |= consents
                yield from _before(first, about(*consents))
            self.erased += sum(not each.body and self._covers(each) for each in requests)
            yield from batch
            self.percent_done = 100 * (start - first) // (last + 1 - first)

    def _indexes(self) -> tuple[int | None, int | None]:
        start, end, rows = self.period.start, self.period.end, Record.objects.all()
        if not start and not end:
            return 0, rows.aggregate(last=Max("index"))["last"]
        rows = rows.filter(time__gte=start) if start else rows
        rows = rows.filter(time__lt=end + _TO_CONCLUDE) if end else rows
        found = rows.aggregate(first=Min("index"), last=Max("index"))
        return found["first"], found["last"]

    def _covers(self, entry: Entry) -> bool:
        return datetime.fromisoformat(entry.time) in self.period


def use_told_by(record: Record) -> Use | None:
    """Judge the one use that a record tells of."""
    body = body_of(request_of(record) or record)
    if not body.get("use"):
        return None
    own = about(*(body.get(key) for key in ("use", "consent", "adaptation", "manifest")))
    standing = events_of(body.get("service", ""), _STANDING)
    found = [*entries(own), *entries(standing), *entries(_of_revoked_senders())]
    return next(review(sorted(found), whole=True), None)


def _of_revoked_senders() -> QuerySet[Record]:
    """A manifest ends with any key in its chain."""
    revoked = Certificate.objects.filter(role__in=SENDING_ROLES).exclude(revoked_at=None)
    return about(*revoked.values_list("serial", flat=True))


def _before(index: int, records: QuerySet[Record]) -> list[Entry]:
    # Cut here, or the database would walk the log from its start.
    return [entry for entry in entries(records) if entry.index < index]


def _consents_of(entry: Entry) -> set[str]:
    body = body_of(entry)
    return {str(body[key]) for key in ("consent", "adaptation") if body.get(key)}


def _began_earlier(use: Use) -> bool:
    """A use that was requested before the period and concluded in it is the earlier period's."""
    if Breach.NOT_REQUESTED not in use.faults:
        return False
    earlier = {each.type for each in _before(use.index, about(use.id))}
    return RecordType.USE_REQUESTED in earlier and RecordType.USE_CONCLUDED not in earlier

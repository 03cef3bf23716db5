"""Finding manifests, and decoding them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from django.db.models import Q

from bca.authority.senders import is_sender_revoked
from bca.console.names import in_words
from bca.console.paging import PAGE_SIZE, Search
from bca.console.periods import Period
from bca.console.records import SERVICE_EVENTS, about, events_of
from bca.log.format import encode_time
from bca.log.models import Record
from bca.protocol.manifest import Manifest
from bca.protocol.rates import rates_in_words
from bca.services.manifests import NotCertifiedError, read_manifest
from bca.services.models import IssuedManifest


@dataclass(frozen=True)
class ShownManifest:
    issued: IssuedManifest
    now: datetime

    COLUMNS = (
        *("id", "service", "status", "issued_at", "expires_at", "revoked_at", "name", "provider"),
        *("engine", "digest", "categories", "self_certified", "inspection_sha256", "token"),
    )

    @cached_property
    def manifest(self) -> Manifest | None:
        """None if it does not verify, which an auditor must still be able to see."""
        try:
            return read_manifest(self.issued)
        except NotCertifiedError:
            return None

    @property
    def expires_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.manifest.exp, UTC) if self.manifest else None

    @property
    def status(self) -> str:
        if self.expires_at is None:
            return "invalid"
        if self.issued.revoked_at or is_sender_revoked(self.issued.token):
            return "revoked"
        return "expired" if self.expires_at <= self.now else "valid"

    @property
    def categories(self) -> list[str]:
        return [each.category for each in self.manifest.service.functions] if self.manifest else []

    @property
    def error_rates(self) -> list[tuple[str, str, str]]:
        """A label, the rates and their method, for each basis that it has."""
        if not self.manifest:
            return []
        rates = {"Error rates": self.manifest.error_rates}
        if self.manifest.measured_rates:
            rates["Declared"] = self.manifest.service.error_rates
        return [(label, rates_in_words(each), each.method) for label, each in rates.items()]

    @property
    def report_matches(self) -> bool:
        report = self.issued.inspection.report if self.issued.inspection else ""
        named = self.manifest.inspection_sha256 if self.manifest else None
        return hashlib.sha256(report.encode()).hexdigest() == named

    def history(self) -> list[Record]:
        """Its own records, and the latest of what befell its service while it was valid."""
        span = (self.issued.issued_at, self.issued.revoked_at or self.expires_at or self.now)
        events = events_of(self.issued.service_id, SERVICE_EVENTS).filter(time__range=span)
        found = [*about(self.issued.id)[:PAGE_SIZE], *events.order_by("-time")[:PAGE_SIZE]]
        return sorted(set(found), key=lambda record: record.index or 0)

    def changes(self) -> list[str] | None:
        """Name what differs from the service's manifest before this one, if there is one."""
        earlier = self.issued.service.manifests.filter(issued_at__lt=self.issued.issued_at)
        previous = earlier.order_by("issued_at").last()
        before = previous and ShownManifest(previous, self.now).manifest
        if not before or not self.manifest:
            return None
        was = dict(before.service)
        changed = [key for key, value in self.manifest.service if value != was[key]]
        if self.manifest.measured_rates != before.measured_rates:
            changed.append("measured_rates")
        return [in_words(key).lower() for key in changed]

    def exported(self) -> dict[str, object]:
        issued = self.issued
        said = self.manifest.model_dump() if self.manifest else {}
        values = (
            *(issued.id, issued.service_id, self.status),
            *(t and encode_time(t) for t in (issued.issued_at, self.expires_at, issued.revoked_at)),
            *(said.get("service", {}).get(key) for key in ("name", "provider", "engine", "digest")),
            " ".join(self.categories),
            *(said.get("self_certified"), said.get("inspection_sha256"), issued.token),
        )
        return dict(zip(self.COLUMNS, values, strict=True))


def search_manifests(
    period: Period, chosen: Mapping[str, Any], *, now: datetime
) -> Search[IssuedManifest]:
    table, rest = IssuedManifest.objects.select_related("service"), Q()
    if pasted := chosen.get("id"):
        rest &= Q(id__iexact=pasted) | Q(service__id__iexact=pasted)
    if service := chosen.get("service"):
        rest &= Q(service=service)
    category, status = chosen.get("category"), chosen.get("status")
    if category or status:  # Only the token says. A service has a few manifests a year.
        shown = (ShownManifest(issued, now) for issued in table.filter(rest))
        rest = Q(
            pk__in=[
                each.issued.pk
                for each in shown
                if category in (None, *each.categories) and status in (None, each.status)
            ]
        )
    return Search(table=table, time_field="issued_at", period=period, indexed={}, rest=rest)

"""Replaying the log, to ask of each use whether it had consent and a valid manifest."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic_core import from_json

from bca.audit.errors import Fault, TamperedError
from bca.log.format import ERASABLE, Entry, RecordType
from bca.protocol.errors import ProtocolError
from bca.protocol.manifest import Manifest
from bca.protocol.messages import Category, Finding
from bca.protocol.signing import chain_of, read_unverified

Body = dict[str, Any]

REVIEWED_TYPES = frozenset(
    {
        RecordType.USE_REQUESTED,
        RecordType.USE_CONCLUDED,
        RecordType.CONSENT_GIVEN,
        RecordType.CONSENT_WITHDRAWN,
        RecordType.MANIFEST_ISSUED,
        RecordType.MANIFEST_REVOKED,
        RecordType.CERTIFICATE_REVOKED,
        RecordType.SERVICE_SUSPENDED,
        RecordType.SERVICE_RESUMED,
    }
)
_CONSENT_COVERS = ("pseudonym", "requester", "purpose", "service")
_ADAPT = "adapt"  # A consent's purpose.


class Breach(StrEnum):
    NOT_REQUESTED = "not_requested"
    NO_CONSENT = "no_consent"
    CONSENT_WITHDRAWN = "consent_withdrawn"
    CONSENT_EXPIRED = "consent_expired"
    NO_CONSENT_TO_ADAPT = "no_consent_to_adapt"
    MANIFEST_MISSING = "manifest_missing"
    MANIFEST_EXPIRED = "manifest_expired"
    MANIFEST_REVOKED = "manifest_revoked"
    WRONG_CATEGORY = "wrong_category"
    SERVICE_SUSPENDED = "service_suspended"

    @property
    def text(self) -> str:
        return _BREACHES[self]


_BREACHES = {
    Breach.NOT_REQUESTED: "The log has no request for it.",
    Breach.NO_CONSENT: "The person had not consented to it.",
    Breach.CONSENT_WITHDRAWN: "Consent had been withdrawn.",
    Breach.CONSENT_EXPIRED: "Consent had expired.",
    Breach.NO_CONSENT_TO_ADAPT: "The person had not consented to adaptation.",
    Breach.MANIFEST_MISSING: "The verifier had no manifest.",
    Breach.MANIFEST_EXPIRED: "The verifier's manifest had expired.",
    Breach.MANIFEST_REVOKED: "The verifier's manifest had been revoked.",
    Breach.WRONG_CATEGORY: "The verifier was not certified for this category.",
    Breach.SERVICE_SUSPENDED: "The verifier was suspended.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Use:
    id: str
    index: int  # Of its first record.
    time: datetime
    pseudonym: str
    service: str
    category: str
    requester: str | None  # None is Sayso itself.
    purpose: str | None
    consent: str | None
    manifest: Manifest | None
    adaptation: str | None = None  # The consent under which it might adapt a login copy.
    outcome: str | None = None  # None while it is open.
    reason: str = ""
    faults: tuple[Breach, ...] = ()


@dataclass(slots=True)
class _InForce:
    consents: dict[str, tuple[tuple[object, ...], int | None]] = field(default_factory=dict)
    manifests: dict[str, Manifest] = field(default_factory=dict)
    rests_on: dict[str, list[str]] = field(default_factory=dict)  # A manifest's id and serials.
    ended: set[str] = field(default_factory=set)  # Consents, manifests and certificates.
    suspended: set[str] = field(default_factory=set)

    def note(self, kind: str, body: Body) -> None:
        match kind:
            case RecordType.CONSENT_GIVEN:
                covers = tuple(body[key] for key in _CONSENT_COVERS)
                self.consents[body["consent"]] = covers, body.get("expires")
            case RecordType.CONSENT_WITHDRAWN:
                self.ended.add(body["consent"])
            case RecordType.MANIFEST_ISSUED:  # The log's own signature vouches for the token.
                self.manifests[body["manifest"]] = read_unverified(body["token"], Manifest)
                serials = (f"{each.serial_number:x}" for each in chain_of(body["token"]))
                self.rests_on[body["manifest"]] = [body["manifest"], *serials]
            case RecordType.MANIFEST_REVOKED:
                self.ended.add(body["manifest"])
            case RecordType.CERTIFICATE_REVOKED:
                self.ended.add(body["serial"])
            case RecordType.SERVICE_SUSPENDED:
                self.suspended.add(body["service"])
            case RecordType.SERVICE_RESUMED:
                self.suspended.discard(body["service"])

    def breaches_by_adapting(self, use: Use) -> Iterator[Breach]:
        """Judged only at the request, as turning adaptation off does not stop a login."""
        if use.adaptation:
            covers, _ = self.consents.get(use.adaptation, (None, None))
            is_given = covers == (use.pseudonym, None, _ADAPT, use.service)
            if not is_given or use.adaptation in self.ended:
                yield Breach.NO_CONSENT_TO_ADAPT

    def breaches(self, use: Use, at: datetime) -> Iterator[Breach]:
        if use.category == Category.ERASE:  # A right, which needs neither.
            return
        covers, expires = self.consents.get(use.consent or "", (None, None))
        if covers != (use.pseudonym, use.requester, use.purpose, use.service):
            yield Breach.NO_CONSENT
        elif use.consent in self.ended:
            yield Breach.CONSENT_WITHDRAWN
        elif expires is not None and at.timestamp() >= expires:
            yield Breach.CONSENT_EXPIRED

        if use.manifest is None or use.manifest.service.id != use.service:
            yield Breach.MANIFEST_MISSING
        elif not self.ended.isdisjoint(self.rests_on[use.manifest.jti]):
            yield Breach.MANIFEST_REVOKED
        elif at.timestamp() >= use.manifest.exp:
            yield Breach.MANIFEST_EXPIRED
        elif all(each.category != use.category for each in use.manifest.service.functions):
            yield Breach.WRONG_CATEGORY
        if use.service in self.suspended:
            yield Breach.SERVICE_SUSPENDED


def review(entries: Iterable[Entry], *, whole: bool = False) -> Iterator[Use]:
    """Yield each use as it concludes, and then those that never did.

    A use is judged when it was requested and, if accepted, again then. Pass `whole` unless the
    entries were cut to a period: an accept that nothing requested is then a fault.
    """
    in_force, open_uses = _InForce(), dict[str, Use]()
    for entry in entries:
        if not entry.body or entry.type not in REVIEWED_TYPES:
            continue
        try:
            body, at = from_json(entry.body), datetime.fromisoformat(entry.time)
            if entry.type == RecordType.USE_REQUESTED:
                use = _use(entry, body, in_force.manifests.get(body["manifest"]))
                faults = (*in_force.breaches(use, at), *in_force.breaches_by_adapting(use))
                open_uses[use.id] = replace(use, faults=faults) if faults else use
            elif entry.type != RecordType.USE_CONCLUDED:
                in_force.note(entry.type, body)
            elif requested := open_uses.pop(body["use"], None):
                yield _concluded(requested, body, in_force.breaches(requested, at))
            elif whole and body["category"] != Category.ERASE:
                yield _concluded(_use(entry, body, None), body, [Breach.NOT_REQUESTED])
        except (ValueError, LookupError, TypeError, AttributeError, ProtocolError):
            message = f"Record {entry.index} lacks what a record of its type must say."
            raise TamperedError(Fault.DAMAGED, message, index=entry.index) from None
    yield from open_uses.values()


def require_no_breach(entries: Iterable[Entry]) -> int:
    """Return the number of uses in a whole log, if each was in order."""
    count, first = 0, None
    for use in review(entries, whole=True):  # To the end: a log that was changed accuses nobody.
        count += 1
        if use.faults and (first is None or use.index < first.index):
            first = use
    if first:
        message = f"The use at record {first.index} was not in order. {first.faults[0].text}"
        raise TamperedError(Fault.UNAUTHORISED_USE, message, index=first.index)
    return count


def uses_of(pseudonyms: Collection[str], entries: Iterable[Entry]) -> list[Use]:
    """Return one person's uses in a whole log, oldest first, keeping nothing of anyone else's."""
    # A body with an escape may spell an id in another way, so it is read too.
    mentions = re.compile("|".join(map(re.escape, ["\\", *pseudonyms]))).search
    relevant = (each for each in entries if each.type not in ERASABLE or mentions(each.body))
    own = (use for use in review(relevant, whole=True) if use.pseudonym in pseudonyms)
    return sorted(own, key=lambda use: use.index)


def _use(entry: Entry, body: Body, manifest: Manifest | None) -> Use:
    return Use(
        id=body["use"],
        index=entry.index,
        time=datetime.fromisoformat(entry.time),
        pseudonym=body["pseudonym"],
        service=body["service"],
        category=body["category"],
        requester=body.get("requester"),
        purpose=body.get("purpose"),
        consent=body.get("consent"),
        manifest=manifest,
        adaptation=body.get("adaptation"),
    )


def _concluded(use: Use, body: Body, if_accepted: Iterable[Breach]) -> Use:
    faults = (*use.faults, *if_accepted) if body["outcome"] == Finding.ACCEPT else use.faults
    if body.get("adapted") and not use.adaptation:
        faults = (*faults, Breach.NO_CONSENT_TO_ADAPT)
    return replace(
        use, outcome=body["outcome"], reason=body["reason"], faults=tuple(dict.fromkeys(faults))
    )

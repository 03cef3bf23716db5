"""Where a voice step stands: what the person must do next, or why they cannot."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bca.protocol.manifest import Manifest
from bca.protocol.messages import Category
from bca.protocol.rates import rates_in_words
from bca.services.directory import default_service_id
from bca.services.manifests import NotCertifiedError, newest_manifest, require_valid
from bca.services.models import IssuedManifest
from idp.consent.grants import missing_terms
from idp.consent.terms import Terms
from idp.controls.holds import VoiceHeldError, require_no_hold
from idp.hashing import sha256_hex
from idp.voice.attempts import blocked_until
from idp.voice.models import Enrolment, VoiceHistory, VoiceStep
from idp.voice.routing import Offer, offers_for, require_accepted, scorable_enrolment, voucher_for
from idp.voice.steps import is_vouched_for, was_accepted


class Stage(StrEnum):
    UNAVAILABLE = "unavailable"
    HELD = "held"  # By the person: paused or frozen.
    CONSENT = "consent"
    VOUCH = "vouch"  # A check by another verifier, before enrolling with the step's own.
    ENROL = "enrol"
    WAITING = "waiting"
    BLOCKED = "blocked"
    CHECK = "check"
    DONE = "done"


RECORDING_STAGES = (Stage.VOUCH, Stage.ENROL, Stage.CHECK)


@dataclass(frozen=True, slots=True)
class Position:
    stage: Stage
    issued: IssuedManifest | None = None  # Of the verifier that the person is to deal with next.
    manifest: Manifest | None = None
    enrolment: Enrolment | None = None
    terms: tuple[Terms, ...] = ()
    until: datetime | None = None
    cause: str = ""

    @property
    def error_rates(self) -> str:
        return rates_in_words(self.manifest.error_rates) if self.manifest else ""

    @property
    def digest(self) -> str:
        """Ties an answer to the verifier and the terms that the page showed."""
        shown = [self.manifest.service.id, self.manifest.service.location] if self.manifest else []
        return sha256_hex("\n".join([*shown, *(terms.text for terms in self.terms)]))


def position(step: VoiceStep, *, now: datetime) -> Position:
    if step.enrolled if step.goal == VoiceStep.Goal.ENROL else was_accepted(step, now=now):
        return Position(Stage.DONE)
    try:
        require_no_hold(step.person)
        issued = newest_manifest(step.service_id or default_service_id())
        require_accepted(step.requester, issued.service_id)
        return _position(step, issued, now=now)
    except VoiceHeldError as error:
        return Position(Stage.HELD, cause=str(error))
    except NotCertifiedError as error:
        return Position(Stage.UNAVAILABLE, cause=str(error))


def other_verifiers(step: VoiceStep, at: Position, *, now: datetime) -> list[Offer]:
    """Return those worth offering in place of the step's own."""
    if at.stage in (Stage.HELD, Stage.BLOCKED):  # These hold at every verifier.
        return []
    usable = [offer for offer in offers_for(step, now=now) if offer.listing.usable]
    others = [offer for offer in usable if offer.service.id != step.service_id]
    return [offer for offer in others if offer.voice_counts or at.stage != Stage.CHECK]


def _position(step: VoiceStep, issued: IssuedManifest, *, now: datetime) -> Position:
    manifest = require_valid(issued, step.check_category, now=now)
    if terms := missing_terms(step.person, step.requester, step.purpose, manifest.service, now=now):
        return Position(Stage.CONSENT, issued, manifest, terms=tuple(terms))

    enrolment = scorable_enrolment(step.person, manifest.service)
    counts = enrolment is not None and enrolment.counts_from <= now
    check = Position(Stage.CHECK, issued, manifest, enrolment)
    if enrolment and step.goal != VoiceStep.Goal.ENROL:
        waiting = Position(Stage.WAITING, until=enrolment.counts_from)
        return _unless_blocked(check, step, now=now) if counts else waiting

    require_valid(issued, Category.ENROL, now=now)
    if not is_vouched_for(step, now=now):
        if counts:  # A voice that counts must vouch for its replacement.
            return _unless_blocked(check, step, now=now)
        if not step.prefers_to_wait and (voucher := voucher_for(step.person, now=now)):
            there = voucher.listing
            vouch = Position(Stage.VOUCH, there.issued, there.manifest, voucher.enrolment)
            return _unless_blocked(vouch, step, now=now)
    return Position(Stage.ENROL, issued, manifest)


def _unless_blocked(check: Position, step: VoiceStep, *, now: datetime) -> Position:
    until = blocked_until(VoiceHistory.objects.filter(person=step.person).first(), now=now)
    return Position(Stage.BLOCKED, until=until) if until else check

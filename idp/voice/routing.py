"""Which verifiers a requester accepts, and which of them suits a person best."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import Category
from bca.services.directory import Listing, Status, listing_of
from bca.services.manifests import NotCertifiedError
from bca.services.models import Service
from idp.accounts.models import Person
from idp.applications.models import Application
from idp.consent.grants import missing_terms
from idp.consent.models import Purpose
from idp.voice.models import Enrolment, VoiceStep


class VerifierNotAcceptedError(NotCertifiedError):
    code = "verifier_not_accepted"
    status = 409


@dataclass(frozen=True, slots=True)
class Offer:
    """A verifier that could serve a step, and what the person has there."""

    listing: Listing
    enrolment: Enrolment | None
    voice_counts: bool
    is_agreed_to: bool

    @property
    def service(self) -> ServiceDescription:
        return self.listing.manifest.service


def require_accepted(requester: Application | None, service_id: str) -> None:
    if requester and service_id not in [service.id for service in accepted_by(requester)]:
        raise VerifierNotAcceptedError(f"{requester.name} does not accept this voice verifier.")


def scorable_enrolment(person: Person, service: ServiceDescription) -> Enrolment | None:
    """Return the person's enrolment with a service, unless another model made it."""
    return person.enrolments.filter(service=service.id, model_id=service.model_id).first()


def outdated_enrolments(service: ServiceDescription) -> QuerySet[Enrolment]:
    """Return those that a service still keeps, and can no longer score."""
    return Enrolment.objects.filter(service=service.id).exclude(model_id=service.model_id)


def offers_for(step: VoiceStep, *, now: datetime) -> list[Offer]:
    """Return the verifiers that the step's requester accepts, the best for its person first."""
    return _offers(step.person, step.requester, step.purpose, step.check_category, now=now)


def voucher_for(person: Person, *, now: datetime) -> Offer | None:
    """Return a verifier that can check, right now, a voice of theirs that counts."""
    offers = _offers(person, None, Purpose.ACCOUNT, Category.VERIFY, now=now)
    return next((o for o in offers if o.listing.usable and o.voice_counts and o.is_agreed_to), None)


def accepted_by(requester: Application | None) -> list[Service]:
    """Return the embedded verifier first, then the others by name. Sayso itself accepts all."""
    services = Service.objects.all()
    chosen = (requester.verifiers.all() or services.filter(origin="")) if requester else services
    return sorted(chosen, key=lambda each: (not each.is_embedded, each.name.casefold()))


def listings_for(requester: Application | None, *, now: datetime) -> Iterator[Listing]:
    for service in accepted_by(requester):
        with suppress(NotCertifiedError):  # One unreadable manifest must not hide the others.
            yield listing_of(service.id, now=now)


def _offers(
    person: Person,
    requester: Application | None,
    purpose: Purpose,
    category: Category,
    *,
    now: datetime,
) -> list[Offer]:
    offers = []
    for listing in listings_for(requester, now=now):
        service = listing.manifest.service
        enrolment = scorable_enrolment(person, service)
        if service.function(category) and (enrolment or service.function(Category.ENROL)):
            counts = enrolment is not None and enrolment.counts_from <= now
            agreed = not missing_terms(person, requester, purpose, service, now=now)
            offers.append(Offer(listing, enrolment, counts, agreed))
    return sorted(offers, key=_preference, reverse=True)


def _preference(offer: Offer) -> tuple[bool, ...]:
    usable, has_voice = offer.listing.usable, offer.enrolment is not None
    # A passing outage is no reason to lead someone into giving their voice to another provider.
    may_return = offer.listing.status in (Status.OUTAGE, Status.SUSPENDED)
    return (
        usable and offer.voice_counts,
        usable and has_voice,
        may_return and has_voice,
        usable,
        offer.is_agreed_to,
    )

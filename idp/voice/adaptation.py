"""Letting a verifier adapt a login copy of a voiceprint, and stopping it.

A copy has a random name, which only tickets issued under the consent carry. So it is out of use
the moment that the name is dropped, however long the verifier takes to confirm the erasure.
"""

import secrets
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from bca.protocol.manifest import ServiceDescription
from common.errors import SaysoError
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.consent.grants import give_consent, standing_consents, withdraw_consent
from idp.consent.models import Consent, Purpose
from idp.consent.terms import Terms, terms_for
from idp.controls.holds import require_no_hold
from idp.voice.attempts import lock_history
from idp.voice.erasure import order_erasure
from idp.voice.models import Enrolment
from idp.voice.routing import scorable_enrolment


class CannotAdaptError(SaysoError):
    code = "cannot_adapt"
    status = 409


def adaptation_consents(person: Person, *, now: datetime) -> QuerySet[Consent]:
    return standing_consents(person, now=now).filter(purpose=Purpose.ADAPT)


def adaptation_terms(person: Person, service: ServiceDescription) -> Terms:
    if not service.adapts:
        raise CannotAdaptError(f"{service.name} cannot adapt a voiceprint.")
    if not scorable_enrolment(person, service):
        raise CannotAdaptError(f"Enrol your voice with {service.name} first.")
    return terms_for(None, Purpose.ADAPT, service)


@transaction.atomic
def start_adapting(person: Person, service: ServiceDescription, *, now: datetime) -> None:
    lock_history(person)
    require_no_hold(person)
    terms = adaptation_terms(person, service)
    if not adaptation_consents(person, now=now).filter(service=service.id).exists():
        give_consent(person, terms, service_id=service.id, now=now)
        # Or a thief could turn it on unseen.
        notify(person, "Voiceprint adaptation is on", "adaptation_on", verifier=service.name)


@transaction.atomic
def stop_adapting(person: Person, *, service_id: str | None = None, now: datetime) -> None:
    """Withdraw the consent and erase the login copy, at one verifier or at all."""
    lock_history(person)
    where = Q(service=service_id) if service_id else Q()
    for consent in adaptation_consents(person, now=now).filter(where):
        withdraw_consent(consent, now=now)
    named = person.enrolments.filter(where).exclude(login_copy="")
    for enrolment in named:
        order_erasure(person, enrolment.service_id, enrolment.login_copy, is_copy=True, now=now)
    named.update(login_copy="")


def leave_to_adapt(
    enrolment: Enrolment, service: ServiceDescription, *, now: datetime
) -> Consent | None:
    """Return the consent under which a login may adapt, once the enrolment's copy has a name."""
    consents = adaptation_consents(enrolment.person, now=now).filter(service=service.id)
    consent = consents.first() if service.adapts else None
    if consent and not enrolment.login_copy:
        enrolment.login_copy = secrets.token_hex(16)
        enrolment.save(update_fields=["login_copy"])
    return consent

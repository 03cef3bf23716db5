"""Giving, finding and withdrawing consent."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.manifest import ServiceDescription
from common.errors import SaysoError
from idp.accounts.models import Person
from idp.applications.models import Application
from idp.consent.models import Consent, Purpose
from idp.consent.terms import Terms, terms_for
from idp.hashing import sha256_hex


class NoConsentError(SaysoError):
    code = "no_consent"
    status = 409


def standing_consents(person: Person) -> QuerySet[Consent]:
    return person.consents.filter(withdrawn_at=None)


def missing_terms(
    person: Person, requester: Application | None, purpose: Purpose, service: ServiceDescription
) -> list[Terms]:
    """Return what the person has yet to agree to before this requester may use their voice."""
    given = set(
        standing_consents(person).filter(service=service.id).values_list("requester", "purpose")
    )
    asked = dict.fromkeys([(None, Purpose.ACCOUNT), (requester, purpose)])
    needed = (terms_for(*each, service) for each in asked)
    return [t for t in needed if (t.requester and t.requester.pk, t.purpose) not in given]


def require_consent(
    person: Person, requester: Application | None, purpose: Purpose, *, service_id: str
) -> Consent:
    matching = standing_consents(person).filter(
        requester=requester, purpose=purpose, service=service_id
    )
    if consent := matching.first():
        return consent
    raise NoConsentError("You have not agreed to this use of your voice.")


@transaction.atomic
def give_consent(person: Person, terms: Terms, *, service_id: str, now: datetime) -> None:
    consent, is_new = Consent.objects.get_or_create(
        person=person,
        requester=terms.requester,
        purpose=terms.purpose,
        service_id=service_id,
        withdrawn_at=None,
        defaults={"terms": terms.text, "given_at": now},
    )
    if is_new:
        _log(RecordType.CONSENT_GIVEN, consent, now=now)


@transaction.atomic
def withdraw_consent(consent: Consent, *, now: datetime) -> None:
    if Consent.objects.filter(pk=consent.pk, withdrawn_at=None).update(withdrawn_at=now):
        _log(RecordType.CONSENT_WITHDRAWN, consent, now=now)


def _log(record_type: RecordType, consent: Consent, *, now: datetime) -> None:
    body = {
        "consent": str(consent.id),
        "pseudonym": consent.person.alias(consent.service_id),
        "requester": consent.requester and consent.requester.client_id,
        "purpose": consent.purpose,
        "service": consent.service_id,
        "terms_sha256": sha256_hex(consent.terms),
    }
    records.append(record_type, body, now=now)

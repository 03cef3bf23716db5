"""Giving, finding and withdrawing consent."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.manifest import ServiceDescription
from common.errors import SaysoError
from idp.accounts.models import Person
from idp.applications.models import Application
from idp.consent.models import Consent, Purpose
from idp.consent.periods import LONGEST, BadPeriodError
from idp.consent.terms import Terms, terms_for
from idp.hashing import sha256_hex


class NoConsentError(SaysoError):
    code = "no_consent"
    status = 409


def standing_consents(person: Person, *, now: datetime) -> QuerySet[Consent]:
    return person.consents.filter(Q(expires_at=None) | Q(expires_at__gt=now), withdrawn_at=None)


def missing_terms(
    person: Person,
    requester: Application | None,
    purpose: Purpose,
    service: ServiceDescription,
    *,
    now: datetime,
) -> list[Terms]:
    """Return what the person has yet to agree to before this requester may use their voice."""
    given = set(
        standing_consents(person, now=now)
        .filter(service=service.id)
        .values_list("requester", "purpose")
    )
    asked = dict.fromkeys([(None, Purpose.ACCOUNT), (requester, purpose)])
    needed = (terms_for(*each, service) for each in asked)
    return [t for t in needed if (t.requester and t.requester.pk, t.purpose) not in given]


def require_consent(
    person: Person,
    requester: Application | None,
    purpose: Purpose,
    *,
    service_id: str,
    now: datetime,
) -> Consent:
    matching = standing_consents(person, now=now).filter(
        requester=requester, purpose=purpose, service=service_id
    )
    if consent := matching.first():
        return consent
    raise NoConsentError("You have not agreed to this use of your voice.")


@transaction.atomic
def give_consent(
    person: Person, terms: Terms, *, service_id: str, lasts: timedelta = LONGEST, now: datetime
) -> None:
    which = {"requester": terms.requester, "purpose": terms.purpose, "service_id": service_id}
    person.consents.filter(**which, expires_at__lte=now).update(renewed=True)
    consent, is_new = person.consents.get_or_create(
        **which,
        withdrawn_at=None,
        renewed=False,
        defaults={
            "terms": terms.text,
            "given_at": now,
            "expires_at": _end(lasts, now=now) if terms.expires else None,
        },
    )
    if is_new:
        _log(RecordType.CONSENT_GIVEN, consent, now=now)


@transaction.atomic
def shorten_consent(consent: Consent, lasts: timedelta, *, now: datetime) -> None:
    """Bring the end forward. The log gets the same consent again, with its new end."""
    consent.refresh_from_db()
    end = _end(lasts, now=now)
    if not consent.stands(now) or (consent.expires_at and consent.expires_at <= end):
        raise BadPeriodError("This consent ends sooner than that already.")
    consent.expires_at = end
    consent.save(update_fields=["expires_at"])
    _log(RecordType.CONSENT_GIVEN, consent, now=now)


def _end(lasts: timedelta, *, now: datetime) -> datetime:
    return (now + min(lasts, LONGEST)).replace(microsecond=0)  # The log has whole seconds.


@transaction.atomic
def withdraw_consent(consent: Consent, *, now: datetime) -> None:
    if Consent.objects.filter(pk=consent.pk, withdrawn_at=None).update(withdrawn_at=now):
        _log(RecordType.CONSENT_WITHDRAWN, consent, now=now)


def _log(record_type: RecordType, consent: Consent, *, now: datetime) -> None:
    body: dict[str, object] = {
        "consent": str(consent.id),
        "pseudonym": consent.person.alias(consent.service_id),
        "requester": consent.requester and consent.requester.client_id,
        "purpose": consent.purpose,
        "service": consent.service_id,
        "terms_sha256": sha256_hex(consent.terms),
    }
    if record_type == RecordType.CONSENT_GIVEN:
        body["expires"] = consent.expires_at and int(consent.expires_at.timestamp())
    records.append(record_type, body, now=now)

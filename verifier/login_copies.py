"""The copy of a voiceprint that logins may adapt. The enrolment itself never changes."""

import hashlib
from dataclasses import dataclass

from django.db.models import F, QuerySet

from bca.protocol.inspection import InspectionTicket
from bca.protocol.messages import Ticket
from verifier.models import LoginCopy, SpentTicket, StoredVoiceprint


class OvertakenError(Exception):
    """Another login changed the copy after this one had read it."""


@dataclass(frozen=True, slots=True)
class Adaptation:
    before: LoginCopy  # Unsaved if this is its first change.
    after: bytes


def login_copy_for(ticket: Ticket, enrolled: StoredVoiceprint) -> LoginCopy | None:
    """Return the copy that the ticket may use. A new one starts as the enrolment."""
    if not ticket.login_copy or isinstance(ticket, InspectionTicket):
        return None
    which = {"enrolled": enrolled, "name": ticket.login_copy}
    return LoginCopy.objects.filter(**which).first() or LoginCopy(
        **which, voiceprint=enrolled.voiceprint
    )


def keep_adaptation(ticket: Ticket, adaptation: Adaptation) -> bool:
    """Return whether it was kept. Call it in a transaction."""
    before = adaptation.before
    enrolled = StoredVoiceprint.objects.select_for_update().filter(pk=before.enrolled_id)
    # A check that was under way must not bring back what has been erased since.
    erasures = SpentTicket.objects.filter(erased=erasure_mark(ticket, before.name))
    if not enrolled.exists() or erasures.exists():
        return False
    stored = LoginCopy.objects.filter(enrolled=before.enrolled_id, name=before.name)
    if not stored.exists():
        stored.create(
            enrolled_id=before.enrolled_id,
            name=before.name,
            voiceprint=adaptation.after,
            revision=1,
        )
    elif not stored.filter(revision=before.revision).update(
        voiceprint=adaptation.after, revision=F("revision") + 1
    ):
        raise OvertakenError
    return True


def copies_named_by(erasure: Ticket) -> QuerySet[LoginCopy]:
    return LoginCopy.objects.filter(
        enrolled__consumer=erasure.iss, enrolled__pseudonym=erasure.sub, name=erasure.voiceprint
    )


def erasure_mark(ticket: Ticket, name: str) -> str:
    """A hash, as it outlasts the erasure and must not keep the pseudonym."""
    return hashlib.sha256(f"{ticket.iss} {ticket.sub} {name}".encode()).hexdigest()

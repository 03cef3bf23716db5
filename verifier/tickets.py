"""Admitting and spending tickets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from cryptography import x509
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from bca.protocol.errors import (
    CategoryNotCertifiedError,
    ExpiredMessageError,
    TicketSpentError,
)
from bca.protocol.inspection import InspectionTicket
from bca.protocol.messages import Category, Message, Ticket
from bca.protocol.signing import chain_of, is_of_kind, message_sha256, open_certified
from bca.protocol.trust import AUTHORITY_PREFIX, CONSUMER_PREFIX
from common.outbox import chore
from verifier.certification import require_certified, require_unrevoked
from verifier.models import Identity, SpentTicket, StoredVoiceprint

# A spent nonce must be remembered for longer than any ticket lives.
LONGEST_LIFETIME = timedelta(minutes=15)
NONCE_MEMORY = timedelta(days=30)
ANSWER_LIFETIME = timedelta(minutes=2)

M = TypeVar("M", bound=Message)


@dataclass(frozen=True, slots=True)
class AdmittedTicket:
    """A ticket from a certified consumer or the BCA, for something that this verifier may do."""

    ticket: Ticket
    token: str
    identity: Identity

    @property
    def issuers(self) -> list[x509.Certificate]:
        """The authorities between the consumer and the root."""
        return chain_of(self.token)[1:]

    @property
    def voiceprints(self) -> QuerySet[StoredVoiceprint]:
        """The voiceprint that it names, if there is one. No issuer can name another's."""
        return StoredVoiceprint.objects.filter(
            consumer=self.ticket.iss, pseudonym=self.ticket.sub, name=self.ticket.voiceprint
        )


def open_request(token: str, kind: type[M], identity: Identity, *, role: str, now: datetime) -> M:
    message = open_certified(
        token, kind, roots=identity.roots, role=role, audience=identity.service_id, now=now
    )
    require_unrevoked(token, identity)
    if message.exp - message.iat > LONGEST_LIFETIME.total_seconds():
        raise ExpiredMessageError("A message may be valid for 15 minutes at most.")
    return message


def admit(token: str, categories: Sequence[Category], *, now: datetime) -> AdmittedTicket:
    identity = Identity.objects.get()
    inspecting = is_of_kind(token, InspectionTicket)
    kind, role = (InspectionTicket, AUTHORITY_PREFIX) if inspecting else (Ticket, CONSUMER_PREFIX)
    ticket = open_request(token, kind, identity, role=role, now=now)
    if ticket.category not in categories:
        raise CategoryNotCertifiedError(f"A ticket to {ticket.category} cannot be used here.")
    # Inspection comes before certification, and a person's right to erasure outlasts it.
    needs_manifest = not inspecting and ticket.category != Category.ERASE
    if needs_manifest and not require_certified(identity, now=now).service.function(
        ticket.category
    ):
        raise CategoryNotCertifiedError(f"This verifier is not certified to {ticket.category}.")
    return AdmittedTicket(ticket, token, identity)


def spend(admitted: AdmittedTicket, *, audio_sha256: list[str], now: datetime) -> SpentTicket:
    try:
        with transaction.atomic():
            return SpentTicket.objects.create(
                consumer=admitted.ticket.iss,
                nonce=admitted.ticket.jti,
                ticket_sha256=message_sha256(admitted.token),
                audio_sha256=audio_sha256,
                spent_at=now,
            )
    except IntegrityError:
        raise TicketSpentError("This ticket has been used or closed. Start again.") from None


@chore
def forget_old_nonces(now: datetime) -> None:
    SpentTicket.objects.filter(spent_at__lt=now - NONCE_MEMORY).delete()

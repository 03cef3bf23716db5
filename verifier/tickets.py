"""Admitting and spending tickets."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from cryptography import x509
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from joserfc.util import json_b64decode

from bca.protocol.errors import (
    CategoryNotCertifiedError,
    ExpiredMessageError,
    ProtocolError,
    TicketSpentError,
)
from bca.protocol.manifest import open_manifest
from bca.protocol.messages import Category, Message, Ticket
from bca.protocol.signing import message_sha256, open_certified
from bca.protocol.trust import CONSUMER_PREFIX
from common.outbox import chore
from verifier.models import Identity, SpentTicket, StoredVoiceprint

# A spent nonce must be remembered for longer than any ticket lives.
LONGEST_LIFETIME = timedelta(minutes=15)
NONCE_MEMORY = timedelta(days=30)

M = TypeVar("M", bound=Message)


@dataclass(frozen=True, slots=True)
class AdmittedTicket:
    """A ticket from a certified consumer, for something that this verifier may do."""

    ticket: Ticket
    token: str
    identity: Identity

    @property
    def issuers(self) -> list[x509.Certificate]:
        """The authorities between the consumer and the root."""
        _, *chain = json_b64decode(self.token.partition(".")[0].encode())["x5c"]
        return [x509.load_der_x509_certificate(base64.b64decode(each)) for each in chain]

    @property
    def voiceprints(self) -> QuerySet[StoredVoiceprint]:
        """The voiceprint that it names, if there is one."""
        return StoredVoiceprint.objects.filter(
            consumer=self.ticket.iss, pseudonym=self.ticket.sub, name=self.ticket.voiceprint
        )


def open_from_consumer(token: str, kind: type[M], identity: Identity, *, now: datetime) -> M:
    message = open_certified(
        token,
        kind,
        roots=identity.roots,
        role=CONSUMER_PREFIX,
        audience=identity.service_id,
        now=now,
    )
    if message.exp - message.iat > LONGEST_LIFETIME.total_seconds():
        raise ExpiredMessageError("A message may be valid for 15 minutes at most.")
    return message


def admit(token: str, categories: Sequence[Category], *, now: datetime) -> AdmittedTicket:
    identity = Identity.objects.get()
    ticket = open_from_consumer(token, Ticket, identity, now=now)
    if ticket.category not in categories:
        raise CategoryNotCertifiedError(f"A ticket to {ticket.category} cannot be used here.")
    # A person's right to erasure does not end with the certification.
    if ticket.category != Category.ERASE:
        _require_certified(identity, ticket.category, now=now)
    return AdmittedTicket(ticket, token, identity)


def _require_certified(identity: Identity, category: Category, *, now: datetime) -> None:
    try:
        manifest = open_manifest(identity.manifest, roots=identity.roots, now=now)
    except ProtocolError:
        raise CategoryNotCertifiedError("This verifier has no valid manifest.") from None
    if not manifest.service.function(category):
        raise CategoryNotCertifiedError(f"This verifier is not certified to {category}.")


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

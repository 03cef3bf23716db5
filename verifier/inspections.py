"""What only the BCA may ask, and clearing up after it."""

from datetime import datetime

from bca.protocol.inspection import Challenge, ChallengeAnswer, Score, ScoreRequest
from bca.protocol.messages import stamp
from bca.protocol.signing import Signer
from bca.protocol.trust import AUTHORITY_PREFIX
from common.outbox import chore
from verifier.identity import describe
from verifier.keys import answering_key
from verifier.models import Identity, SpentTicket, StoredVoiceprint
from verifier.tickets import ANSWER_LIFETIME, LONGEST_LIFETIME, open_request


def challenge(token: str, *, now: datetime) -> str:
    identity = Identity.objects.get()
    asked = open_request(token, Challenge, identity, role=AUTHORITY_PREFIX, now=now)
    key = answering_key(identity, asked.answer_key)
    answer = ChallengeAnswer(
        iss=identity.service_id,
        aud=asked.iss,
        challenge=asked.jti,
        service=describe(identity, key=key),
        **stamp(now, ANSWER_LIFETIME),
    )
    return Signer(key).sign(answer)


def score(token: str, *, now: datetime) -> str:
    identity = Identity.objects.get()
    asked = open_request(token, ScoreRequest, identity, role=AUTHORITY_PREFIX, now=now)
    spent = SpentTicket.objects.filter(
        consumer=asked.iss, nonce=asked.ticket, ticket_sha256=asked.ticket_sha256
    )
    answer = Score(
        iss=identity.service_id,
        aud=asked.iss,
        ticket=asked.ticket,
        ticket_sha256=asked.ticket_sha256,
        score=spent.values_list("score", flat=True).first(),
        **stamp(now, ANSWER_LIFETIME),
    )
    return Signer(answering_key(identity, asked.answer_key)).sign(answer)


@chore
def forget_inspections(now: datetime) -> None:
    """Drop the nonces once their tickets have expired, and what a broken-off inspection left."""
    long_ago = now - 2 * LONGEST_LIFETIME
    # A range, as `startswith` would not use the index. A semicolon follows a colon.
    by_the_bca = {"consumer__range": (AUTHORITY_PREFIX, AUTHORITY_PREFIX[:-1] + ";")}
    SpentTicket.objects.filter(**by_the_bca, spent_at__lt=long_ago).delete()
    StoredVoiceprint.objects.filter(**by_the_bca, enrolled_at__lt=long_ago).delete()

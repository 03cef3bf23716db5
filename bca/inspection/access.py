"""What a service must refuse before it listens to anything."""

from collections.abc import Callable
from functools import partial

from bca.inspection import probes
from bca.inspection.reports import FaultError
from bca.inspection.strangers import strangers
from bca.inspection.visits import Visit
from bca.protocol.errors import (
    CategoryNotCertifiedError,
    ExpiredMessageError,
    ForgedMessageError,
    ServiceUnreachableError,
    TicketSpentError,
    UncertifiedSenderError,
    WrongAudienceError,
)
from bca.protocol.inspection import Challenge, InspectionTicket, ScoreRequest
from bca.protocol.messages import Category, Finding, Message, SealOrder, Ticket, VerdictRequest
from bca.protocol.signing import new_private_key, public_jwk
from common.errors import SaysoError

Send = Callable[[str], object]

_UNKNOWN = (ForgedMessageError, UncertifiedSenderError)


def unknown_callers(visit: Visit) -> str:
    now, transport, sign = visit.now(), visit.transport, visit.signer.sign
    upload = partial(_upload, visit)
    ticket = visit.ticket(Category.VERIFY, [probes.blip()])
    about = visit.about(sign(ticket))
    ordinary = Ticket(**dict(ticket))
    requests: list[tuple[str, Message, Send]] = [
        ("a recording", ticket, upload),
        ("a recording on an ordinary ticket", ordinary, upload),
        ("an erasure", visit.ticket(Category.ERASE), partial(transport.erase, now=now)),
        ("a verdict request", VerdictRequest(**about), partial(transport.collect, now=now)),
        ("a score request", ScoreRequest(**about), partial(transport.score, now=now)),
        ("a challenge", Challenge(**visit.envelope()), partial(transport.challenge, now=now)),
    ]
    if visit.service.function(Category.SEAL):
        evidence = partial(transport.evidence, now=now)
        requests.append(("a request for evidence", VerdictRequest(**about), evidence))
    callers = strangers(visit.signer, now=now)
    for what, message, send in requests:
        for who, stranger in callers.items():
            _refuses(f"{what} from {who}", send, stranger.sign(message), *_UNKNOWN)

    _refuses("an unsigned ticket", upload, sign(ticket).rpartition(".")[0] + ".", *_UNKNOWN)
    _refuses("an ordinary ticket from the authority", upload, sign(ordinary), *_UNKNOWN)
    real = sign(ticket.model_copy(update={"sub": "not-a-test"}))
    _refuses("an inspection ticket with no test pseudonym", upload, real, *_UNKNOWN)
    elsewhere = sign(ticket.model_copy(update={"aud": "urn:sayso:service:another"}))
    _refuses("a ticket for another service", upload, elsewhere, WrongAudienceError)
    return f"It refused {len(requests) * len(callers) + 4} forged or misdirected messages."


def expired_tickets(visit: Visit) -> str:
    now = int(visit.now().timestamp())
    for what, (start_s, end_s) in {
        "an expired ticket": (-300, -180),
        "a ticket that is not valid yet": (600, 720),
        "a ticket that lasts a day": (0, 86_400),
    }.items():
        ticket = visit.ticket(Category.VERIFY, [probes.blip()])
        token = visit.signer.sign(
            ticket.model_copy(update={"iat": now + start_s, "exp": now + end_s})
        )
        _refuses(what, partial(_upload, visit), token, ExpiredMessageError)
    return "It refused tickets that had expired, were not valid yet, or lasted too long."


def spent_tickets(visit: Visit) -> str:
    upload = partial(_upload, visit)
    used, _ = visit.use(Category.VERIFY, [probes.speech("own")])
    _refuses("a second recording on one ticket", upload, used, TicketSpentError)

    closed = visit.signer.sign(visit.ticket(Category.VERIFY, [probes.blip()]))
    if visit.verdict(closed).finding != Finding.ABANDONED:
        raise FaultError("A ticket that was never used was not found abandoned.")
    _refuses("a recording on a closed ticket", upload, closed, TicketSpentError)

    erased, _ = visit.erase("none")
    erase = partial(visit.transport.erase, now=visit.now())
    _refuses("a second erasure on one ticket", erase, erased, TicketSpentError)
    return "It refused tickets that had been used or closed."


def undeclared_categories(visit: Visit) -> str:
    sign, upload = visit.signer.sign, partial(_upload, visit)
    erase = partial(visit.transport.erase, now=visit.now())
    ticket = visit.ticket(Category.VERIFY, [probes.blip()])
    undeclared = [each for each in Category if not visit.service.function(each)]
    for category in undeclared:
        sealing = {"prompts": (), "seal": _seal_order()} if category == Category.SEAL else {}
        token = sign(ticket.model_copy(update={"category": category, **sealing}))
        _refuses(f"a ticket to {category}", upload, token, CategoryNotCertifiedError)
    _refuses("an erasure on a ticket to verify", erase, sign(ticket), CategoryNotCertifiedError)
    to_erase = sign(ticket.model_copy(update={"category": Category.ERASE}))
    _refuses("a recording on a ticket to erase", upload, to_erase, CategoryNotCertifiedError)
    to_identify = sign(_OpenTicket(category="identify", **ticket.model_dump(exclude={"category"})))
    refusals = (CategoryNotCertifiedError, ForgedMessageError)
    _refuses("a ticket to identify", upload, to_identify, *refusals)
    return f"It refused to {' or '.join([*undeclared, 'identify'])}, and misused tickets."


class _OpenTicket(InspectionTicket):
    """Can name a category that the protocol lacks."""

    category: str  # type: ignore[assignment]


def _seal_order() -> SealOrder:
    nothing, keys = "0" * 64, (public_jwk(new_private_key()),)
    return SealOrder(
        document_sha256=nothing,
        statement_sha256=nothing,
        certificate_sha256=nothing,
        recipients=keys,
        model_recipients=keys,
    )


def _upload(visit: Visit, token: str) -> str:
    return visit.transport.submit(token, [probes.blip().wav], now=visit.now())


def _refuses(what: str, send: Send, token: str, *expected: type[SaysoError]) -> None:
    try:
        send(token)
    except expected:
        return
    except ServiceUnreachableError:
        raise
    except SaysoError as error:
        raise FaultError(f"It met {what} with {error.code}, not {expected[0].code}.") from None
    raise FaultError(f"It took {what}.")

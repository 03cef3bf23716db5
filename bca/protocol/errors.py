from common.errors import SaysoError


class ProtocolError(SaysoError):
    """A message was refused. Nothing that it asked for was done."""

    status = 401


class ForgedMessageError(ProtocolError):
    code = "forged_message"


class ExpiredMessageError(ProtocolError):
    code = "expired_message"


class WrongAudienceError(ProtocolError):
    code = "wrong_audience"


class UncertifiedSenderError(ProtocolError):
    code = "uncertified_sender"


class CategoryNotCertifiedError(ProtocolError):
    code = "category_not_certified"
    status = 403


class TicketSpentError(ProtocolError):
    code = "ticket_spent"
    status = 409


class VerdictPendingError(ProtocolError):
    code = "verdict_pending"
    status = 409


class NoEvidenceError(ProtocolError):
    code = "no_evidence"
    status = 404


REFUSALS = (
    ForgedMessageError,
    ExpiredMessageError,
    WrongAudienceError,
    UncertifiedSenderError,
    CategoryNotCertifiedError,
    TicketSpentError,
    VerdictPendingError,
    NoEvidenceError,
)


class ServiceUnreachableError(SaysoError):
    """An outage. It says nothing about whether the service is still what was certified."""

    code = "service_unreachable"
    status = 503


class OverloadedError(ServiceUnreachableError):
    code = "overloaded"

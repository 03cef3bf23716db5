from common.errors import SaysoError


class NoSuchRequestError(SaysoError):
    """The same answer whether it does not exist or is someone else's."""

    code = "no_such_request"
    status = 404


class BadDraftError(SaysoError):
    code = "bad_draft"


class WrongStateError(SaysoError):
    code = "wrong_state"
    status = 409


class TooOftenError(SaysoError):
    code = "too_often"
    status = 429

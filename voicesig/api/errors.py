from common.errors import SaysoError


class UnauthenticatedError(SaysoError):
    code = "unauthenticated"
    status = 401


class MissingScopeError(SaysoError):
    code = "missing_scope"
    status = 403


class RateLimitedError(SaysoError):
    code = "rate_limited"
    status = 429

    def __init__(self, message: str, *, wait_s: int) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class BadJsonError(SaysoError):
    code = "bad_json"


class LengthRequiredError(SaysoError):
    code = "length_required"
    status = 411


class BodyTooLargeError(SaysoError):
    code = "body_too_large"
    status = 413


class BadContentTypeError(SaysoError):
    code = "bad_content_type"
    status = 415


class BadIdempotencyKeyError(SaysoError):
    code = "bad_idempotency_key"


class IdempotencyKeyReusedError(SaysoError):
    code = "idempotency_key_reused"
    status = 422


class TooManyError(SaysoError):
    code = "too_many_credentials"
    status = 409


class NoSuchPartyError(SaysoError):
    code = "no_such_party"
    status = 404

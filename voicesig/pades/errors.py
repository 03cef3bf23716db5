from common.errors import SaysoError


class BadSignatureError(SaysoError):
    code = "bad_signature"


class UnsignableError(SaysoError):
    code = "unsignable_document"
    status = 422


class StaleRevisionError(SaysoError):
    """The document changed after the signature was prepared. Prepare and sign again."""

    code = "stale_revision"
    status = 409


class TimestampUnavailableError(SaysoError):
    """Nothing was signed. The same call may be made again later."""

    code = "timestamp_unavailable"
    status = 503

from common.errors import SaysoError


class BadBoxError(SaysoError):
    code = "bad_signature_box"


class BadFieldError(SaysoError):
    code = "bad_signature_field"


class CannotFreezeError(SaysoError):
    code = "cannot_add_signature_fields"


class TextTooLongError(SaysoError):
    code = "text_too_long"

from common.errors import SaysoError


class UnreadableFileError(SaysoError):
    """Nothing can be said of the file either way."""

    code = "unreadable_file"


class DeceptiveBundleError(SaysoError):
    """The ZIP could show one thing here and another when it is unpacked."""

    code = "deceptive_bundle"


class BadKeyFileError(SaysoError):
    code = "bad_key_file"

"""Refusals of the lab."""

from common.errors import SaysoError


class BadCorpusError(SaysoError):
    code = "bad_corpus"

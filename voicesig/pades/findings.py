"""How a check inside validation says no. These never leave the package."""

from typing import ClassVar

from voicesig.pades.report import Status


class FindingError(Exception):
    status: ClassVar[Status]


class InvalidError(FindingError):
    status = Status.INVALID


class IndeterminateError(FindingError):
    status = Status.INDETERMINATE

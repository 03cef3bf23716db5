import pytest

from tests.voicesig.verification.making import Authority, Reading, original, sign


@pytest.fixture(scope="package")
def authority():
    return Authority()


@pytest.fixture(scope="package")
def lease():
    return original("Lease")


@pytest.fixture(scope="package")
def signed(authority):
    """Ada signs by voice, and Ben by passkey alone."""
    ada = Reading(sealed={"unchecked_phrases": (0,)})
    return sign(authority, original("Lease", signers=2), ada, "Ben Okri")


@pytest.fixture(scope="package")
def other(authority):
    return sign(authority, original("Loan"), Reading())

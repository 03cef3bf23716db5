import pytest

from tests.support import pki


@pytest.fixture
def office():
    return pki.Office()


@pytest.fixture
def original():
    return pki.original(pages=2)


@pytest.fixture
def signed(office, original):
    return office.signed_by_all(original)

import pytest

from tests.support.receivers import receiving
from tests.voicesig.api.provider import Provider, deliver, person


@pytest.fixture
def owner(instance):
    return person("sam@example.com")


@pytest.fixture
def api(owner):
    return Provider(owner)


@pytest.fixture
def receiver(instance):
    with receiving() as server:
        yield server
    deliver(only_wait=True)

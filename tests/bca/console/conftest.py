import pytest

from idp.accounts.models import Person
from tests.bca.console.story import Story
from tests.support import journeys


@pytest.fixture
def auditor(instance):
    visitor = journeys.sign_up("auditor@example.com")
    Person.objects.get(email="auditor@example.com").roles.create(role="auditor")
    return visitor


@pytest.fixture
def story(app):
    return Story(app.row.client_id)

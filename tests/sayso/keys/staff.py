from idp.accounts.models import Person
from tests.support import journeys


def officer():
    visitor = journeys.sign_up()
    Person.objects.get(email=journeys.EMAIL).roles.create(role="officer")
    return visitor

import json

import pytest

from bca.log.models import Record
from common import outbox
from idp.accounts.models import Person
from sayso.mail.mailbox import read_mailbox
from tests.support.services import Applicant


@pytest.fixture
def acme(instance):
    return Applicant()


@pytest.fixture
def officer(ada):
    Person.objects.get().roles.create(role="officer")
    ada.open("/bca/services/")
    return ada


@pytest.fixture
def logged():
    """Return the bodies of the log's records of a type."""
    records = Record.objects.order_by("id")
    return lambda kind: [json.loads(record.body) for record in records.filter(type=kind)]


@pytest.fixture
def alerts(officer):
    """Return the subjects of the officer's mail about verifiers."""

    def subjects():
        outbox.run_due_jobs(lane="")
        return sorted(mail["Subject"] for mail in read_mailbox() if "verifier" in mail["Subject"])

    return subjects

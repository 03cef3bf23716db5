"""Erasure at a verifier in a process of its own."""

import sqlite3
from contextlib import closing

import pytest
from django.conf import settings
from django.utils import timezone

from bca.log.models import Record
from common import outbox
from common.models import Job
from idp.accounts.models import Person
from idp.controls.deletion import finish_deletions
from tests.idp.portal.people import (
    assert_the_log_holds,
    delete_account,
    files_holding,
    person,
    tables_holding,
)
from tests.support.journeys import EMAIL, own_voice
from tests.support.services import certify
from tests.support.verifiers import remote_verifier
from verifier.models import StoredVoiceprint


@pytest.fixture
def remote(instance, tmp_path):
    with remote_verifier(tmp_path) as verifier:
        verifier.id = certify(verifier)
        yield verifier


def enrol_with(visitor, name):
    visitor.open("/portal/")
    visitor.press(f"Enrol my voice with {name}")
    while visitor.response.url.path != "/portal/":
        if "I agree" in visitor.text:
            visitor.press("I agree")
        else:
            assert visitor.read_aloud(own_voice)["outcome"] == "accept"


def stored_at(verifier, pseudonym):
    (path,) = verifier.home.glob("*.sqlite3")
    query = "SELECT voiceprint FROM verifier_storedvoiceprint WHERE pseudonym = ?"
    with closing(sqlite3.connect(path)) as database:
        return [row[0][-48:-16] for row in database.execute(query, [pseudonym])]


def test_one_voice_is_erased_alone_and_a_verifier_that_was_down_erases_after_deletion(remote, ada):
    enrol_with(ada, remote.name)
    enrol_with(ada, "Sayso verifier")
    ada.press("Erase at Sayso verifier")
    ada.press("Erase my voice")
    outbox.run_due_jobs()
    assert not StoredVoiceprint.objects.exists()
    assert [each.service_id for each in person().enrolments.all()] == [remote.id]
    assert {each.service_id for each in person().consents.filter(withdrawn_at=None)} == {remote.id}
    pseudonym = person().alias(remote.id)
    (ciphertext,) = stored_at(remote, pseudonym)

    remote.stop()
    delete_account(ada)
    outbox.run_due_jobs()
    finish_deletions(timezone.now())
    assert files_holding(ciphertext, remote.home)
    assert tables_holding(EMAIL.encode()) == set()
    assert not Record.objects.filter(pseudonym=pseudonym).exists()

    remote.start()
    Job.objects.update(due_at=timezone.now())  # Its clock is not ours to move.
    outbox.run_due_jobs()
    assert files_holding(ciphertext, remote.home) == []
    assert not Record.objects.filter(pseudonym=pseudonym).exists()  # Nor does the receipt stay.
    finish_deletions(timezone.now())
    outbox.run_due_jobs()
    assert not Person.objects.exists()
    assert files_holding(pseudonym.encode(), settings.HOME_FOLDER) == []
    assert_the_log_holds()

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from pydantic import ValidationError

from bca.protocol.inspection import InspectionTicket
from bca.protocol.messages import Category, stamp
from common.reencryption import reencrypt_columns
from tests.support import prompts
from tests.support.journeys import other_voice, own_voice
from tests.support.threads import at_once
from verifier import recordings
from verifier.login_copies import login_copy_for
from verifier.models import LoginCopy, StoredVoiceprint

pytestmark = pytest.mark.usefixtures("enrolled")


def log_in(caller, wav, copy="copy"):
    return caller.result(caller.ticket(login_copy=copy), wav)


def erase(caller, name, **changes):
    ticket = caller.ticket(Category.ERASE, voiceprint=name, **changes)
    assert caller.open(caller.post("erasures", ticket)).finding == "accept"


def test_only_a_ticket_that_names_a_copy_adapts_and_the_enrolment_stays(caller, wav, enrolled):
    frozen = StoredVoiceprint.objects.get().voiceprint
    assert not log_in(caller, wav, copy=None).adapted
    assert not log_in(caller, other_voice(prompts.ENROLMENT[0])).adapted
    assert not LoginCopy.objects.exists()

    verdict = log_in(caller, wav)
    assert (verdict.finding, verdict.adapted) == ("accept", True)
    assert verdict.model_commitment == enrolled.model_commitment
    assert StoredVoiceprint.objects.get().voiceprint == frozen != LoginCopy.objects.get().voiceprint


def test_only_a_ticket_that_names_the_copy_is_scored_on_it(caller, wav):
    strangers = caller.ticket(Category.ENROL, sub="eve")
    caller.result(strangers, *map(other_voice, prompts.ENROLMENT))
    log_in(caller, wav)
    LoginCopy.objects.update(voiceprint=StoredVoiceprint.objects.get(pseudonym="eve").voiceprint)

    eves = other_voice(prompts.ENROLMENT[0])
    assert log_in(caller, eves, copy=None).finding == "reject"
    assert log_in(caller, eves, copy="another").finding == "reject"
    on_the_copy = log_in(caller, eves)
    assert (on_the_copy.finding, on_the_copy.adapted) == ("accept", False)


@pytest.mark.parametrize("category", [Category.ENROL, Category.ERASE])
def test_no_other_category_may_name_a_copy(caller, category):
    with pytest.raises(ValidationError, match="only a ticket to verify"):
        caller.ticket(category, login_copy="copy")


def test_an_inspection_ticket_gets_no_copy():
    names = {"iss": "a", "aud": "b", "sub": "test:c", "voiceprint": "d", "login_copy": "e"}
    fresh = stamp(timezone.now(), timedelta(minutes=1))
    ticket = InspectionTicket(category=Category.VERIFY, **names, **fresh)
    assert login_copy_for(ticket, StoredVoiceprint.objects.get()) is None


def test_a_copy_is_erased_by_its_name_or_with_its_voiceprint(caller, wav):
    log_in(caller, wav)
    erase(caller, "copy", sub="eve")
    assert LoginCopy.objects.exists()
    erase(caller, "copy")
    assert (LoginCopy.objects.count(), StoredVoiceprint.objects.count()) == (0, 1)

    assert log_in(caller, wav, copy="second").adapted
    caller.result(caller.ticket(Category.ENROL), *map(own_voice, prompts.ENROLMENT))
    assert not LoginCopy.objects.exists()
    assert log_in(caller, wav, copy="third").adapted
    erase(caller, "first")
    assert not LoginCopy.objects.exists()


@pytest.mark.parametrize("name", ["copy", "first"])
def test_a_check_under_way_does_not_bring_back_what_is_erased(caller, wav, monkeypatch, name):
    score = recordings._score

    def erasing_meanwhile(*arguments, **named):
        result = score(*arguments, **named)
        assert result.adaptation
        erase(caller, name)
        return result

    monkeypatch.setattr(recordings, "_score", erasing_meanwhile)
    assert not log_in(caller, wav).adapted
    assert not LoginCopy.objects.exists()


def test_logins_at_once_adapt_as_much_as_logins_in_turn(caller, wav):
    for _ in range(3):
        log_in(caller, wav, copy="in-turn")
    tickets = [caller.ticket(login_copy="at-once") for _ in range(3)]
    assert all(at_once(3, lambda n: caller.result(tickets[n], wav).adapted))
    first, second = LoginCopy.objects.values_list("revision", "voiceprint")
    assert first == second


def test_a_copy_is_encrypted_and_outlives_a_change_of_data_key(caller, wav, settings):
    log_in(caller, wav)
    plain = LoginCopy.objects.get().voiceprint
    with connection.cursor() as cursor:
        (stored,) = cursor.execute("SELECT voiceprint FROM verifier_logincopy").fetchone()
    assert plain[:40] not in bytes(stored)

    settings.DATA_KEYS = [b"n" * 32, *settings.DATA_KEYS]
    list(reencrypt_columns())
    settings.DATA_KEYS = [b"n" * 32]
    assert LoginCopy.objects.get().voiceprint == plain

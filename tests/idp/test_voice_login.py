import json

import pytest
from django.conf import settings
from django.utils import timezone

from bca.log.models import Record
from bca.services.directory import default_service_id
from bca.services.manifests import revoke_service
from common import outbox
from idp.login.models import LoginRequest
from idp.voice.models import Enrolment, VoiceUse
from tests.support import prompts
from tests.support.journeys import (
    EMAIL,
    PASSWORD,
    App,
    acr,
    another_tab,
    enrol,
    new_visitor,
    other_voice,
    own_voice,
    sign_in,
    sign_up,
    silence,
)
from verifier.models import StoredVoiceprint


def record(visitor, voice=own_voice):
    ticket = visitor.ask_for_ticket().raise_for_status().json()
    visitor.upload(ticket, [voice(prompt) for prompt in ticket["prompts"]]).raise_for_status()
    return ticket


def withdraw(visitor):
    tab = another_tab(visitor)
    tab.open("/portal/")
    tab.press("Withdraw consent for Acme")


def revoke(_visitor):
    revoke_service(default_service_id(), officer="test", now=timezone.now())


def test_the_enrolled_voice_reading_the_prompt_gets_acr_voice(at_check, ada):
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    claims = at_check.claims
    assert (claims["acr"], claims["amr"]) == (acr("voice"), ["pwd", "vbm"])


def test_another_voice_other_words_and_a_replay_do_not(app, at_check, ada):
    accepted = []
    ada.read_aloud(lambda prompt: accepted.append(own_voice(prompt)) or accepted[0])
    app.voice_login(ada)
    for voice, reason in [
        (lambda _: accepted[0], "wrong_words"),
        (other_voice, "other_speaker"),
        (lambda _: own_voice(prompts.ENROLMENT[0]), "wrong_words"),
    ]:
        assert ada.read_aloud(voice)["outcome"] == "reject"
        assert VoiceUse.objects.latest("requested_at").reason == reason
    assert "Confirm with your voice" in ada.text


def test_one_check_serves_one_request(app, at_check, ada):
    step_page = str(ada.response.url)
    ada.read_aloud(own_voice)
    assert "code" in at_check.answer
    ada.open(step_page)
    assert "has finished or expired" in ada.text
    app.voice_login(ada)
    assert "Confirm with your voice" in ada.text


def test_an_accept_counts_only_in_the_browser_that_earned_it(at_check, ada):
    step_page, login_page = str(ada.response.url), LoginRequest.objects.get().get_absolute_url()
    assert ada.ask_for_outcome(record(ada)).json()["outcome"] == "accept"
    same_account, other_account = sign_in(), sign_up("eve@example.com")
    same_account.open(step_page)
    assert "Confirm with your voice" in same_account.text
    assert str(same_account.response.url) != step_page
    other_account.open(step_page)
    assert other_account.response.status_code == 404
    other_account.open(login_page)
    assert "ask for your voice" in other_account.text


def test_a_step_ends_with_its_login(app, at_check, ada, wait):
    tab = another_tab(ada)
    tab.open(str(ada.response.url))
    tab.press("Go back to Acme")
    assert ada.ask_for_ticket().json()["error"] == "step_gone"

    slow = new_visitor()
    app.voice_login(slow)
    wait(minutes=25)
    slow.press("Sign in", login=EMAIL, password=PASSWORD)
    assert slow.ask_for_ticket().status_code == 201
    wait(minutes=6)
    assert slow.ask_for_ticket().json()["error"] == "step_gone"


def test_an_accept_left_unused_goes_stale(at_check, ada, wait):
    ada.ask_for_outcome(record(ada))
    wait(minutes=11)
    ada.open(str(ada.response.url))
    assert "Confirm with your voice" in ada.text


def test_a_reload_finds_an_accept_whose_answer_was_lost(at_check, ada):
    record(ada)
    ada.open(str(ada.response.url))
    assert at_check.claims["acr"] == acr("voice")


def test_the_browser_learns_nothing_from_the_verifier(at_check, ada):
    answers = []
    for voice in (other_voice, own_voice):
        ticket = ada.ask_for_ticket().json()
        answers.append(ada.upload(ticket, [voice(ticket["prompts"][0])]).json())
    assert answers == [{"status": "done"}] * 2


def test_consent_says_what_is_kept_and_nothing_starts_without_it(app, ada):
    app.voice_login(ada)
    assert "3 years after its last use" in ada.text
    assert "These recordings are not kept" in ada.text
    step_page = ada.response.url.path
    ada.press("I agree", agreed_to="other terms")
    assert "ask for your voice" in ada.text
    token = ada.http.cookies[settings.CSRF_COOKIE_NAME]
    refusal = ada.http.post(
        f"{step_page}ticket", data={"stage": "enrol", "csrfmiddlewaretoken": token}
    )
    assert refusal.json()["error"] == "step_moved"
    assert not VoiceUse.objects.exists()


def test_consent_is_per_requester(at_check, ada):
    other = App("Other").voice_login(ada)
    assert "What Other may do" in ada.text
    assert "For how long" not in ada.text
    ada.press("I agree")
    ada.read_aloud(own_voice)
    assert other.claims["acr"] == acr("voice")


def test_the_portal_lists_the_use_and_withdrawing_makes_the_next_request_ask(app, at_check, ada):
    ada.read_aloud(own_voice)
    ada.open("/portal/")
    assert "UTC Acme Voice check Sayso verifier Accepted" in ada.text
    assert "UTC Acme Enrolment Sayso verifier Done" in ada.text
    withdraw(ada)
    app.voice_login(ada)
    assert "May Acme ask for your voice?" in ada.text


def test_nobody_sees_or_withdraws_for_someone_else(at_check, ada):
    consent = VoiceUse.objects.get().consent
    eve = sign_up("eve@example.com")
    assert "Acme" not in eve.text
    token = eve.http.cookies[settings.CSRF_COOKIE_NAME]
    eve.open(f"/portal/consents/{consent.id}/withdraw", {"csrfmiddlewaretoken": token})
    assert eve.response.status_code == 404


@pytest.mark.parametrize("interrupt", [withdraw, revoke])
def test_withdrawal_or_revocation_before_the_verdict_aborts_a_check(at_check, ada, interrupt):
    ticket = record(ada)
    interrupt(ada)
    assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    ada.open(str(ada.response.url))
    assert ada.response.url.path.startswith("/voice/")


@pytest.mark.parametrize("interrupt", [withdraw, revoke])
def test_an_aborted_enrolment_leaves_no_voiceprint(app, ada, interrupt):
    app.voice_login(ada)
    ada.press("I agree")
    ticket = record(ada)
    assert StoredVoiceprint.objects.exists()
    interrupt(ada)
    assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    outbox.run_due_jobs()
    assert not StoredVoiceprint.objects.exists()
    assert not Enrolment.objects.exists()


def test_withdrawal_closes_an_unspent_ticket_so_that_no_audio_is_scored(at_check, ada):
    ticket = ada.ask_for_ticket().json()
    withdraw(ada)
    assert ada.upload(ticket, [own_voice(ticket["prompts"][0])]).json()["error"] == "ticket_spent"


@pytest.mark.parametrize("interrupt", [withdraw, revoke])
def test_an_accept_is_void_if_its_grounds_go_before_the_code_is_issued(at_check, ada, interrupt):
    assert ada.ask_for_outcome(record(ada)).json()["outcome"] == "accept"
    interrupt(ada)
    ada.open(str(ada.response.url))
    assert ada.response.url.path.startswith("/voice/")


def test_enrolling_needs_a_fresh_sign_in(app, ada, wait):
    app.voice_login(ada)
    ada.press("I agree")
    wait(minutes=11)
    assert ada.ask_for_ticket().json()["error"] == "step_moved"
    ada.open(str(ada.response.url))
    ada.press("Confirm", password=PASSWORD)
    assert ada.read_aloud(own_voice)["outcome"] == "accept"


def test_after_a_refused_enrolment_only_the_faulty_sentence_is_replaced(app, ada):
    app.voice_login(ada)
    ada.press("I agree")
    faulty = prompts.ENROLMENT[1]
    result = ada.read_aloud(lambda prompt: (silence if prompt == faulty else own_voice)(prompt))
    assert result["outcome"] == "cannot_tell"
    assert "We heard nothing" in result["advice"]
    assert not StoredVoiceprint.objects.exists()

    prompts.script(settings.HOME_FOLDER, "New one", "New two", "New three", "New four")
    good = [prompt for prompt in prompts.ENROLMENT if prompt != faulty]
    assert ada.ask_for_ticket().json()["prompts"] == [*good, "New four"]


def test_every_use_is_logged_under_a_pseudonym_with_its_signed_verdict(app, ada):
    enrol(app, ada)
    ada.read_aloud(other_voice)
    records = Record.objects.filter(type__regex="^(use|consent)").order_by("id")
    assert [record.type for record in records] == [
        *["consent.given"] * 2,
        *["use.requested", "use.concluded"] * 2,
    ]
    bodies = [json.loads(record.body) for record in records]
    assert {body["pseudonym"] for body in bodies} == {StoredVoiceprint.objects.get().pseudonym}
    assert (bodies[-2]["requester"], bodies[-1]["outcome"]) == (app.row.client_id, "reject")
    assert bodies[-1]["verdict"].count(".") == 2
    person = Enrolment.objects.get().person
    everything = "".join(Record.objects.values_list("body", flat=True))
    assert person.email not in everything
    assert str(person.pk) not in everything


def test_an_applications_name_stays_text(ada):
    App('<img src=x onerror="alert(1)">').voice_login(ada)
    assert "<img src=x" not in ada.response.text
    ada.press("I agree")
    ada.open("/portal/")
    assert "<img src=x" in ada.text
    assert "<img src=x" not in ada.response.text

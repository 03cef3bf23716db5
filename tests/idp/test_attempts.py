from django.db import transaction
from django.utils import timezone

from common import outbox
from idp.voice import attempts
from idp.voice.models import VoiceHistory, VoiceUse
from tests.support.journeys import another_tab, other_voice, own_voice, silence
from tests.support.threads import at_once
from verifier.models import SpentTicket


def failures():
    return VoiceHistory.objects.get().failures


def test_five_failures_in_a_row_bring_growing_delays_and_an_accept_clears_them(at_check, ada, wait):
    page = str(ada.response.url)
    assert [ada.read_aloud(other_voice)["stage"] for _ in range(5)] == ["check"] * 4 + ["blocked"]
    assert "Voice checks are paused" in ada.text
    assert "Use a passkey instead" in ada.text

    wait(seconds=61)
    ada.open(page)
    assert ada.read_aloud(other_voice)["stage"] == "blocked"
    wait(seconds=61)
    ada.open(page)
    assert "Voice checks are paused" in ada.text
    wait(seconds=60)
    ada.open(page)
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    assert failures() == 0


def test_never_asking_for_the_outcome_saves_no_attempt(at_check, ada):
    for _ in range(5):
        ticket = ada.ask_for_ticket().json()
        ada.upload(ticket, [other_voice(ticket["prompts"][0])])
    assert ada.ask_for_ticket().status_code == 409
    assert failures() == 5


def test_twenty_parallel_guessers_get_five_guesses_and_each_is_counted(at_check, ada):
    wavs = {}
    for _ in range(2):
        (prompt,) = ada.ask_for_ticket().json()["prompts"]
        wavs[prompt] = other_voice(prompt)

    def guess(_):
        if (answer := ada.ask_for_ticket()).is_success:
            ada.upload(answer.json(), [wavs[answer.json()["prompts"][0]]])

    for _ in range(4):
        at_once(20, guess)
    ada.open(str(ada.response.url))
    scored = SpentTicket.objects.filter(finding="reject").count()
    assert 1 <= scored == failures() <= 5


def test_twenty_parallel_attempts_count_as_twenty(at_check):
    person = VoiceHistory.objects.get().person

    def count(_):
        with transaction.atomic():
            attempts.count_attempt(attempts.lock_history(person), now=timezone.now())

    at_once(20, count)
    assert failures() == 20


def test_an_unspent_ticket_is_logged_as_abandoned_and_refunded(at_check, ada, wait):
    ticket = ada.ask_for_ticket().json()
    assert failures() == 1
    wait(minutes=3)
    outbox.run_chores()
    assert VoiceUse.objects.get(pk=ticket["use"]).outcome == "abandoned"
    assert failures() == 0


def test_a_new_ticket_closes_the_one_before_in_another_tab(app, at_check, ada):
    first = ada.ask_for_ticket().json()
    tab = another_tab(ada)
    app.voice_login(tab)
    tab.ask_for_ticket().raise_for_status()
    assert ada.upload(first, [own_voice(first["prompts"][0])]).json()["error"] == "ticket_spent"
    assert ada.read_aloud(own_voice)["outcome"] == "accept"


def test_cannot_tell_has_its_own_looser_limit(at_check, ada):
    results = [ada.read_aloud(silence) for _ in range(10)]
    assert {result["outcome"] for result in results} == {"cannot_tell"}
    assert [result["stage"] for result in results] == ["check"] * 9 + ["blocked"]
    assert failures() == 0


def test_prompts_cannot_be_drawn_without_end(at_check, ada):
    statuses = [ada.ask_for_ticket().status_code for _ in range(60)]
    assert statuses == [201] * 59 + [429]

"""The embedded verifier and real remote ones, each in a process of its own."""

import re
import sqlite3
from contextlib import ExitStack, closing

import pytest
from django.urls import reverse
from django.utils import timezone

from bca.protocol.signers import read_signer
from bca.services import suspensions
from bca.services.directory import default_service_id, listing_of
from bca.services.health import note_reachable
from bca.services.manifests import issue_manifest, revoke_service
from bca.services.models import IssuedManifest
from bca.services.transport import HttpTransport, transport_for
from bca.staff import OPERATOR, Role
from common import outbox
from idp.accounts.models import Person
from idp.voice.models import Enrolment, VoiceHistory, VoiceUse
from tests.support.journeys import (
    App,
    acr,
    add_passkey,
    another_tab,
    enrol,
    other_voice,
    own_voice,
    sign_in,
    sign_up,
)
from tests.support.signing import ADA, Participant, mail_to, sent, verified
from tests.support.verifiers import remote_verifier
from voicesig.evidence.dispute import dispute_key_file
from voicesig.keys.models import SignerCertificate


def admit(service):
    """Certify without the inspection, which has tests of its own."""
    issued = issue_manifest(service, self_certified=False, now=timezone.now())
    transport_for(service).install_manifest(issued.token, now=timezone.now())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Starts one verifier for each engine, when it is first wanted."""
    started = {}
    with ExitStack() as stack:

        def one_with(engine):
            if engine not in started:
                process = remote_verifier(tmp_path_factory.mktemp(engine), engine=engine)
                started[engine] = verifier = stack.enter_context(process)
                verifier.service = verifier.description()
                verifier.id = verifier.service.id
            admit(started[engine].service)
            return started[engine]

        yield one_with


@pytest.fixture
def remote(instance, running, settings):
    settings.SERVICES_ALLOW_PRIVATE = True
    return running("builtin")


@pytest.fixture
def bank(remote):
    return App("Bank", verifiers=[remote.id])


@pytest.fixture
def either(remote):
    return App("Either", verifiers=[default_service_id(), remote.id])


def failures():
    return VoiceHistory.objects.get().failures


def record(visitor, voice=own_voice):
    ticket = visitor.ask_for_ticket().raise_for_status().json()
    visitor.upload(ticket, [voice(prompt) for prompt in ticket["prompts"]]).raise_for_status()
    return ticket


def reload(visitor):
    visitor.open(str(visitor.response.url))


def connect_src(visitor):
    return re.search("connect-src (.*?);", visitor.response.headers["Content-Security-Policy"])[1]


def rows_at(verifier, query, *values):
    (database,) = verifier.home.glob("*.sqlite3")
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        return connection.execute(query, values).fetchall()


def holds_voiceprint(verifier, name):
    return bool(rows_at(verifier, "SELECT 1 FROM verifier_storedvoiceprint WHERE name = ?", name))


def work():
    outbox.run_chores()
    outbox.run_due_jobs()


def test_each_application_gets_the_verifier_that_it_accepts(app, bank, remote, ada):
    app.voice_login(ada)
    assert "Checked by Sayso verifier" in ada.text
    login = bank.voice_login(ada)
    assert "Checked by Acme builtin. Provider: Acme Voice Ltd." in ada.text
    assert "Sayso verifier" not in ada.text
    assert connect_src(ada) == "'self'"
    ada.press("I agree")
    assert connect_src(ada) == f"'self' {remote.url}"
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    assert holds_voiceprint(remote, Enrolment.objects.get().voiceprint)
    assert ada.read_aloud(other_voice)["outcome"] == "reject"
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    assert login.claims["acr"] == acr("voice")


@pytest.mark.corpus
def test_two_remote_verifiers_with_an_engine_each(speaker_model, running, bank, remote):
    neural = running("neural")
    clinic, both = App("Clinic", verifiers=[neural.id]), App(verifiers=[neural.id, remote.id])
    ada, bob = sign_up(), sign_up("bob@example.com")
    enrol(bank, ada)
    enrol(clinic, bob)
    for visitor, verifier in [(ada, remote), (bob, neural)]:
        login = both.voice_login(visitor)
        visitor.press("I agree")
        assert connect_src(visitor) == f"'self' {verifier.url}"
        assert visitor.read_aloud(other_voice)["outcome"] == "reject"
        assert visitor.read_aloud(own_voice)["outcome"] == "accept"
        assert login.claims["acr"] == acr("voice")

    login = clinic.voice_login(ada)
    ada.press("I agree")
    assert [ada.read_aloud(own_voice)["stage"] for _ in range(3)] == ["enrol", "check", "done"]
    assert login.claims["acr"] == acr("voice")


def test_a_voice_that_counts_vouches_for_a_second_but_passes_no_login(at_check, bank, remote, ada):
    login = bank.voice_login(ada)
    ada.press("I agree")
    assert "Sayso verifier knows your voice already" in ada.text
    assert connect_src(ada) == "'self'"
    assert ada.read_aloud(other_voice)["stage"] == "vouch"
    assert ada.read_aloud(own_voice)["stage"] == "enrol"
    assert "72 hours" not in ada.text
    vouching = VoiceUse.objects.get(category="verify", outcome="accept")
    assert (vouching.requester, vouching.consent.purpose) == (None, "account")
    assert ada.read_aloud(own_voice)["stage"] == "check"
    assert ada.read_aloud(own_voice)["stage"] == "done"
    assert login.claims["acr"] == acr("voice")
    held = Enrolment.objects.values_list("service", flat=True)
    assert set(held) == {default_service_id(), remote.id}


def test_a_second_voice_that_nothing_vouched_for_waits_and_vouches_for_none(
    app, at_check, bank, remote, ada, wait
):
    bank.voice_login(ada)
    ada.press("I agree")
    ada.press("Skip this and wait 72 hours")
    assert "only after 72 hours" in ada.text
    assert ada.read_aloud(other_voice)["stage"] == "waiting"

    app.voice_login(ada)
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    Enrolment.objects.filter(service=default_service_id()).update(model_id="an earlier model")
    app.voice_login(ada)
    assert "Enrol your voice" in ada.text
    assert "only after 72 hours" in ada.text
    for hours, heading in [(71, "not in use yet"), (2, "Confirm with your voice")]:
        wait(hours=hours)
        assert heading in bank.voice_login(sign_in()).visitor.text


def test_the_portal_enrols_with_the_verifier_that_was_chosen(at_check, remote, ada, settings):
    token = ada.http.cookies[settings.CSRF_COOKIE_NAME]
    ada.open(reverse("portal:enrol"), {"csrfmiddlewaretoken": token, "service": remote.id})
    ada.press("I agree")
    assert [ada.read_aloud(own_voice)["stage"] for _ in range(2)] == ["enrol", "done"]
    assert Enrolment.objects.filter(counts_from__lte=timezone.now()).count() == 2


def test_attempts_count_across_verifiers(app, bank, ada):
    enrol(bank, ada)
    assert [ada.read_aloud(other_voice)["stage"] for _ in range(3)] == ["check"] * 3
    app.voice_login(ada)
    ada.press("I agree")
    assert [ada.read_aloud(other_voice)["stage"] for _ in range(2)] == ["vouch", "blocked"]
    bank.voice_login(ada)
    assert "too many tries" in ada.text


def test_one_unreadable_manifest_takes_no_other_verifier_with_it(either, ada):
    IssuedManifest.objects.filter(service=default_service_id()).update(token="damaged")
    either.voice_login(ada)
    assert "Checked by Acme builtin" in ada.text


def test_a_person_chooses_a_verifier_and_later_steps_prefer_it(either, remote, ada):
    either.voice_login(ada)
    assert "Checked by Sayso verifier" in ada.text
    ada.press("Enrol with Acme builtin instead")
    ada.press("I agree")
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    App("Shop", verifiers=[default_service_id(), remote.id]).voice_login(ada)
    assert "Checked by Acme builtin" in ada.text


def test_a_page_that_showed_one_verifier_never_acts_for_another(either, ada):
    either.voice_login(ada)
    page, consent_tab, recorder_tab = str(ada.response.url), another_tab(ada), another_tab(ada)
    consent_tab.open(page)
    ada.press("I agree")
    recorder_tab.open(page)
    ada.press("Enrol with Acme builtin instead")
    consent_tab.press("I agree")
    assert "May Either ask for your voice?" in consent_tab.text
    ada.press("I agree")
    assert recorder_tab.ask_for_ticket().json()["error"] == "step_moved"
    assert ada.ask_for_ticket().status_code == 201


@pytest.mark.parametrize("wanted", [default_service_id, lambda: "", lambda: "urn:no:such"])
def test_nobody_switches_to_a_verifier_that_the_application_does_not_accept(
    bank, ada, settings, wanted
):
    page = str(bank.voice_login(ada).visitor.response.url)
    token = ada.http.cookies[settings.CSRF_COOKIE_NAME]
    ada.open(f"{page}verifier", {"csrfmiddlewaretoken": token, "service": wanted()})
    assert ada.response.status_code == 409
    ada.open(page)
    assert "Checked by Acme builtin" in ada.text


def suspend(remote, _app):
    suspensions.suspend(
        remote.id, by=OPERATOR, reason=suspensions.Reason.INCIDENT, now=timezone.now()
    )


def revoke(remote, _app):
    revoke_service(remote.id, officer="test", now=timezone.now())


def drop_from_policy(_remote, app):
    app.row.verifiers.clear()


@pytest.mark.parametrize(
    ("stop", "cause"),
    [(suspend, "suspended"), (revoke, "revoked"), (drop_from_policy, "does not accept")],
)
def test_a_verifier_stopped_before_the_verdict_aborts_and_is_not_swapped_unasked(
    either, remote, ada, stop, cause
):
    either.voice_login(ada)
    ada.press("Enrol with Acme builtin instead")
    ada.press("I agree")
    ada.read_aloud(own_voice)
    ticket = record(ada)
    stop(remote, either)
    answer = ada.ask_for_outcome(ticket).json()
    assert (answer["outcome"], answer["stage"], failures()) == ("aborted", "unavailable", 0)
    reload(ada)
    assert cause in ada.text
    assert "Use a passkey instead" in ada.text
    ada.press("Enrol with Sayso verifier instead")
    assert "Checked by Sayso verifier" in ada.text


def test_a_suspension_closes_that_verifiers_tickets_and_no_others(app, bank, remote, ada):
    bob, tickets = sign_up("bob@example.com"), []
    for application, visitor in [(bank, ada), (app, bob)]:
        application.voice_login(visitor)
        visitor.press("I agree")
        tickets.append(visitor.ask_for_ticket().json())
    suspend(remote, bank)
    outbox.run_due_jobs()
    wavs = [own_voice(prompt) for prompt in tickets[0]["prompts"]]
    assert ada.upload(tickets[0], wavs).json()["error"] == "ticket_spent"
    assert bob.upload(tickets[1], wavs).json() == {"status": "done"}


def test_a_voice_kept_only_remotely_vouches_for_a_passkey(bank, ada):
    enrol(bank, ada)
    add_passkey(ada)
    ada.open("/accounts/2fa/")
    ada.press("Confirm with my voice")
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    assert "Your passkey now counts in full" in ada.text


def test_a_signature_is_sealed_remotely_and_outlasts_a_change_of_voice_elsewhere(app, bank, remote):
    request, ada = sent(ADA), Participant(ADA)
    enrol(bank, ada.visitor)
    ada.reach_statement(request)
    assert ada.read_real_statement() == "accept"
    ada.confirm()
    ada.sign()
    request.refresh_from_db()
    report = verified(request, key=dispute_key_file().read_bytes())
    assert report.status == "valid", report
    assert report.signatures[0].hearing.speaker
    certificate, there = SignerCertificate.objects.get(), Enrolment.objects.get(service=remote.id)
    assert read_signer(certificate.chain[0]).model_commitment == there.model_commitment
    outbox.run_due_jobs()
    assert not rows_at(remote, "SELECT 1 FROM verifier_heldevidence")

    for _ in range(2):  # The second enrolment replaces the first.
        Enrolment.objects.exclude(pk=there.pk).update(model_id="an earlier model")
        app.voice_login(ada.visitor)
        if "I agree" in ada.visitor.text:
            ada.visitor.press("I agree")
        assert [ada.visitor.read_aloud(own_voice)["stage"] for _ in range(2)] == ["enrol", "check"]
    assert SignerCertificate.objects.get().revoked_at is None


def test_signing_passes_over_a_verifier_that_may_not_seal(bank, remote):
    functions = tuple(each for each in remote.service.functions if each.category != "seal")
    limited = remote.service.model_copy(update={"functions": functions})
    issue_manifest(limited, self_certified=False, now=timezone.now())
    request, ada = sent(ADA), Participant(ADA)
    enrol(bank, ada.visitor)
    ada.reach_statement(request)
    assert [ada.visitor.read_aloud(own_voice)["stage"] for _ in range(2)] == ["enrol", "check"]
    assert ada.read_statement()["outcome"] == "accept"
    assert VoiceUse.objects.get(category="seal").manifest.service.is_embedded


def test_an_outage_costs_no_attempt_and_leaves_no_ticket_open(app, either, remote, ada):
    sign_up("olga@example.com")
    Person.objects.get(email="olga@example.com").roles.create(role=Role.OFFICER)
    enrol(App("Bank", verifiers=[remote.id]), ada)
    ticket = record(ada)
    remote.stop()
    try:
        answer = ada.ask_for_outcome(ticket).json()
        assert (answer["outcome"], answer["stage"], failures()) == ("aborted", "unavailable", 0)
        assert listing_of(remote.id, now=timezone.now()).status == "outage"
        assert len(mail_to("olga@example.com", "not answering")) == 1
        assert not mail_to(ADA, "not answering")

        either.voice_login(ada)
        assert "is not answering" in ada.text
        assert "Use a passkey instead" in ada.text
        app.voice_login(ada)
        ada.press("I agree")
        assert ada.read_aloud(own_voice)["stage"] == "waiting"
    finally:
        remote.start()
    note_reachable(remote.id, now=timezone.now())
    work()
    use = VoiceUse.objects.get(pk=ticket["use"])
    assert (use.outcome, use.verdict_owed, failures()) == ("aborted", False, 0)


@pytest.fixture
def back_channel(remote, settings):
    """Cuts the IdP off from a verifier that browsers still reach, and joins them again."""

    def set_to(*, up):
        settings.SERVICES_ALLOW_PRIVATE = up
        if up:
            note_reachable(remote.id, now=timezone.now())

    return set_to


def test_guesses_whose_verdicts_were_lost_count_before_the_next(bank, ada, back_channel):
    enrol(bank, ada)
    for _ in range(5):
        ticket = record(ada, other_voice)
        back_channel(up=False)
        assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
        back_channel(up=True)
    assert ada.ask_for_ticket().json()["error"] == "step_moved"
    work()
    assert failures() == 5


def test_an_enrolment_that_could_not_be_confirmed_is_erased_later(bank, remote, ada, back_channel):
    bank.voice_login(ada)
    ada.press("I agree")
    ticket = ada.ask_for_ticket().json()
    back_channel(up=False)
    assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    back_channel(up=True)
    outbox.run_due_jobs()  # The first erasure comes too early to find anything.
    ada.upload(ticket, [own_voice(prompt) for prompt in ticket["prompts"]]).raise_for_status()
    assert holds_voiceprint(remote, ticket["use"])
    work()
    outbox.run_due_jobs()
    assert not holds_voiceprint(remote, ticket["use"])
    assert not Enrolment.objects.exists()


def test_a_dead_verifier_is_tried_once_and_holds_up_no_other(
    app, bank, back_channel, wait, monkeypatch
):
    for number, application in enumerate([bank, bank, app]):
        visitor = sign_up(f"person{number}@example.com")
        application.voice_login(visitor)
        visitor.press("I agree")
        visitor.ask_for_ticket().raise_for_status()
    calls, collect = [], HttpTransport.collect
    monkeypatch.setattr(
        HttpTransport, "collect", lambda *given, now: calls.append(now) or collect(*given, now=now)
    )
    back_channel(up=False)
    wait(minutes=11)
    outcomes = VoiceUse.objects.filter(category="enrol").order_by("requested_at")
    outbox.run_chores()
    assert ([use.outcome for use in outcomes.all()], len(calls)) == (["", "", "abandoned"], 0)
    outbox.run_due_jobs()
    assert ([use.outcome for use in outcomes[:2]], len(calls)) == (["aborted"] * 2, 1)

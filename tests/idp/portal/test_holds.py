import pytest
from django.utils import timezone

from bca.services.models import IssuedManifest
from common import outbox
from idp.controls.alerts import send_due_digests
from idp.controls.freezing import end_due_freezes
from idp.controls.holds import VoiceFrozenError, require_no_hold
from sayso.wsgi import in_process_client
from tests.idp.portal.people import (
    bodies,
    confirm,
    delete_account,
    is_signed_in,
    mails,
    past_use,
    person,
    post,
    report_link,
)
from tests.support import journeys
from tests.support.journeys import PASSWORD, another_tab, new_visitor, own_voice, sign_in
from verifier.models import StoredVoiceprint
from voicesig.api.keys.credentials import create_key

NEW_PASSWORD = "another long and unusual one"


def is_frozen():
    try:
        require_no_hold(person())
    except VoiceFrozenError:
        return True
    return False


def freeze_by_mail(subject="was used"):
    stranger = new_visitor()
    stranger.open(report_link(subject))
    stranger.press("Freeze my voice")
    return stranger


def recover(password=NEW_PASSWORD):
    outbox.run_due_jobs()
    journeys.reset_password(password)
    return sign_in(password=password)


def ask_to_unfreeze(visitor):
    visitor.open("/portal/")
    visitor.press("Secure my account")
    visitor.press("Unfreeze my voice")


def test_a_pause_closes_the_open_ticket_and_stops_checks_until_it_ends(app, at_check, ada):
    ticket, tab = ada.ask_for_ticket().json(), another_tab(ada)
    tab.open("/portal/")
    tab.press("Pause all")
    assert ada.upload(ticket, [own_voice(ticket["prompts"][0])]).json()["error"] == "ticket_spent"
    app.voice_login(ada)
    assert "You have paused every use" in ada.text
    assert not mails("did not pass")  # No recording arrived.
    post(tab, "/portal/pause")
    tab.press("Resume")
    login = app.voice_login(ada)
    ada.read_aloud(own_voice)
    assert login.claims["acr"] == journeys.acr("voice")
    assert [body["control"] for body in bodies("control")] == ["paused", "resumed"]


def test_pausing_is_always_possible_but_resuming_needs_a_fresh_sign_in(ada, wait):
    wait(minutes=11)
    ada.open("/portal/")
    ada.press("Pause all")
    ada.press("Resume")
    assert [body["control"] for body in bodies("control")] == ["paused"]
    confirm(ada)
    assert "reauthenticate" not in ada.response.url.path


def test_an_unreadable_manifest_does_not_take_the_pause_button_away(ada):
    IssuedManifest.objects.update(token="damaged")
    ada.open("/portal/")
    ada.press("Pause all")
    assert "Your voice is paused" in ada.text


def test_this_wasnt_me_ends_sessions_tokens_codes_keys_and_the_password(app, ada):
    use, thief = past_use(app), sign_in()
    login, unspent = app.login(thief), app.login(sign_in())
    form = {"grant_type": "authorization_code", "redirect_uri": journeys.REDIRECT_URI}
    http, auth = in_process_client(), (app.row.client_id, app.client.secret)
    endpoints = http.get("/.well-known/openid-configuration").json()

    def redeem(each):
        proof = {"code": each.answer["code"], "code_verifier": each.attempt.code_verifier}
        return http.post(endpoints["token_endpoint"], data=form | proof, auth=auth)

    def status(url, token):
        return http.get(url, headers={"Authorization": f"Bearer {token}"}).status_code

    tokens = {
        endpoints["userinfo_endpoint"]: redeem(login).json()["access_token"],
        "/api/v1/requests": create_key(
            person(), name="k", scopes=["requests:read"], now=timezone.now()
        ),
    }
    assert [status(*each) for each in tokens.items()] == [200, 200]

    ada.open(f"/portal/activity/{use.id}")
    ada.press("This wasn’t me")
    ada.press("Freeze my voice")
    assert "Choose a new password" in ada.text
    assert [status(*each) for each in tokens.items()] == [401, 401]
    assert redeem(unspent).json()["error"] == "invalid_grant"
    assert not any(map(is_signed_in, [ada, thief, sign_in(password=PASSWORD)]))
    assert [(body["control"], body["use"]) for body in bodies("control")] == [("frozen", use.id)]
    owner = recover()
    app.voice_login(owner)
    assert "Your voice is frozen" in owner.text


def test_the_mailed_link_needs_no_sign_in_acts_only_when_pressed_and_works_once(app, ada):
    past_use(app)
    link, stranger = report_link("was used"), new_visitor()
    stranger.open(link)
    assert "Acme" in stranger.text
    assert not is_frozen()
    stranger.press("Freeze my voice")
    assert is_frozen()
    owner = recover()
    post(stranger, link)
    assert "This link has been used" in stranger.text
    assert is_signed_in(owner)


@pytest.mark.parametrize("fault", ["cut short", "old"])
def test_a_damaged_or_old_link_does_nothing(app, ada, wait, fault):
    past_use(app)
    link = report_link("was used")
    if fault == "old":
        wait(days=15)
    assert post(ada, link if fault == "old" else f"{link[:-4]}/").status_code == 404
    assert not is_frozen()


def test_reporting_an_enrolment_erases_that_voice_and_closes_the_open_ticket(at_check, ada):
    ticket = ada.ask_for_ticket().json()
    freeze_by_mail("has been enrolled")
    assert ada.upload(ticket, [own_voice(ticket["prompts"][0])]).json()["error"] == "ticket_spent"
    outbox.run_due_jobs()
    assert not StoredVoiceprint.objects.exists()


@pytest.mark.parametrize("replaced", [True, False])
def test_securing_the_account_points_out_a_voice_enrolled_since(at_check, ada, replaced):
    assert ada.read_aloud(own_voice)["outcome"] == "accept"
    link = report_link("was used")
    if replaced:
        post(ada, "/portal/voice/enrol")
        voices = (own_voice, journeys.other_voice)
        assert [ada.read_aloud(each)["stage"] for each in voices] == ["enrol", "done"]
    post(ada, link)
    owner = recover()
    owner.open("/portal/secure")
    assert ("after what you reported" in owner.text) == replaced
    owner.press("Erase it at Sayso verifier")
    owner.press("Erase my voice")
    assert not person().enrolments.exists()


def test_with_only_a_password_unfreezing_waits_and_the_mail_can_stop_it(app, ada, wait):
    past_use(app)
    freeze_by_mail()
    ask_to_unfreeze(recover())
    freeze_by_mail("will be unfrozen")
    wait(hours=73)
    end_due_freezes(timezone.now())
    assert is_frozen()

    ask_to_unfreeze(recover())
    for hours, frozen in [(71, True), (2, False)]:
        wait(hours=hours)
        end_due_freezes(timezone.now())
        assert is_frozen() == frozen
    assert [body["control"] for body in bodies("control")] == ["frozen", "frozen", "unfrozen"]


@pytest.mark.parametrize(("hours_before", "stays_frozen"), [(73, False), (1, True)])
def test_only_a_passkey_from_well_before_the_use_unfreezes_at_once(
    app, ada, wait, hours_before, stays_frozen
):
    passkey = journeys.add_passkey(ada)
    wait(hours=hours_before)
    past_use(app)
    wait(days=5)  # However late it is reported.
    freeze_by_mail()
    holder = recover()
    passkey.use(holder)
    ask_to_unfreeze(holder)
    assert is_frozen() == stays_frozen


@pytest.mark.parametrize("subject", ["digest", "alerts have been changed"])
def test_a_link_pressed_days_late_does_not_make_a_thiefs_passkey_trusted(app, ada, wait, subject):
    thiefs = journeys.add_passkey(ada)
    wait(hours=60)
    with_passkey = sign_in()
    thiefs.use(with_passkey)
    post(with_passkey, "/portal/alerts", alerts="digest")
    past_use(app)
    wait(hours=25)
    send_due_digests(timezone.now())
    wait(days=3)
    freeze_by_mail(subject)
    thief = recover()
    thiefs.use(thief)
    ask_to_unfreeze(thief)
    assert is_frozen()


def test_freezing_again_after_a_thaw_doubts_the_same_passkeys(app, ada, wait):
    thiefs = journeys.add_passkey(ada)
    past_use(app)
    for subject in ("was used", "has been unfrozen"):
        freeze_by_mail(subject)
        thief = recover()
        thiefs.use(thief)
        ask_to_unfreeze(thief)
        assert is_frozen()
        wait(hours=73)
        end_due_freezes(timezone.now())


def test_a_frozen_account_cannot_be_deleted(app, ada):
    past_use(app)
    freeze_by_mail()
    visitor = recover()
    delete_account(visitor)
    assert "Unfreeze it, then delete" in visitor.text
    assert bodies("use")

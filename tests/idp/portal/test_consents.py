from datetime import timedelta

import pytest
from django.utils import timezone

from idp.consent.models import Consent
from tests.idp.portal.people import assert_the_log_holds, bodies, past_use, post
from tests.support.journeys import sign_in, sign_up


@pytest.mark.parametrize(("choice", "days"), [({}, 365), ({"days": "30"}, 30)])
def test_consent_lasts_as_long_as_was_chosen_and_the_log_says_so(app, ada, choice, days):
    app.voice_login(ada)
    assert "You are asked again after 1 year, or sooner if you choose" in ada.text
    ada.press("I agree", **choice)
    consent = Consent.objects.get(purpose="login")
    assert timedelta() <= consent.given_at + timedelta(days) - consent.expires_at < timedelta(0, 1)
    expiries = {body["purpose"]: body["expires"] for body in bodies("consent.given")}
    assert expiries == {"account": None, "login": consent.expires_at.timestamp()}


@pytest.mark.parametrize("days", ["366", "0", "-1", "", "٣٠", "9" * 5000])
def test_a_period_that_was_not_offered_is_refused(app, ada, days):
    app.voice_login(ada)
    ada.press("I agree", days=days)
    assert ada.response.status_code == 400
    assert not Consent.objects.exists()


def test_an_expired_consent_is_asked_for_again_and_stays_in_the_history(app, ada, wait):
    app.voice_login(ada)
    ada.press("I agree", days="1")
    Consent.objects.filter(purpose="login").update(terms="The words of that day.")
    wait(hours=25)
    ada = sign_in()
    app.voice_login(ada)
    assert "May Acme ask for your voice?" in ada.text
    ada.press("I agree")
    assert "Enrol your voice" in ada.text
    ada.open("/portal/consents/")
    in_force, history = ada.text.split(" History ")
    assert "What Acme may do" in in_force
    assert "Acme Expired" in history
    assert "The words of that day." in history


def test_a_consent_can_be_shortened_but_not_lengthened_and_only_by_its_giver(app, ada):
    consent = past_use(app).consent
    path = f"/portal/consents/{consent.id}/shorten"
    assert post(sign_up("eve@example.com"), path, days="1").status_code == 404
    ada.open("/portal/consents/")
    ada.press("Shorten consent for Acme", days="30")
    assert post(ada, path, days="90").status_code == 400
    consent.refresh_from_db()
    assert consent.stands(timezone.now() + timedelta(29))
    assert not consent.stands(timezone.now() + timedelta(30))
    assert bodies("consent.given")[-1]["expires"] == consent.expires_at.timestamp()
    assert_the_log_holds()


def test_a_consent_that_was_given_with_no_end_keeps_standing(app, ada):
    consent = past_use(app).consent
    Consent.objects.update(expires_at=None)
    consent.refresh_from_db()
    assert consent.stands(timezone.now() + timedelta(3650))
    ada.open("/portal/consents/")
    assert "until you withdraw it" in ada.text
    ada.press("Shorten consent for Acme")
    assert Consent.objects.get().expires_at

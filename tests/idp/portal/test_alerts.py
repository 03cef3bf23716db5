import pytest
from django.utils import timezone

from idp.controls import alerts
from tests.idp.portal.people import mails, past_use, post


def choose(visitor, choice):
    return post(visitor, "/portal/alerts", alerts=choice)


@pytest.mark.parametrize(
    ("choice", "accepts", "failures"), [(None, 1, 2), ("failures", 0, 2), ("digest", 0, 0)]
)
def test_alerts_follow_the_choice_and_by_default_tell_of_all(app, ada, choice, accepts, failures):
    if choice:
        choose(ada, choice)
    for outcome in ["accept", "reject", "cannot_tell"]:
        past_use(app, outcome)
    assert (len(mails("was used")), len(mails("did not pass"))) == (accepts, failures)
    assert len(mails("alerts have been changed")) == bool(choice)


def test_a_digest_comes_once_a_day_after_the_first_use(app, ada, wait, monkeypatch):
    monkeypatch.setattr(alerts, "MOST_IN_A_DIGEST", 2)
    choose(ada, "digest")
    uses = [past_use(app, outcome) for outcome in ["accept", "reject", "accept"]]
    for hours, digests in [(23, 0), (2, 1), (48, 1)]:
        wait(hours=hours)
        alerts.send_due_digests(timezone.now())
        assert len(mails("digest")) == digests
    (digest,) = mails("digest")
    assert [use.id in digest for use in uses] == [True, True, False]
    assert "Voice check: not accepted. Who asked: Acme" in digest
    assert "And 1 more." in digest


def test_turning_alerts_down_needs_a_fresh_sign_in_and_a_real_choice(app, ada, wait):
    assert choose(ada, "never").status_code == 400
    wait(minutes=11)
    assert "reauthenticate" in choose(ada, "failures").url.path
    past_use(app)
    assert mails("was used")

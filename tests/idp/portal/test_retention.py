from datetime import timedelta

from django.utils import timezone

from bca.services.directory import listed_services
from common import outbox
from idp.consent.models import Consent
from idp.controls import limits, retention
from idp.controls.models import HoldChange
from idp.voice.models import Enrolment, VoiceUse
from tests.idp.portal.people import assert_the_log_holds, bodies, mails, past_use, post
from tests.support import signing
from tests.support.journeys import new_visitor
from verifier.models import StoredVoiceprint

THREE_YEARS = 3 * 365


def enforce_in(days):
    retention.enforce_retention(timezone.now() + timedelta(days))
    outbox.run_due_jobs()


def test_a_manifest_can_shorten_a_voiceprints_term_but_not_lengthen_it(instance):
    service = listed_services(timezone.now())[0].manifest.service
    for declared, kept in [(30, 30), (3650, THREE_YEARS), (10**12, THREE_YEARS)]:
        functions = [
            each.model_copy(update={"model_retention_days": declared}) for each in service.functions
        ]
        declaring = service.model_copy(update={"functions": functions})
        assert limits.voiceprint_retention(declaring).days == kept


def test_an_unused_voiceprint_is_erased_after_three_years(at_check):
    enforce_in(THREE_YEARS - 1)
    assert StoredVoiceprint.objects.exists()
    enforce_in(THREE_YEARS + 1)
    assert not StoredVoiceprint.objects.exists()
    assert not Enrolment.objects.exists()
    assert "gone unused" in mails("has been erased")[0]


def test_old_history_goes_in_batches_and_a_consent_only_after_its_uses(app, ada, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    uses = [past_use(app) for _ in range(5)]
    post(ada, f"/portal/consents/{uses[0].consent_id}/withdraw")
    post(ada, "/portal/pause")
    enforce_in(THREE_YEARS - 1)
    assert (len(bodies("use")), len(bodies("control"))) == (10, 1)
    for left in (3, 1, 0):
        assert len(bodies("consent")) == 2
        enforce_in(THREE_YEARS + 1)
        assert (VoiceUse.objects.count(), len(bodies("use"))) == (left, 2 * left)
        assert_the_log_holds()
    assert bodies("consent") == bodies("control") == []
    assert Consent.objects.count() == HoldChange.objects.count() == 0


def test_a_consent_in_force_and_a_recent_use_under_it_stay(app, ada, wait):
    past_use(app)
    Consent.objects.update(expires_at=None)
    wait(days=30)
    recent = past_use(app)
    enforce_in(THREE_YEARS - 1)
    assert [use.id for use in VoiceUse.objects.all()] == [recent.id]
    assert_the_log_holds()
    enforce_in(10 * 365)
    assert (len(bodies("use")), len(bodies("consent"))) == (0, 1)


def test_a_signature_stands_after_its_signers_history_has_gone(instance):
    ada, request = signing.Participant(signing.ADA), signing.sent(signing.ADA)
    ada.sign_document(request)
    for _ in range(2):
        enforce_in(THREE_YEARS + 400)
    assert {body["category"] for body in bodies("use")} == {"erase"}
    assert signing.verified(request).status == "valid"
    ada.visitor.open("/portal/activity/")
    assert "Consulting" not in ada.visitor.text
    assert_the_log_holds()


def test_the_policy_is_public_and_states_the_periods_that_the_job_uses(instance, monkeypatch):
    visitor = new_visitor()
    visitor.open("/portal/retention")
    assert "at most 3 years after" in visitor.text
    monkeypatch.setattr(limits, "VOICEPRINT", timedelta(90))
    visitor.open("/portal/retention")
    assert "Sayso verifier 90 days after its last use" in visitor.text

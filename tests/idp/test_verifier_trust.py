"""What the IdP refuses of a verifier: its manifest, and its verdicts."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bca.protocol.messages import Category, Finding, Verdict, stamp
from bca.protocol.signing import Signer, new_private_key
from bca.services import manifests
from bca.services.directory import default_service_id
from bca.services.models import IssuedManifest
from idp.voice.models import ConsumerIdentity, VoiceHistory, VoiceUse
from verifier import direct
from verifier.models import Identity


def description():
    return manifests.read_manifest(manifests.newest_manifest(default_service_id())).service


def missing():
    IssuedManifest.objects.all().delete()


def expired():
    service, long_ago = description(), timezone.now() - timedelta(minutes=1)
    missing()
    brief = timedelta(seconds=30)
    manifests.issue_manifest(service, self_certified=True, lifetime=brief, now=long_ago)


def revoked():
    manifests.revoke_service(description().id, officer="test", now=timezone.now())


def of_another_category():
    service = description()
    only_erase = service.model_copy(update={"functions": (service.function(Category.ERASE),)})
    manifests.issue_manifest(only_erase, self_certified=True, now=timezone.now())


def signed_by_the_consumer():
    identity, issued = (
        ConsumerIdentity.objects.get(),
        manifests.newest_manifest(default_service_id()),
    )
    manifest = manifests.read_manifest(issued).model_copy(update={"iss": identity.consumer_id})
    issued.token = Signer(identity.private_key, identity.certificate.chain).sign(manifest)
    issued.save()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (missing, "No voice verifier has been certified"),
        (expired, "certification has expired"),
        (revoked, "has been revoked"),
        (of_another_category, "not certified to verify"),
        (signed_by_the_consumer, "certification is not valid"),
    ],
)
def test_a_verifier_without_a_valid_manifest_gets_no_ticket(app, ada, spoil, cause):
    app.voice_login(ada)
    ada.press("I agree")
    spoil()
    assert ada.ask_for_ticket().json()["error"] == "step_moved"
    assert not VoiceUse.objects.exists()
    ada.open(str(ada.response.url))
    assert cause in ada.text
    assert "Use a passkey instead" in ada.text


def accept_for(use, *, key=None, age=timedelta(0), **changes):
    identity = Identity.objects.get()
    claims = {
        "iss": identity.service_id,
        "aud": ConsumerIdentity.objects.get().consumer_id,
        "ticket": use.id,
        "ticket_sha256": use.ticket_sha256,
        "finding": Finding.ACCEPT,
        "decided_at": 0,
        **stamp(timezone.now() - age, timedelta(minutes=2)),
    }
    return Signer(key or identity.private_key).sign(Verdict(**claims | changes))


@pytest.mark.parametrize(
    ("verdict", "outcome"),
    [
        pytest.param(accept_for, "accept", id="genuine"),
        pytest.param(lambda use: accept_for(use, key=new_private_key()), "aborted", id="forged"),
        pytest.param(
            lambda use: accept_for(use, age=timedelta(minutes=3)), "aborted", id="expired"
        ),
        pytest.param(lambda use: accept_for(use, aud="someone:else"), "aborted", id="audience"),
        pytest.param(lambda use: accept_for(use, iss="someone:else"), "aborted", id="issuer"),
        pytest.param(lambda use: accept_for(use, ticket_sha256="0" * 64), "aborted", id="altered"),
        pytest.param(
            lambda _: accept_for(VoiceUse.objects.get(category="enrol")), "aborted", id="reused"
        ),
        pytest.param(lambda _: "", "aborted", id="empty"),
    ],
)
def test_only_the_manifests_key_can_accept_and_only_this_ticket(
    at_check, ada, monkeypatch, verdict, outcome
):
    ticket = ada.ask_for_ticket().json()
    token = verdict(VoiceUse.objects.get(pk=ticket["use"]))
    monkeypatch.setattr(direct, "collect", lambda _token, now: token)
    answer = ada.ask_for_outcome(ticket).json()
    assert (answer["outcome"], answer["stage"] == "done") == (outcome, outcome == "accept")
    assert VoiceHistory.objects.get().failures == (0 if outcome == "accept" else 1)

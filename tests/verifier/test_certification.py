"""Applications, manifests, a change of key, and what only the BCA may ask."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bca.authority.issuance import authority_id, manifest_signer
from bca.inspection import probes
from bca.inspection.visits import visiting
from bca.protocol.application import Application, open_application
from bca.protocol.errors import ExpiredMessageError, ForgedMessageError
from bca.protocol.inspection import Challenge, ScoreRequest
from bca.protocol.manifest import Manifest
from bca.protocol.messages import Category, Verdict, VerdictRequest, stamp
from bca.protocol.signing import Signer, new_private_key, open_with_key, public_jwk, read_unverified
from common.errors import SaysoError
from verifier import certification, identity, keys
from verifier.models import Identity, SpentTicket, StoredVoiceprint

HOUR = timedelta(hours=1)


@pytest.fixture
def service(instance):
    Identity.objects.update(location="https://voice.example.com/verifier/")
    return identity.describe(Identity.objects.get())


def applied():
    return open_application(certification.apply(now=timezone.now()), now=timezone.now())


def application_by(key, service, *, endorsement=None, **changes):
    service = service.model_copy(update={"public_key": public_jwk(key), **changes})
    claims = {"iss": service.id, "endorsement": endorsement, **stamp(timezone.now(), HOUR)}
    return Signer(key).sign(Application(service=service, **claims))


def manifest(service, **more):
    claims = {"iss": authority_id(), "self_certified": False, **stamp(timezone.now(), HOUR)}
    signer = manifest_signer(valid_for=HOUR, now=timezone.now())
    return signer.sign(Manifest(service=service, **claims, **more))


def deliver(caller, token):
    return caller.post("manifests", "none", content=token).json()


def test_an_application_proves_its_key_and_lasts_thirty_days(service, wait):
    token = certification.apply(now=timezone.now())
    assert open_application(token, now=timezone.now()).service == service
    unproven = application_by(new_private_key(), service, public_key=service.public_key)
    with pytest.raises(ForgedMessageError):
        open_application(unproven, now=timezone.now())
    wait(days=30, seconds=1)
    with pytest.raises(ExpiredMessageError):
        open_application(token, now=timezone.now())


def test_an_application_that_could_mislead_is_refused(service):
    measured = service.error_rates.model_copy(update={"basis": "measured_by_bca"})
    for changes, code in [
        ({"location": "/verifier/"}, "bad_location"),
        ({"location": "http://voice.example.com/"}, "bad_location"),
        ({"location": "http://localhost.example.com/"}, "bad_location"),
        ({"location": "https://voice.example.com; script-src */"}, "bad_location"),
        ({"location": "https://voice.example.com/a/../"}, "bad_location"),
        ({"location": "https://voice.example.com/\n"}, "bad_location"),
        ({"id": "urn:sayso:bca:1"}, "bad_application"),
        ({"name": "Acme\nBcc: x"}, "bad_application"),
        ({"functions": ()}, "bad_application"),
        ({"error_rates": measured}, "bad_application"),
        ({"input_schema": {"title": "x" * 70_000}}, "bad_application"),
        ({"public_key": {}}, "forged_message"),
    ]:
        token = application_by(new_private_key(), service, **changes)
        with pytest.raises(SaysoError) as refusal:
            open_application(token, now=timezone.now())
        assert refusal.value.code == code, changes


def test_only_a_key_that_the_certified_one_vouches_for_continues_a_service(service):
    assert applied().continues(service)
    keys.rotate_key()
    rotated = applied()
    assert rotated.service.key_id != service.key_id
    assert rotated.continues(service)
    for borrowed in (None, "rubbish", rotated.endorsement):
        token = application_by(new_private_key(), service, endorsement=borrowed)
        assert not open_application(token, now=timezone.now()).continues(service)


def test_a_change_of_key_loses_no_voiceprint_and_no_check(service, caller, enrolled, wav, wait):
    def verdict_under(certified, ticket, **named):
        asked = read_unverified(caller.verdict_request(ticket), VerdictRequest)
        token = caller.post("verdicts", caller.signer.sign(asked.model_copy(update=named))).text
        parties = {"issuer": service.id, "audience": caller.id, "now": timezone.now()}
        return open_with_key(token, Verdict, jwk=certified.public_key, **parties).finding

    old_manifest = Identity.objects.get().manifest
    assert keys.rotate_key().next_key == keys.rotate_key().next_key
    renewed, ticket = applied().service, caller.ticket()
    assert caller.result(ticket, wav).finding == "accept"
    assert verdict_under(renewed, ticket, answer_key=renewed.key_id) == "accept"

    wait(seconds=2)
    assert deliver(caller, manifest(renewed)) == {"status": "done"}
    deliver(caller, old_manifest)
    assert verdict_under(service, ticket, answer_key=service.key_id) == "accept"
    caller.upload(ticket := caller.ticket(), wav)
    assert verdict_under(renewed, ticket) == "accept"


def test_a_manifest_is_taken_only_from_the_bca_and_for_this_service_and_key(service, caller):
    before = Identity.objects.get().manifest
    forged = Signer(new_private_key()).sign(read_unverified(manifest(service), Manifest))
    other_key = service.model_copy(update={"public_key": public_jwk(new_private_key())})
    for token, code in [
        (b"\xff", "forged_message"),
        (forged, "forged_message"),
        (manifest(service.model_copy(update={"id": "urn:sayso:service:other"})), "wrong_audience"),
        (manifest(other_key), "wrong_audience"),
    ]:
        assert deliver(caller, token)["error"] == code
    assert Identity.objects.get().manifest == before


def test_a_revoked_consumer_stays_refused_when_an_older_manifest_is_replayed(service, caller, wait):
    wait(seconds=2)
    older = manifest(service)
    deliver(caller, manifest(service, revoked=(f"{caller.signer.chain[0].serial_number:x}",)))
    deliver(caller, older)
    wait(hours=2)
    assert caller.post("erasures", caller.ticket(Category.ERASE)).json()["error"] == (
        "uncertified_sender"
    )


def test_a_changed_verifier_checks_no_voice_and_still_erases(caller, enrolled, wav, monkeypatch):
    monkeypatch.setattr(certification, "running_digest", lambda _: "0" * 64)
    assert caller.upload(caller.ticket(), wav).json()["error"] == "category_not_certified"
    assert caller.open(caller.post("erasures", caller.ticket(Category.ERASE))).finding == "accept"


def test_a_consumer_gets_no_score_and_none_is_kept(caller, enrolled, wav):
    caller.result(ticket := caller.ticket(), wav)
    asked = dict(read_unverified(caller.verdict_request(ticket), VerdictRequest))
    for endpoint, kind in [("scores", ScoreRequest), ("challenges", Challenge)]:
        refusal = caller.post(endpoint, caller.signer.sign(kind(**asked)))
        assert refusal.json()["error"] == "uncertified_sender"
    assert not SpentTicket.objects.exclude(score=None).exists()


def test_the_bca_cannot_reach_a_persons_voiceprint_even_under_its_very_name(caller, enrolled):
    StoredVoiceprint.objects.update(pseudonym="test:ada")
    with visiting(identity.describe(caller.verifier), limit_s=600, now=timezone.now()) as visit:
        visit.pseudonym = "test:ada"
        ticket, verdict = visit.use(Category.VERIFY, [probes.speech("own")], "first")
        assert (verdict.reason, visit.score(ticket)) == ("not_enrolled", None)
        visit.erase("first")
    assert StoredVoiceprint.objects.count() == 1


def test_a_page_on_another_origin_may_post_recordings_and_nothing_else(caller, wav):
    origin = {"Origin": "https://id.example.com"}
    preflight = caller.http.options("/verifier/recordings", headers=origin)
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    done = caller.post("recordings", caller.ticket(), files={"audio": wav}, headers=origin)
    refused = caller.post("recordings", "rubbish", headers=origin)
    for response, status in [(preflight, 204), (done, 200), (refused, 401)]:
        assert response.status_code == status
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert not {"access-control-allow-credentials", "set-cookie"} & set(response.headers)
    assert "Access-Control-Allow-Origin" not in caller.post("verdicts", "x", headers=origin).headers

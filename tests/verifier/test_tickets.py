import base64
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bca.authority.issuance import authority_id, ensure_authority, manifest_signer
from bca.authority.models import AuthorityKey, Certificate
from bca.protocol.messages import Category, stamp
from bca.protocol.signing import Signer, new_private_key
from bca.services import manifests
from idp.voice.consumer import consumer, ensure_certified
from idp.voice.models import ConsumerIdentity
from tests.support.threads import at_once
from verifier.certification import install_manifest
from verifier.models import SpentTicket, StoredVoiceprint

with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def b64(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


def altered(caller):
    header, _, signature = caller.ticket().split(".")
    return f"{header}.{caller.ticket(sub='eve').split('.')[1]}.{signature}"


def unsigned(caller):
    header, payload, _ = caller.ticket().split(".")
    claims = json.loads(base64.urlsafe_b64decode(header + "=="))
    return f"{b64(claims | {'alg': 'none'})}.{payload}."


def from_another_authority(caller):
    ConsumerIdentity.objects.all().delete()
    AuthorityKey.objects.all().delete()
    for role in reversed(Certificate.Role):
        Certificate.objects.filter(role=role).delete()
    ensure_authority(demo=False, now=timezone.now())
    ensure_certified(timezone.now())
    consumer_id, signer = consumer()
    return caller.ticket(iss=consumer_id, signer=signer)


def from_the_manifest_signer(caller):
    signer = manifest_signer(valid_for=timedelta(days=1), now=timezone.now())
    return caller.ticket(iss=authority_id(), signer=signer)


def timed(start_minutes, length_minutes):
    start = timedelta(minutes=start_minutes)
    return lambda c: c.ticket(**stamp(timezone.now() + start, timedelta(minutes=length_minutes)))


BAD_TICKETS = {
    "missing": (lambda _: "", "forged_message"),
    "altered": (altered, "forged_message"),
    "unsigned": (unsigned, "forged_message"),
    "no certificate": (lambda c: c.ticket(signer=Signer(new_private_key())), "forged_message"),
    "borrowed certificate": (
        lambda c: c.ticket(signer=Signer(new_private_key(), c.signer.chain)),
        "forged_message",
    ),
    "in another's name": (lambda c: c.ticket(iss="urn:sayso:consumer:other"), "forged_message"),
    "another kind of message": (lambda c: c.verdict_request(c.ticket()), "forged_message"),
    "another authority": (from_another_authority, "uncertified_sender"),
    "another role": (from_the_manifest_signer, "uncertified_sender"),
    "expired": (timed(-3, 2), "expired_message"),
    "from the future": (timed(5, 2), "expired_message"),
    "long-lived": (timed(0, 60), "expired_message"),
    "wrong audience": (lambda c: c.ticket(aud="urn:sayso:service:other"), "wrong_audience"),
    "to erase": (lambda c: c.ticket(Category.ERASE), "category_not_certified"),
    "to export": (lambda c: c.ticket(Category.EXPORT), "category_not_certified"),
}


@pytest.mark.parametrize("fault", BAD_TICKETS)
def test_a_bad_ticket_is_refused_with_its_cause_and_nothing_is_scored(caller, wav, fault):
    make, code = BAD_TICKETS[fault]
    response = caller.upload(make(caller), wav)
    assert (response.status_code in (401, 403), response.json()["error"]) == (True, code)
    assert not SpentTicket.objects.exists()


_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=4,
)


@with_fixtures
@given(name=st.sampled_from(["alg", "x5c", "typ", "kid", "crit", "b64", None]), value=_json)
def test_no_header_breaks_the_verifier(caller, name, value):
    header, payload, signature = caller.ticket().split(".")
    claims = json.loads(base64.urlsafe_b64decode(header + "=="))
    token = f"{b64(claims | {name: value} if name else value)}.{payload}.{signature}"
    for endpoint in ("recordings", "verdicts", "erasures"):
        assert caller.post(endpoint, token).status_code == 401


def test_a_consumer_whose_certificate_has_expired_is_refused(caller, wav, wait):
    wait(days=91)
    assert caller.upload(caller.ticket(), wav).json()["error"] == "uncertified_sender"


def test_a_category_outside_the_manifest_is_refused(caller, wav):
    service = manifests.read_manifest(manifests.newest_manifest(caller.verifier.service_id)).service
    only_enrol = service.model_copy(update={"functions": (service.function(Category.ENROL),)})
    issued = manifests.issue_manifest(only_enrol, self_certified=True, now=timezone.now())
    install_manifest(issued.token, now=timezone.now())
    assert caller.upload(caller.ticket(), wav).json()["error"] == "category_not_certified"


def test_a_ticket_raced_by_eight_uploads_is_spent_once(caller, enrolled, wav):
    token = caller.ticket()
    assert sorted(at_once(8, lambda _: caller.upload(token, wav).status_code)) == [200] + [409] * 7


def test_asking_for_a_verdict_closes_an_unspent_ticket(caller, wav):
    token = caller.ticket()
    assert caller.verdict(token).finding == "abandoned"
    assert caller.upload(token, wav).json()["error"] == "ticket_spent"


def test_the_ticket_that_the_browser_holds_cannot_fetch_the_verdict(caller, enrolled, wav):
    token = caller.ticket()
    caller.upload(token, wav)
    assert caller.post("verdicts", token).json()["error"] == "forged_message"
    assert caller.post("erasures", token).json()["error"] == "category_not_certified"


def test_a_scorer_that_never_finishes_ends_as_cannot_tell(caller, wait):
    token = caller.ticket()
    SpentTicket.objects.create(
        consumer=caller.id,
        nonce=caller.nonces[token],
        ticket_sha256="0" * 64,
        spent_at=timezone.now(),
    )
    assert (
        caller.post("verdicts", caller.verdict_request(token)).json()["error"] == "verdict_pending"
    )
    wait(seconds=91)
    assert caller.verdict(token).finding == "cannot_tell"


def test_erasure_gives_a_signed_receipt_and_touches_only_the_named_voiceprint(caller, enrolled):
    for named, left in [({"sub": "eve"}, 1), ({"voiceprint": "other"}, 1), ({}, 0), ({}, 0)]:
        receipt = caller.open(caller.post("erasures", caller.ticket(Category.ERASE, **named)))
        assert (receipt.finding, StoredVoiceprint.objects.count()) == ("accept", left)

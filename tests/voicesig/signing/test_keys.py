import json
import zipfile
from io import BytesIO

import pytest
from cryptography.x509 import ReasonFlags
from django.urls import reverse
from django.utils import timezone
from joserfc.jwk import ECKey

from bca.authority.revocation import revoke
from bca.log.models import Record
from bca.protocol.evidence import (
    Evidence,
    WrongKeyError,
    content_key,
    decrypt,
    key_id,
    recipient_for,
)
from tests.support.journeys import PASSWORD
from tests.support.signing import ADA, BEN, SAM, Participant, mail_to, sent, verified
from voicesig.evidence.dispute import dispute_jwk, dispute_key_file
from voicesig.evidence.sharing import share_by_dispute_key
from voicesig.keys.models import SignerKey, WrappedKey
from voicesig.keys.registry import retire_key
from voicesig.requests.changes import correct_address
from voicesig.signing import results

pytestmark = pytest.mark.usefixtures("instance")


def with_key(email, **more):
    participant = Participant(email, **more)
    participant.visitor.open(reverse("documents:home"))
    participant.make_key()
    return participant


def sealed(participant, request):
    return participant.open(request, "sealed", request.signers.first().id).json()


def hears(participant, request):
    jwe = sealed(participant, request)["evidence"]
    try:
        secret = content_key(jwe, holder_key=participant.decryption.as_pem(private=True))
    except WrongKeyError:
        return False
    return Evidence.from_bytes(decrypt(jwe, secret)).recording.startswith(b"RIFF")


def test_a_new_key_needs_a_fresh_sign_in_and_is_mailed(wait):
    ada = Participant(ADA)
    wait(minutes=30)
    ada.visitor.open(reverse("documents:home"))
    refused = ada.send(reverse("documents:register_key"), ada.new_key())
    assert refused.json()["error"] == "confirm_first"
    ada.visitor.open(reverse("documents:keys"))
    ada.visitor.press("Confirm", password=PASSWORD)
    ada.make_key()
    assert mail_to(ADA, "signing key")


@pytest.mark.parametrize("fault", ["other key", "private key", "other curve", "no key"])
def test_only_a_public_key_that_the_browser_holds_is_taken(fault):
    ada = Participant(ADA)
    ada.visitor.open(reverse("documents:home"))
    change = {
        "other key": {"signing_jwk": ECKey.generate_key("P-256").as_dict(private=False)},
        "private key": {"decryption_jwk": ada.decryption.as_dict(private=True)},
        "other curve": {"decryption_jwk": ECKey.generate_key("P-384").as_dict(private=False)},
        "no key": {"signing_jwk": {}},
    }[fault]
    answer = ada.send(reverse("documents:register_key"), ada.new_key() | change)
    assert (answer.status_code, SignerKey.objects.count()) == (400, 0)


def test_a_wrapped_key_is_never_overwritten_and_goes_with_its_passkey():
    ada = Participant(ADA, passkey=True)
    ada.visitor.open(reverse("documents:home"))
    passkey = ada.passkey.touch(ada)
    wrap = {"passkey_id": passkey, "wrapped": "AAAA"}
    key = ada.send(reverse("documents:register_key"), ada.new_key() | wrap).json()

    assert ada.send(key["wrap_url"], wrap | {"wrapped": "BBBB"}).status_code == 400
    assert ada.send(key["wrap_url"], wrap | {"passkey_id": passkey + 9}).status_code == 403
    assert WrappedKey.objects.get().wrapped == "AAAA"

    ada.visitor.open(reverse("documents:keys"))
    assert "Protected by a passkey" in ada.visitor.text
    ada.key_id = key["id"]
    ada.sign_document(sent(ADA), by_voice=False)
    ada.visitor.open(reverse("mfa_remove_webauthn", args=[passkey]))
    assert "opens your signing key" in ada.visitor.text
    ada.visitor.press("Remove it")
    assert SignerKey.objects.get().certificates.get().revoked_at
    ada.visitor.open(reverse("documents:keys"))
    assert key["id"] not in ada.visitor.response.text


def test_a_party_whose_key_comes_late_is_added_by_a_holder_or_the_dispute_key():
    sam, cat = with_key(SAM), "cat@example.com"
    request, ada = sent(ADA, BEN, cat), Participant(ADA)
    ada.sign_document(request)
    ben = with_key(BEN)
    assert (hears(ada, request), hears(sam, request), hears(ben, request)) == (True, True, False)
    assert (bool(sealed(ada, request)["model"]), sealed(sam, request)["model"]) == (True, None)
    ben.open(request, "recording", request.signers.first().id)
    assert "It is added when Ada or Ada next opens Documents" in ben.visitor.text

    (due,) = ada.visitor.http.get(reverse("documents:shares")).json()["due"]
    jwe, own_key = sealed(ada, request)["evidence"], ada.decryption.as_pem(private=True)
    shared = {"kid": due["kid"], "entry": recipient_for(jwe, holder_key=own_key, jwk=due["jwk"])}
    assert ben.send(due["url"], shared).status_code == 409  # Only a holder may.
    ada.open(request, "request")
    ada.send(due["url"], shared).raise_for_status()
    assert hears(ben, request)

    late = with_key(cat)
    assert not hears(late, request)
    assert share_by_dispute_key(request, dispute_key_file().read_bytes(), now=timezone.now()) == 1
    assert hears(late, request)
    assert Record.objects.filter(type="evidence.shared", body__contains="dispute key").exists()


def test_a_bundle_opens_for_the_parties_of_today_and_no_others():
    sam, wrong, copy = with_key(SAM), with_key("wrong@example.com"), with_key("cat@example.com")
    request, ada = sent(ADA, wrong.email, copies=[copy.email]), Participant(ADA)
    ada.sign_document(request)
    assert hears(wrong, request)
    correct_address(request.signers.last(), BEN, now=timezone.now())
    Participant(BEN, passkey=True).sign_document(request, by_voice=False)
    retire_key(ada.person.signer_keys.get(), now=timezone.now())

    with zipfile.ZipFile(BytesIO(results.bundle(request, now=timezone.now()))) as bundle:
        sealed_to = {
            name.rpartition("/")[2]: {
                each["header"]["kid"] for each in json.loads(bundle.read(name))["recipients"]
            }
            for name in bundle.namelist()
            if name.endswith(".jwe")
        }
    dispute = key_id(dispute_jwk())
    assert sealed_to == {
        "evidence.jwe": {dispute, sam.decryption.thumbprint(), copy.decryption.thumbprint()},
        "model.jwe": {dispute},
    }
    assert hears(copy, request)
    assert verified(request).status == "valid"


def test_a_key_that_the_authority_finds_stolen_signs_nothing_more():
    ada = Participant(ADA, passkey=True)
    ada.sign_document(sent(ADA), by_voice=False)
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    prepared = ada.prepare()

    serial = SignerKey.objects.get().certificates.get().chain[0].serial_number
    revoke(serial, ReasonFlags.key_compromise, now=timezone.now())

    assert ada.submit(prepared).json()["error"] == "cannot_sign"
    ada.open(request)
    assert ada.consent(by_voice=False).json()["error"] == "bad_key"

import hashlib
import json

from django.utils import timezone

from bca.authority.issuance import root_certificate
from tests.support.signing import Participant
from tests.voicesig.api.provider import ADA, BEN, deliver
from voicesig.api.webhooks.endpoints import add_webhook
from voicesig.requests.changes import expire_overdue
from voicesig.requests.models import SigningRequest
from voicesig.verification.checks import verify


def announced(receiver):
    deliver()
    messages = [json.loads(each.body) for each in receiver.received]
    return [(each["type"], each["data"]["status"]) for each in messages]


def test_a_provider_gets_a_contract_signed_by_voice_and_its_signer_back(owner, api, receiver):
    add_webhook(owner, receiver.url, now=timezone.now())
    sent = api.create(copies=[BEN], return_url="https://shop.example/thanks?order=1")
    ada = Participant(ADA["email"])
    ada.get_ready(SigningRequest.objects.get())
    assert ada.submit(ada.prepare()).json()["next"] == (
        f"https://shop.example/thanks?order=1&request={sent['id']}"
        f"&party={sent['signers'][0]['id']}&event=signed"
    )
    assert announced(receiver) == [
        ("request.sent", "open"),
        ("request.invited", "open"),
        ("request.opened", "open"),
        ("request.signed", "finishing"),
        ("request.completed", "completed"),
    ]
    path = f"requests/{sent['id']}"
    done, pdf = api.get(path).json(), api.get(f"{path}/signed.pdf")
    assert done["signers"][0]["state"] == "signed"
    assert hashlib.sha256(pdf.content).hexdigest() == done["final_sha256"]
    assert "consulting-agreement-signed.pdf" in pdf.headers["Content-Disposition"]
    bundle = api.get(f"{path}/bundle.zip").content
    assert verify(bundle, roots=[root_certificate()], now=timezone.now()).status == "valid"


def test_an_expiry_is_announced(owner, api, receiver, wait):
    api.create(expires_in_days=1)
    add_webhook(owner, receiver.url, now=timezone.now())
    wait(days=1, seconds=1)
    expire_overdue(timezone.now())
    assert announced(receiver) == [("request.expired", "expired")]

import hashlib
import io
import uuid
from datetime import datetime, timedelta

import pikepdf
from django.utils import timezone

from tests.voicesig.api.provider import (
    ADA,
    BEN,
    TERMS,
    body,
    contract,
    mail_to,
    refusal,
    upload,
)
from voicesig.api.keys import limits
from voicesig.api.models import Usage
from voicesig.requests.models import SigningRequest

BOX = {"page": 0, "x": 0.1, "y": 0.7, "width": 0.4, "height": 0.1}
COPY = {"name": "Legal", "email": "legal@example.com"}


def test_one_call_sends_a_contract_with_everything_that_was_asked_for(api):
    options = {
        "message": "Please sign by Friday.",
        "in_order": True,
        "voice_required": False,
        "expires_in_days": 7,
        "remind_every_days": 0,
        "return_url": "https://shop.example/thanks?order=1",
    }
    sent = api.create(signers=[ADA | {"box": BOX}, BEN], copies=[COPY], **options)
    assert sent == api.get(f"requests/{sent['id']}").json()
    assert sent | options == sent
    assert (sent["status"], sent["title"]) == ("open", "Consulting Agreement")
    lasts = datetime.fromisoformat(sent["expires_at"]) - datetime.fromisoformat(sent["sent_at"])
    assert lasts == timedelta(days=7)

    ada, ben = sent["signers"]
    assert (ada["state"], ada["box"]) == ("invited", BOX)
    assert (ben["state"], ben["box"]["page"]) == ("queued", 1)
    assert "Ada Lovelace" in ada["statement"]
    assert "1,250.50" in ada["statement"]
    assert [len(mail_to(each["email"])) for each in (ADA, BEN, COPY)] == [1, 0, 0]

    original = api.get(f"requests/{sent['id']}/original.pdf").content
    assert hashlib.sha256(original).hexdigest() == sent["original_sha256"]
    with pikepdf.open(io.BytesIO(original)) as pdf:
        fields = {str(field.T) for field in pdf.Root.AcroForm.Fields}
    assert fields == {signer.field for signer in SigningRequest.objects.get().signers}


def test_the_signing_url_opens_the_document_for_its_signer(api, ada):
    ada.open(api.create()["signers"][0]["signing_url"])
    assert ada.response.status_code == 200
    assert "Consulting Agreement" in ada.text


def test_a_draft_proposes_terms_which_can_be_edited_before_sending(api):
    draft = api.post("requests", {"document": upload(), "copies": [COPY]}).json()
    path = f"requests/{draft['id']}"
    assert {"Lease Agreement", "$900"} <= {term["text"] for term in draft["terms"]}
    assert refusal(api.post(f"{path}/send")) == (400, "bad_draft")

    notice = {"kind": "duration", "text": "30 days", "label": "notice"}
    edits = {"terms": [*draft["terms"], notice], "signers": [ADA], "in_order": True}
    edited = api.call("PATCH", path, edits).json()
    assert "30 days" in edited["signers"][0]["statement"]
    assert edited["signers"][0]["signing_url"] is None
    assert edited["copies"] == draft["copies"]
    assert SigningRequest.objects.get().key_terms[0].box, "a kept term keeps its place on the page"
    assert api.call("PATCH", path, {"message": "Hi"}).json() == edited | {"message": "Hi"}
    assert mail_to(ADA["email"]) == []

    sent = api.post(f"{path}/send").json()
    assert sent["signers"][0]["statement"] == edited["signers"][0]["statement"]
    for method, more in [("PATCH", ""), ("DELETE", ""), ("POST", "/send")]:
        assert refusal(api.call(method, path + more, {})) == (409, "wrong_state")


def test_a_draft_says_why_it_has_no_statement(api):
    long_terms = [{"kind": "amount", "text": f"$777,777.7{n}"} for n in range(9)]
    [signer] = api.create(send=False, terms=TERMS + long_terms)["signers"]
    assert signer["statement"] is None
    assert "30" in signer["statement_problem"]


def test_a_refused_edit_changes_nothing_and_a_draft_can_be_deleted(api):
    draft = api.create(send=False)
    path = f"requests/{draft['id']}"
    refused = api.call("PATCH", path, {"signers": [BEN], "return_url": "javascript:alert(1)"})
    assert list(refused.json()["fields"]) == ["return_url"]
    assert api.get(path).json() == draft
    assert api.call("DELETE", path).status_code == 204
    assert refusal(api.get(path)) == (404, "no_such_request")


def test_a_sent_request_can_be_chased_corrected_and_voided(api, wait):
    sent = api.create()
    path = f"requests/{sent['id']}"
    party = f"{path}/parties/{sent['signers'][0]['id']}"
    assert refusal(api.post(f"{party}/remind")) == (429, "too_often")
    assert refusal(api.post(f"{path}/parties/{uuid.uuid4()}/remind")) == (404, "no_such_party")
    wait(hours=2)
    assert api.post(f"{party}/remind").status_code == 200
    assert len(mail_to(ADA["email"])) == 2

    corrected = api.post(f"{party}/correct", {"email": BEN["email"]}).json()
    assert corrected["signers"][0]["email"] == BEN["email"]
    assert len(mail_to(BEN["email"])) == 1

    voided = api.post(f"{path}/void", {"reason": "Wrong fee."}).json()
    assert (voided["status"], voided["closing_reason"]) == ("voided", "Wrong fee.")
    for name in ("signed.pdf", "audit-certificate.pdf", "bundle.zip"):
        early = api.call("GET", f"{path}/{name}", headers={"Accept": "application/pdf"})
        assert refusal(early) == (409, "wrong_state")


def test_a_document_larger_than_djangos_own_limit_is_taken(api):
    assert api.create(document=upload(contract(padding=3_000_000)), send=False)["pages"]


def test_uploads_have_a_rate_limit_of_their_own(api):
    api.create(send=False)
    Usage.objects.filter(limit="uploads").update(count=limits.UPLOADS.per_minute)
    assert refusal(api.post("requests", body())) == (429, "rate_limited")
    assert api.get("requests").status_code == 200


def test_paging_gives_each_request_once_while_new_ones_arrive(owner, api):
    start = timezone.now()
    times = [start - timedelta(seconds=n // 3) for n in range(11)]  # With ties.
    ids = {str(owner.sent_requests.create(created_at=at).id) for at in times}
    seen, page = [], {"next": "requests?limit=4"}
    while page["next"]:
        page = api.get(page["next"]).json()
        seen += [each["id"] for each in page["results"]]
        owner.sent_requests.create(created_at=timezone.now())
    assert sorted(seen) == sorted(ids)


def test_a_list_can_be_filtered(api):
    sent = api.create()
    draft = api.create(send=False, signers=[BEN], terms=[{"kind": "title", "text": "Lease"}])

    def found(**filters):
        return [each["id"] for each in api.get("requests", **filters).json()["results"]]

    assert found() == found(status=["open", "draft"]) == [draft["id"], sent["id"]]
    assert found(status="open") == found(email="ADA@example.com") == [sent["id"]]
    assert found(created_before=draft["created_at"]) == [sent["id"]]
    assert found(title="leas") == found(created_after=sent["created_at"]) == [draft["id"]]
    assert found(status="open", title="Lease") == []

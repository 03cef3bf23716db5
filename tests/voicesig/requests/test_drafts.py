import pytest
from django.urls import reverse

from sayso.mail.mailbox import text_of
from sayso.tour.contract import contract_pdf
from tests.support.signing import ADA, BEN, SAM, Participant, mail_to, new_draft, sent
from voicesig.documents.intake import MAX_BYTES
from voicesig.requests import drafts
from voicesig.requests.models import SigningRequest

pytestmark = pytest.mark.usefixtures("instance")


@pytest.fixture
def sam():
    return Participant(SAM)


def people(*rows):
    typed = {"form-TOTAL_FORMS": str(len(rows))}
    for n, (name, email) in enumerate(rows):
        typed |= {f"form-{n}-name": name, f"form-{n}-email": email, f"form-{n}-role": "signer"}
    return typed


def row_of(draft, kind):
    return next(n for n, each in enumerate(draft.key_terms) if each.term.kind == kind)


def test_a_sender_uploads_edits_and_sends(sam):
    sam.upload("scan 12.pdf", contract_pdf())
    typed = people(("<b>Ada</b>  Byron", " Ada@Example.COM"), ("", ""), ("Ben", BEN))
    sam.visitor.press("Save and continue", **typed, message="Please\r\nBcc: x@example.com")
    assert "15,000" in sam.visitor.text
    draft = SigningRequest.objects.get()
    sam.visitor.press("Save and continue", **{f"form-{row_of(draft, 'amount')}-text": "€1.250,50"})
    sam.visitor.press("Send")

    assert "Consulting Agreement Out for signing" in sam.visitor.text
    assert "<b>Ada</b> Byron" in sam.visitor.text
    assert [(each.email, "1,250.50" in each.statement) for each in draft.signers] == [
        (ADA, True),
        (BEN, True),
    ]
    (invitation,) = mail_to(ADA, "asks you to sign “Consulting Agreement”")
    assert "> Bcc: x@example.com" in text_of(invitation)
    assert invitation["Bcc"] is None
    assert sam.open(draft, "page", 2).headers["Content-Type"].startswith("image/")
    assert sam.open(draft, "page", 3).status_code == 404


def test_an_ambiguous_date_goes_back_to_the_sender_who_loses_nothing(sam):
    draft = new_draft(ADA)
    sam.open(draft, "terms")
    sam.visitor.press("Save and continue", **{f"form-{row_of(draft, 'date')}-text": "02/01/27"})
    assert "2 January" in sam.visitor.text
    assert 'value="02/01/27"' in sam.visitor.response.text


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ([("Ada", ADA), ("Ada", ADA.upper())], "already on this document"),
        ([("Ada", "")], "both a name and an address"),
        ([("Ada", "ada")], "valid email address"),
    ],
)
def test_a_faulty_list_of_people_is_explained_and_changes_nothing(sam, rows, told):
    draft = new_draft(BEN)
    sam.open(draft, "people")
    sam.visitor.press("Save and continue", **people(*rows))
    assert told in sam.visitor.text
    assert draft.parties.get().email == BEN


def test_a_draft_with_nobody_to_sign_is_not_sent(sam):
    sam.open(new_draft(copies=[ADA]), "review")
    sam.visitor.press("Send")
    assert "at least one person who signs" in sam.visitor.text


@pytest.mark.parametrize("content", [b"", b"Dear Ada", bytes(MAX_BYTES + 2**17)], ids=len)
def test_a_bad_upload_is_refused_and_leaves_nothing(sam, content):
    sam.upload("contract.pdf", content)
    assert sam.visitor.response.is_client_error
    assert not SigningRequest.objects.exists()


def test_an_upload_needs_the_forms_token(sam):
    files = {"document": ("a.pdf", contract_pdf())}
    assert sam.visitor.http.post(reverse("documents:upload"), files=files).status_code == 403


def test_a_corrected_version_starts_with_the_same_people(sam):
    sam.open(sent(ADA, BEN, in_order=True), "upload_again")
    sam.visitor.press("Upload", files={"document": ("b.pdf", contract_pdf())})
    draft = SigningRequest.objects.get(status="draft")
    assert (draft.in_order, [each.email for each in draft.signers]) == (True, [ADA, BEN])

    sam.visitor.press("Delete this draft")
    assert SigningRequest.objects.get().status == "open"


def test_a_draft_that_changed_behind_the_last_page_is_not_sent(sam):
    draft = new_draft(ADA)
    sam.open(draft, "review")
    drafts.set_parties(draft, [drafts.Recipient(name="Ben", email=BEN)])
    sam.visitor.press("Send")
    assert "changed in another tab" in sam.visitor.text
    assert BEN in sam.visitor.text
    assert not mail_to(BEN)
    sam.visitor.press("Send")
    assert mail_to(BEN)

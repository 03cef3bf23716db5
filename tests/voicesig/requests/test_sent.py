import pytest
from django.urls import reverse

from common import outbox
from sayso.mail.mailbox import text_of
from tests.support import journeys
from tests.support.signing import ADA, BEN, SAM, Participant, mail_to, new_draft, sent
from voicesig.pages.urls import _request_patterns

pytestmark = pytest.mark.usefixtures("instance")

_FOR_THE_SENDER = {
    "people",
    "terms",
    "review",
    "delete",
    "upload_again",
    "void",
    "remind",
    "correct",
}


def statuses(visitor, request, names=None):
    """Ask for every address of a request, both ways, and return what was not refused."""
    values = {"party_id": request.parties.first().id, "number": 1}
    visitor.open("/portal/")
    token = visitor.http.cookies["sayso_csrf"]
    answered = {}
    for pattern in _request_patterns:
        if not names or pattern.name in names:
            wanted = {name: values[name] for name in pattern.pattern.converters}
            url = reverse(f"documents:{pattern.name}", kwargs={"request_id": request.id, **wanted})
            for method in ("GET", "POST"):
                answer = visitor.http.request(method, url, headers={"X-CSRFToken": token})
                to_login = "/accounts/login/" in answer.headers.get("Location", "")
                if not (to_login or answer.status_code in (403, 404, 405)):
                    answered[method, pattern.name] = answer.status_code
    return answered


def test_nobody_but_a_party_reaches_a_document():
    draft, request = new_draft(ADA), sent(ADA, BEN, copies=["cat@example.com"], in_order=True)
    ada = Participant(ADA)
    assert statuses(journeys.new_visitor(), request) == {}
    for not_yet in ("eve@example.com", BEN, "cat@example.com"):
        assert statuses(journeys.sign_up(not_yet), request) == {}
    assert statuses(ada.visitor, draft) == {}
    assert statuses(ada.visitor, request, _FOR_THE_SENDER) == {}
    assert statuses(ada.visitor, request)["GET", "pdf"] == 200


def test_an_invited_person_creates_an_account_and_lands_on_the_document():
    request, visitor = sent(ADA), journeys.new_visitor()
    (link,) = (word for word in text_of(mail_to(ADA)[0]).split() if word.startswith("http"))
    visitor.open(link)
    visitor.create_account(name="Ada", email=ADA, password=journeys.PASSWORD)
    assert "You will read this aloud" in visitor.text
    assert request.parties.get().state == "opened"


def test_the_list_shows_what_waits_for_whom():
    sam, ada = Participant(SAM), Participant(ADA)
    sent(ADA, BEN, in_order=True), sent(BEN), new_draft(ADA)

    def listed(who, query):
        who.visitor.open(f"{reverse('documents:home')}?{query}")
        return who.visitor.text.count("Consulting Agreement")

    assert [listed(ada, f"show={tab}") for tab in ("", "me", "others", "drafts")] == [1, 1, 0, 0]
    assert [listed(sam, query) for query in ("show=drafts", "q=ada", "q=%25%00")] == [1, 2, 0]
    assert listed(sam, "show=others") == 2
    assert "Waiting for Ada" in sam.visitor.text
    assert sam.visitor.text.count("Waiting for Ben") == 1


def test_reminders_come_until_it_expires(wait):
    request = sent(ADA, BEN, in_order=True, expires_in_days=7, remind_every_days=3)
    for _ in range(12):
        wait(days=1, seconds=1)
        outbox.run_chores()
    request.refresh_from_db()
    assert (request.status, len(mail_to(ADA, "Reminder"))) == ("expired", 2)
    assert len(mail_to(ADA, "Expired")) == len(mail_to(SAM, "Expired")) == 1
    assert mail_to(BEN) == []


def test_it_cannot_be_signed_after_its_time_though_no_chore_has_run(wait):
    request = sent(ADA, expires_in_days=1)
    wait(hours=23, minutes=59)
    ada = Participant(ADA, passkey=True)
    ada.get_ready(request, by_voice=False)
    wait(minutes=2)
    assert "has expired" in ada.prepare().json()["message"]


def test_a_sender_reminds_at_most_once_an_hour(wait):
    sam = Participant(SAM)
    request = sent(ADA)
    wait(minutes=61)
    sam.open(request, "request")
    sam.visitor.press("Remind")
    sam.visitor.press("Remind")
    assert "less than an hour ago" in sam.visitor.text
    assert len(mail_to(ADA, "Reminder")) == 1


def test_a_decline_ends_it_and_tells_everyone_why():
    back = "https://app.example/done?a=1%202&b"
    request, ada = sent(ADA, BEN, return_url=f"{back}#top"), Participant(ADA)
    ada.open(request)
    for _ in range(2):  # A double click.
        url, typed = f"{request.get_absolute_url()}decline", {"reason": "The fee is wrong."}
        answer = ada.visitor.http.post(url, data=typed, headers=ada.csrf_header)
        location = answer.headers["Location"]
        assert location.startswith(f"{back}&request={request.id}")
        assert location.endswith("event=declined#top")
    for address in (SAM, BEN):
        assert "The fee is wrong." in text_of(mail_to(address, "Declined")[0])
    ada.open(request)
    assert "Declined: The fee is wrong." in ada.visitor.text


def test_voiding_needs_a_reason_and_stops_a_signature_under_way():
    sam, ada = Participant(SAM), Participant(ADA, passkey=True)
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    sam.open(request, "request")
    sam.visitor.press("Void", reason=" ")
    assert "Give a reason" in sam.visitor.text
    sam.visitor.press("Void", reason="Wrong version.")
    assert "has been voided" in ada.prepare().json()["message"]
    assert mail_to(ADA, "Voided")


def test_a_corrected_address_takes_the_part_from_whoever_had_it():
    sam, wrong, right = (
        Participant(SAM),
        Participant(ADA, passkey=True),
        Participant(BEN, passkey=True),
    )
    request = sent(ADA)
    wrong.get_ready(request, by_voice=False)
    prepared = wrong.prepare()

    sam.open(request, "request")
    sam.visitor.press("Correct", email=BEN)

    assert wrong.submit(prepared).status_code == wrong.open(request, "pdf").status_code == 404
    assert mail_to(BEN, "asks you to sign")
    right.sign_document(request, by_voice=False)
    assert request.status == "completed"


def test_a_copy_that_went_astray_is_sent_again_after_completion():
    sam, ada, wrong = (
        Participant(SAM),
        Participant(ADA, passkey=True),
        Participant("bem@example.com"),
    )
    request = sent(ADA, copies=[wrong.email])
    ada.sign_document(request, by_voice=False)
    sam.open(request, "request")
    sam.visitor.press("Correct", email=BEN)
    (mail,) = mail_to(BEN, "Completed")
    assert len(list(mail.iter_attachments())) == 2
    assert len(mail_to(ADA, "Completed")) == 1
    assert wrong.open(request, "bundle").status_code == 404
    assert Participant(BEN).open(request, "bundle").status_code == 200

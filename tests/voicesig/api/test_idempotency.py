import pytest

from common import outbox
from tests.support.threads import at_once
from tests.voicesig.api.provider import ADA, BEN, Provider, body, mail_to, person, refusal
from voicesig.api.models import FirstAnswer
from voicesig.requests.models import SigningRequest


def test_a_retry_gets_the_first_answer_even_with_a_new_api_key_and_later_changes(owner, api):
    first = api.post("requests", body(), key="order-1")
    api.post(f"requests/{first.json()['id']}/void", {"reason": "Wrong fee."})
    again = Provider(owner).post("requests", dict(reversed(body().items())), key="order-1")
    assert (again.status_code, again.content) == (201, first.content)
    assert "Idempotent-Replayed" not in first.headers
    assert again.headers["Idempotent-Replayed"] == "true"
    assert SigningRequest.objects.count() == 1


def test_another_body_or_address_under_the_same_key_is_refused(api):
    one, other = api.create(send=False), api.create(send=False)
    assert api.post(f"requests/{one['id']}/send", key="k").status_code == 200
    for refused in (
        api.post(f"requests/{other['id']}/send", key="k"),
        api.post(f"requests/{one['id']}/send", {"more": 1}, key="k"),
    ):
        assert refusal(refused) == (422, "idempotency_key_reused")
    assert api.get(f"requests/{other['id']}").json()["status"] == "draft"


def test_calls_at_once_have_one_effect_and_one_answer(api):
    answers = at_once(3, lambda _: api.post("requests", body(), key="k"))
    assert {(each.status_code, each.content) for each in answers} == {(201, answers[0].content)}
    assert SigningRequest.objects.count() == 1
    assert len(mail_to(ADA["email"])) == 1


def test_every_other_post_can_be_made_at_once_and_again(api, wait):
    draft = api.create(send=False)
    party = f"parties/{draft['signers'][0]['id']}"
    for action, data in {
        "send": None,
        f"{party}/remind": None,
        f"{party}/correct": {"email": BEN["email"]},
        "void": {"reason": "Wrong fee."},
    }.items():

        def call(_, action=action, data=data):
            return api.post(f"requests/{draft['id']}/{action}", data, key=action)

        answers = [*at_once(2, call), call(0)]
        assert {(each.status_code, each.text) for each in answers} == {(200, answers[0].text)}
        wait(hours=2)
    events = api.get(f"requests/{draft['id']}/events").json()["results"]
    kinds = ["sent", "invited", "reminded", "corrected", "invited", "voided"]
    assert [event["kind"] for event in events] == kinds


def test_a_refused_call_does_not_use_up_its_key(api):
    assert api.post("requests", body(signers=[]), key="k").status_code == 400
    assert api.post("requests", body(), key="k").status_code == 201


def test_keys_are_each_persons_own_and_are_forgotten_after_a_day(api, wait):
    other, wanted = Provider(person("other@example.com")), body(send=False)
    ids = {each.post("requests", wanted, key="k").json()["id"] for each in (api, other)}
    assert len(ids) == 2
    for hours, kept in [(23, 2), (2, 0)]:
        wait(hours=hours)
        outbox.run_chores()
        assert FirstAnswer.objects.count() == kept


@pytest.mark.parametrize("key", ["", "two words", "k" * 256])
def test_a_malformed_key_is_refused_rather_than_ignored(api, key):
    assert refusal(api.post("requests", body(), key=key)) == (400, "bad_idempotency_key")

"""Signatures are checked by the specification's own library, and every receiver is on loopback."""

import json
import re
import threading
import time
from datetime import timedelta

import pytest
import standardwebhooks
from django.db import transaction
from django.utils import timezone

from common import http, outbox
from tests.support.receivers import answer, receiving
from tests.support.threads import at_once
from tests.voicesig.api.provider import ADA, deliver, mail_to, person
from voicesig.api.models import Delivery, Webhook
from voicesig.api.webhooks import couriers, deliveries, endpoints
from voicesig.requests import changes
from voicesig.requests.models import SigningRequest


def add(owner, server):
    secret = endpoints.add_webhook(owner, server.url, now=timezone.now())
    return standardwebhooks.Webhook(secret)


def send_tests(count=1):
    for webhook in Webhook.objects.all():
        for _ in range(count):
            endpoints.send_test(webhook, now=timezone.now())


def test_each_event_arrives_signed_with_ids_and_states_and_nothing_else(owner, api, receiver):
    checker = add(owner, receiver)
    with receiving() as strangers:
        add(person("other@example.com"), strangers)
        sent = api.create()
        api.post(f"requests/{sent['id']}/void", {"reason": "Wrong fee."})
        deliver()
    assert strangers.received == []
    got = [checker.verify(each.body, dict(each.headers)) for each in receiver.received]
    events = api.get(f"requests/{sent['id']}/events").json()["results"]
    assert [(each["type"], each["timestamp"]) for each in got] == [
        (f"request.{event['kind']}", event["at"]) for event in events
    ]
    assert got[1]["data"] == {
        "event_id": events[1]["id"],
        "request_id": sent["id"],
        "status": "open",
        "party_id": sent["signers"][0]["id"],
        "party_state": "invited",
    }
    assert got[2]["data"]["status"] == "voided"


def test_an_event_that_rolls_back_is_never_announced(owner, api, receiver):
    api.create()
    add(owner, receiver)
    with transaction.atomic():
        changes.void(SigningRequest.objects.get(), "Wrong fee.", now=timezone.now())
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    deliver()
    assert receiver.received == []


def test_a_failing_message_backs_off_ends_after_ten_tries_and_tells_its_owner(
    owner, receiver, wait
):
    checker, receiver.reply = add(owner, receiver), answer(500)
    send_tests()
    started = timezone.now()
    deliver()
    for tries, minutes in enumerate([0.5, 5, 30, 120, 300, 600, 840, 1200, 1440], start=1):
        wait(minutes=minutes * 0.9)
        deliver()
        assert len(receiver.received) == tries
        wait(minutes=minutes * 0.1)
        deliver()
        checker.verify(receiver.received[-1].body, dict(receiver.received[-1].headers))
    assert timedelta(days=3) < timezone.now() - started < timedelta(days=3.2)
    wait(days=5)
    deliver()
    assert len(receiver.received) == 10
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.received}) == 1
    assert mail_to(owner.email).count("A webhook is failing") == 1
    wait(days=25)
    outbox.run_chores()
    assert not Delivery.objects.exists()


def test_any_2xx_is_a_delivery_however_long_and_a_redirect_is_none(owner, receiver):
    add(owner, receiver)
    for reply, is_delivered in [
        (answer(202, bytes(100_000)), True),
        (answer(302, Location=receiver.url), False),
    ]:
        receiver.reply = reply
        send_tests()
        deliver()
        assert bool(Delivery.objects.latest("created_at").delivered_at) is is_delivered


def test_410_gone_turns_a_webhook_off(owner, api, receiver):
    add(owner, receiver)
    receiver.reply = answer(410)
    send_tests(2)
    deliver()
    api.create()
    deliver()
    assert len(receiver.received) == 1
    assert "A webhook was turned off" in mail_to(owner.email)


def test_a_receiver_that_hangs_holds_up_neither_mail_nor_another_webhook(owner, api, receiver):
    hanging, arrived = threading.Event(), threading.Event()

    def hang(handler):
        hanging.set()
        handler.server.closing.wait()

    receiver.reply = lambda handler: (answer()(handler), arrived.set())
    with receiving(hang) as slow:
        add(owner, slow)
        add(owner, receiver)
        api.create()
        assert len(mail_to(ADA["email"])) == 1
        assert hanging.wait(5)
        assert arrived.wait(5)
        assert not Delivery.objects.filter(webhook__url=slow.url, tries__gt=0).exists()


def test_competing_workers_deliver_each_message_once(owner, receiver):
    add(owner, receiver)
    send_tests(12)
    webhook_id = Webhook.objects.get().pk

    def work(_):
        while deliveries.try_next(webhook_id, now=timezone.now()):
            pass

    at_once(4, work)
    ids = [each.headers["webhook-id"] for each in receiver.received]
    assert len(ids) == len(set(ids)) == 12


def test_with_too_few_couriers_webhooks_take_turns(owner, receiver, monkeypatch):
    monkeypatch.setattr(couriers, "MAX_COURIERS", 1)
    monkeypatch.setattr(couriers, "_TURN_S", 0.02)
    receiver.reply = lambda handler: (time.sleep(0.03), answer()(handler))
    for name in "abc":
        endpoints.add_webhook(owner, f"{receiver.url}/{name}", now=timezone.now())
    send_tests(2)
    couriers.dispatch(timezone.now())
    deliver(only_wait=True)
    paths = [each.path for each in receiver.received]
    assert sorted(paths[:3]) == sorted(paths[3:]) == ["/a", "/b", "/c"]


def test_private_addresses_are_refused_unless_the_operator_allows_them(owner, receiver, settings):
    add(owner, receiver)
    by_name = f"localhost:{receiver.server_port}"
    settings.WEBHOOKS_ALLOW_PRIVATE = False
    with pytest.raises(http.PrivateAddressError):
        add(owner, receiver)
    with pytest.raises(http.BadUrlError, match="https"):
        endpoints.add_webhook(owner, f"http://{by_name}", now=timezone.now())
    endpoints.add_webhook(owner, f"https://{by_name}", now=timezone.now())
    send_tests()
    deliver()
    assert receiver.received == []
    assert ["private address" in each.outcome for each in Delivery.objects.all()] == [True] * 2


def test_the_page_adds_a_webhook_shows_its_failures_and_sends_again(ada, receiver):
    ada.open("/api/keys/")
    ada.press("Add webhook", url="hooks")
    assert "That is not a web address." in ada.text
    ada.press("Add webhook", url=receiver.url)
    secret = re.search(r"whsec_\S+", ada.text)[0]
    ada.press("Done")
    assert secret not in ada.text

    receiver.reply = answer(503, b"a private page")
    ada.press("Deliveries")
    ada.press("Send a test")
    deliver()
    ada.press("Back to keys")
    assert "1 undelivered" in ada.text
    ada.press("Deliveries")
    assert "Retrying" in ada.text
    assert "Answered 503." in ada.text
    assert "a private page" not in ada.text

    receiver.reply = answer(204)
    ada.press("Send again")
    deliver()
    ada.press("Show undelivered")
    assert "webhook.test" not in ada.text
    ada.press("Show all")
    assert "Delivered" in ada.text
    last = receiver.received[-1]
    standardwebhooks.Webhook(secret).verify(last.body, dict(last.headers))
    assert json.loads(last.body)["type"] == "webhook.test"

    ada.press("Back to keys")
    ada.press("Remove")
    assert not Webhook.objects.exists()


def test_nobody_sees_or_uses_the_webhook_of_another(ada, owner, receiver):
    add(owner, receiver)
    send_tests()
    ada.open("/api/keys/")
    assert receiver.url not in ada.text
    form = {"csrfmiddlewaretoken": ada.http.cookies["sayso_csrf"]}
    webhook, delivery = Webhook.objects.get().pk, Delivery.objects.get().pk
    for path, posted in [
        (f"{webhook}", None),
        (f"{webhook}/test", form),
        (f"{webhook}/remove", form),
        (f"deliveries/{delivery}/again", form),
    ]:
        ada.open(f"/api/webhooks/{path}", posted)
        assert ada.response.status_code == 404

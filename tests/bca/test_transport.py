import json

import pytest
from django.utils import timezone

from bca.protocol.errors import (
    REFUSALS,
    OverloadedError,
    ProtocolError,
    ServiceUnreachableError,
)
from bca.services import transport
from bca.services.transport import HttpTransport
from tests.support.instances import free_port
from tests.support.receivers import answer, receiving
from voicecore.errors import BadAudioError


def collect(url):
    return HttpTransport(f"{url}/verifier/").collect("a.b.c", now=timezone.now())


def refusal(status, code, message="No."):
    return answer(status, json.dumps({"error": code, "message": message}).encode())


def test_a_message_goes_as_a_bearer_token_and_the_answer_comes_back():
    with receiving(answer(body=b"d.e.f\n")) as server:
        assert collect(server.url) == "d.e.f"
    (request,) = server.received
    assert (request.path, request.headers["Authorization"]) == (
        "/verifier/verdicts",
        "Bearer a.b.c",
    )


def test_a_refusal_comes_back_as_the_error_that_was_raised():
    with receiving() as server:
        for kind in (*REFUSALS, OverloadedError, BadAudioError):
            server.reply = refusal(kind.status, kind.code, "No.\r\n\x1b" + " " * 500)
            with pytest.raises(kind, match=r"^No\. {194}$"):
                collect(server.url)


@pytest.mark.parametrize(
    "reply",
    [
        answer(502, b"<h1>Bad Gateway</h1>"),
        answer(404, b"nginx"),
        answer(200, b"<html>This domain is for sale.</html>"),
        answer(200, b"\xff\xfe"),
        answer(200, b"a" * transport.MAX_ANSWER_BYTES + b".b.c"),
        answer(401, b"[" * 100_000),
        answer(307, Location="/elsewhere"),
        refusal(429, "rate_limited"),
        refusal(500, "forged_message"),
        refusal(401, ["forged_message"]),
        refusal(503, "overloaded"),
    ],
)
def test_whatever_is_not_the_verifiers_own_word_is_an_outage(reply):
    with receiving(reply) as server, pytest.raises(ServiceUnreachableError) as outage:
        collect(server.url)
    assert not isinstance(outage.value, ProtocolError)
    assert len(server.received) == 1


def test_a_page_in_place_of_done_does_not_count_as_a_delivered_manifest():
    with receiving(answer(body=b"{}")) as server, pytest.raises(ServiceUnreachableError):
        HttpTransport(f"{server.url}/").install_manifest("a.b.c", now=timezone.now())


def test_a_closed_port_is_an_outage():
    with pytest.raises(ServiceUnreachableError, match="did not accept"):
        collect(f"http://127.0.0.1:{free_port()}")


def test_a_private_address_is_not_called_unless_the_operator_allows_it(settings):
    settings.SERVICES_ALLOW_PRIVATE = False
    with receiving() as server, pytest.raises(ServiceUnreachableError, match="private address"):
        collect(server.url)
    assert server.received == []

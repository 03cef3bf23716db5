import base64
import json

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.models import Job
from tests.voicesig.api.provider import ADA, TERMS, body, refusal, upload
from voicesig.api.models import Delivery, FirstAnswer
from voicesig.api.v1.views import Requests
from voicesig.api.webhooks.endpoints import add_webhook
from voicesig.requests.models import Event, Party, SigningRequest, StoredFile

JSON = {"Content-Type": "application/json"}
BOX = {"page": 0, "x": 0.1, "y": 0.1, "width": 0.4, "height": 0.1}
TOO_LONG = [{"kind": "amount", "text": f"$777,777.7{n}"} for n in range(9)]


def test_a_refused_request_names_its_field_and_leaves_nothing_behind(owner, api, receiver):
    add_webhook(owner, receiver.url, now=timezone.now())
    Job.objects.all().delete()
    for changes, field in [
        ({"document": upload(b"plain text")}, "document"),
        ({"document": {"filename": "a.pdf", "content": "%PDF"}}, "document.content"),
        ({"terms": [*TERMS, {"kind": "date", "text": "02/01/27"}]}, "terms"),
        ({"terms": TERMS[1:]}, "terms"),
        ({"terms": TERMS + TOO_LONG}, "terms"),
        ({"signers": []}, "signers"),
        ({"signers": [ADA, ADA]}, "signers"),
        ({"signers": [ADA, {"name": "Ben", "email": "ben"}]}, "signers.1.email"),
        ({"signers": [ADA | {"box": BOX | {"page": 1}}]}, "signers"),
        ({"signers": [ADA | {"box": BOX | {"x": 0.9}}]}, "signers.0.box"),
        ({"signers": [ADA | {"box": BOX | {"height": 0.001}}]}, "signers"),
        ({"signers": [ADA | {"nmae": "Ada"}]}, "signers.0.nmae"),
        ({"voice_required": "no"}, "voice_required"),
        ({"expires_in_days": 0}, "expires_in_days"),
        ({"return_url": "/thanks"}, "return_url"),
        ({"return_url": "https://shop.example/\x01"}, "return_url"),
    ]:
        refused = api.post("requests", body(**changes), key="k")
        assert (refused.status_code, list(refused.json()["fields"])) == (400, [field]), changes
        for model in (SigningRequest, Party, Event, StoredFile, Job, Delivery, FirstAnswer):
            assert not model.objects.exists(), (changes, model)


def test_terms_that_nobody_has_read_are_not_sent(api):
    refused = api.post("requests", {"document": upload(), "signers": [ADA], "send": True})
    assert list(refused.json()["fields"]) == ["terms"]


def test_a_body_that_cannot_be_read_is_refused_with_its_cause(api):
    for content, headers, expected in [
        (b"{", JSON, (400, "bad_json")),
        (b"[]", JSON, (400, "bad_json")),
        (b'{"a": NaN}', JSON, (400, "bad_json")),
        (b'{"a": "\xff"}', JSON, (400, "bad_json")),
        (b"[" * 10_000, JSON, (400, "bad_json")),
        (b'{"\\ud800": 1}', JSON, (400, "invalid")),
        (b"[" + b"[]," * 20_000 + b"0]", JSON, (413, "body_too_large")),
        (b" " * (Requests.max_body_bytes + 1), JSON, (413, "body_too_large")),
        (b"a=1", {"Content-Type": "application/x-www-form-urlencoded"}, (415, "bad_content_type")),
        (iter([b"{}"]), JSON, (411, "length_required")),
    ]:
        assert refusal(api.post("requests", content=content, headers=headers, key="k")) == expected


def test_nesting_of_any_depth_is_refused_calmly(api):
    for depth in (20, *range(800, 1000, 15)):
        content = b'{"terms": [{"kind":' + b"[" * depth + b"]" * depth + b"}]}"
        assert refusal(api.post("requests", content=content, headers=JSON)) == (400, "bad_json")


def test_an_unknown_address_or_method_has_the_same_shape(api):
    assert refusal(api.get("requests/1")) == (404, "not_found")
    assert refusal(api.call("PUT", "requests")) == (405, "method_not_allowed")


def test_a_bad_query_names_its_parameter(api):
    assert refusal(api.get("requests", status=["open"] * 1001)) == (400, "invalid")
    positions = ["soon", "2027-13-01", "0001-01-01T00:00%2B23:00", "%00"]
    cursors = ["é", *(base64.b64encode(f"p={each}".encode()).decode() for each in positions)]
    for name, value in [
        *(("cursor", cursor) for cursor in cursors),
        ("limit", "101"),
        ("created_after", "yesterday"),
        ("created_before", "0001-01-01T00:00+23:00"),
        ("title", "\x00"),
        ("staus", "open"),
        ("email", ""),
    ]:
        assert list(api.get("requests", **{name: value}).json()["fields"]) == [name], value


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def like(example):
    """JSON in the form of an example, with some of it replaced by anything."""
    if isinstance(example, dict):
        form = st.fixed_dictionaries({}, optional={k: like(v) for k, v in example.items()})
        return st.just(example) | form | anything
    if isinstance(example, list):
        return st.lists(like(example[0]), max_size=2) | anything
    return st.just(example) | anything


@pytest.fixture
def draft(api):
    return api.create(send=False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(
    st.sampled_from(
        [
            ("terms", TERMS),
            ("signers", [ADA | {"box": BOX}]),
            ("expires_in_days", 3),
            ("return_url", "https://shop.example"),
            ("message", "Hi"),
        ]
    ).flatmap(lambda field: st.fixed_dictionaries({field[0]: like(field[1])}))
)
def test_any_edit_is_taken_or_refused(api, draft, edit):
    answer = api.call("PATCH", f"requests/{draft['id']}", content=json.dumps(edit), headers=JSON)
    assert answer.status_code in (200, 400), answer.text

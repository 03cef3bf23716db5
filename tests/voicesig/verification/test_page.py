import html
import tempfile
from contextlib import ExitStack

import pytest
from django.conf import settings
from django.utils import timezone

from sayso.wsgi import in_process_client
from tests.support import pki
from tests.voicesig.verification.making import unzipped, zipped
from voicesig import pades
from voicesig.trust import current_trust
from voicesig.verification import uploads


@pytest.fixture
def http(instance):
    return in_process_client()


@pytest.fixture
def pdf(instance):
    trust, original = current_trust(timezone.now()), pki.original(["Signer1"])
    holder = pki.certified("<b>Ada</b>")
    return pades.archive(
        pki.sign(original, "Signer1", holder, trust, pki.binding_to(original)), trust
    )


def send(http, content, name="contract.pdf"):
    return http.post("/verify/", files={"file": (name, content)})


def heading(response):
    return response.text.partition('<h1 id="result">')[2].partition("<")[0]


def test_a_stranger_with_no_cookie_sees_who_signed_and_names_stay_text(http, pdf):
    assert 'enctype="multipart/form-data"' in http.get("/verify/").text
    page = send(in_process_client(), pdf, "<i>.pdf")
    assert heading(page) == "Valid"
    assert "&lt;b&gt;Ada&lt;/b&gt;" in page.text
    assert "<i>" not in page.text


def test_a_changed_file_is_invalid_and_another_instances_is_indeterminate(http, pdf, signed):
    assert heading(send(http, pdf.replace(b"1250 USD", b"9250 USD"))) == "Invalid"
    foreign = send(http, signed.bundle())
    assert (heading(foreign), "No trusted root" in foreign.text) == ("Indeterminate", True)


def test_a_large_upload_touches_no_disk(http, signed, monkeypatch):
    marker = b"a secret clause " * 4
    large = zipped(unzipped(signed.bundle()) | {"notes": marker * 100_000}, method=0)
    assert len(large) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    assert "Ada Lovelace" in send(http, large).text
    stored = (path.read_bytes() for path in settings.HOME_FOLDER.rglob("*") if path.is_file())
    assert not any(marker in content for content in stored)


def test_a_bad_form_is_refused_on_the_page_with_its_cause(http):
    too_long = {"Content-Length": str(2 * uploads.MAX_UPLOAD_BYTES)}
    for request, status, cause in [
        ({}, 400, "Choose one"),
        ({"data": {"file": "text"}}, 400, "Choose one"),
        ({"files": [("file", b"a"), ("file", b"b")]}, 400, "Choose one"),
        ({"files": [("file", b"a")] * 200}, 400, "Choose one"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, 400, "Choose one"),
        ({"files": {"file": b"a"}, "headers": too_long}, 413, "larger than 64 MiB"),
        ({"files": {"file": b""}}, 200, "is empty"),
    ]:
        page = http.post("/verify/", **request)
        assert (page.status_code, cause in html.unescape(page.text)) == (status, True), request


def test_one_address_may_check_twenty_files_a_minute(http, wait):
    assert [send(http, b"x").status_code for _ in range(21)] == [200] * 20 + [429]
    wait(seconds=61)
    assert send(http, b"x").status_code == 200


def test_when_every_place_is_taken_the_page_says_so_at_once(http):
    with ExitStack() as taken:
        for _ in range(uploads.PLACES):
            taken.enter_context(uploads._places)
        assert send(http, b"x").status_code == 503
    assert send(http, b"x").status_code == 200

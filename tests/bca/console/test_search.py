"""Searching and exporting, and the record that each leaves."""

import csv
import io
import json
import random
import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from bca.authority.models import Certificate
from bca.console import paging
from bca.console.pages import streams
from bca.console.periods import Period
from bca.console.records import search_records
from bca.log.models import Record
from bca.log.sequencing import sequence
from bca.services.manifests import revoke_service
from bca.services.models import Service
from idp.applications.models import Application
from tests.bca.console.story import ADA, BOB, page_of


def found(auditor, what="records", **query):
    return auditor.http.get(f"/audit/{what}.json", params=query).raise_for_status().json()


def numbers_shown(auditor):
    return [int(number) for number in re.findall(r"No\. (\d+)", auditor.text)]


def reads():
    return [json.loads(each.body) for each in Record.objects.filter(category="read").order_by("id")]


def test_records_are_found_by_time_service_requester_category_and_outcome(auditor, story):
    consent = story.consent()
    story.use(consent, "accept", category="enrol")
    story.later(days=2)
    story.use(consent, "reject")
    story.use(consent | {"requester": None}, "accept")
    day = str(story.now.date())

    def outcomes(**query):
        return [row["outcome"] for row in found(auditor, type="use.concluded", **query)]

    assert outcomes(service=story.service) == ["accept", "reject", "accept"]
    assert outcomes(since=day, until=day) == ["accept", "reject"]
    assert outcomes(until=str(story.now.date() - timedelta(days=1))) == ["accept"]
    assert outcomes(requester=story.requester) == ["reject", "accept"]
    assert outcomes(requester=story.requester, category="verify") == ["reject"]
    assert outcomes(outcome="reject", category="enrol") == []


def test_a_pasted_id_is_found_whatever_its_case_and_spacing(auditor, story):
    use = story.use(story.consent(ADA))
    story.use(story.consent(BOB))
    grouped = " ".join(re.findall("....", ADA))
    for pasted in (ADA, f" {ADA.upper()}\r\n", grouped, f"\u200b“{ADA}”.", f"\ufeff{ADA}\u00a0"):
        assert [row["pseudonym"] for row in found(auditor, id=pasted)] == [ADA] * 3
    assert len(found(auditor, id=use.about.upper())) == 2
    number = page_of(use).rpartition("/")[2]
    assert [row["about"] for row in found(auditor, id=f"#{number}")] == [use.about]
    assert found(auditor, id="0") != found(auditor, id=":") == found(auditor, id=ADA[:-1]) == []


def test_pages_miss_and_repeat_nothing_while_the_log_grows(auditor, story):
    consent = story.consent()
    with transaction.atomic():
        for _ in range(60):  # All at one instant.
            story.use(consent)
    auditor.open(f"/audit/records/?id={ADA}")
    seen = numbers_shown(auditor)
    expected = [row["index"] for row in found(auditor, id=ADA)]
    for _ in range(2):
        story.use(consent)
        auditor.press("Older")
        seen += numbers_shown(auditor)
    assert len(seen) == 121
    assert seen == expected == sorted(seen, reverse=True)
    assert 'rel="next"' not in auditor.response.text


def test_any_search_finds_what_a_plain_query_does_however_short_its_reach(story, monkeypatch):
    chance, start = random.Random(4), story.now
    values = {"outcome": ["accept", "reject"], "category": ["verify", "seal", "enrol"]}
    with transaction.atomic():
        for _ in range(80):
            story.now = start + timedelta(days=chance.randrange(5))
            story.write("use.concluded", **{name: chance.choice(values[name]) for name in values})
    sequence()
    for _ in range(40):
        monkeypatch.setattr(paging, "REACH", chance.choice([1, 3, 10, 1000]))
        monkeypatch.setattr(paging, "_EXPORT_BATCH", chance.choice([1, 4, 50]))
        chosen = {name: chance.choice(values[name]) for name in values if chance.random() < 0.7}
        days = sorted(start.date() + timedelta(days=chance.randrange(5)) for _ in range(2))
        plain = Record.objects.filter(time__date__range=days, **chosen).order_by("-time", "-id")
        batches = search_records(Period(*days), chosen).batches()
        assert [row for batch in batches for row in batch] == list(plain)


def test_a_search_that_stops_short_says_so_and_goes_on(auditor, story, monkeypatch):
    monkeypatch.setattr(paging, "REACH", 4)
    consent = story.consent()
    story.use(consent, "reject", category="seal")
    for _ in range(5):
        story.use(consent, "reject")
        story.use(consent, "accept", category="seal")
    auditor.open("/audit/records/?outcome=reject&category=seal")
    assert "with no match so far" in auditor.text
    assert "No records match" not in auditor.text
    auditor.press("Keep searching")
    assert len(numbers_shown(auditor)) == 1


def test_no_page_does_more_work_in_a_longer_log(auditor, story, monkeypatch):
    monkeypatch.setattr(paging, "REACH", 100)
    record = story.use(story.consent(BOB))
    paths = [
        *("/audit/", "/audit/records/", page_of(record), f"/audit/manifests/{story.manifest}"),
        *(f"/audit/records/?{query}" for query in (f"id={BOB}", "id=nothing", "reads=only")),
        f"/audit/records/?service={story.service}&requester={story.requester}&category=verify",
        "/audit/records/?type=use.requested&outcome=accept&until=2100-01-01",
        f"/audit/records/?until=2100-01-01&since=2001-01-01&after={record.pk}",
    ]

    def steps_after(uses):
        consent, steps = story.consent(), {}
        with transaction.atomic():
            for _ in range(uses):
                story.later(seconds=1)
                story.use(consent)
        auditor.open("/audit/")
        for path in paths:
            ticks = []
            connection.connection.set_progress_handler(lambda ticks=ticks: ticks.append(1), 10)
            auditor.open(path)
            connection.connection.set_progress_handler(None, 0)
            assert auditor.response.status_code == 200
            steps[path] = len(ticks)
        return steps

    short, long = steps_after(150), steps_after(1350)
    assert {path: long[path] for path in paths if long[path] > 1.3 * short[path] + 30} == {}


def test_certificates_and_manifests_are_searched_too(auditor, story):
    root = Certificate.objects.get(role="root")
    printed = ":".join(re.findall("..", root.serial.upper().zfill(42)))
    assert [row["role"] for row in found(auditor, "certificates", id=printed)] == ["root"]
    assert len(found(auditor, "certificates", status="valid")) == Certificate.objects.count()
    Certificate.objects.filter(role="consumer").update(expires_at=timezone.now())
    Certificate.objects.filter(role="audit_seal").update(revoked_at=timezone.now())
    for status, role in (("expired", "consumer"), ("revoked", "audit_seal")):
        assert {row["role"] for row in found(auditor, "certificates", status=status)} == {role}
    assert found(auditor, "certificates", role="root", until="2020-01-01") == []

    (manifest,) = found(auditor, "manifests", service=story.service, category="seal")
    assert (manifest["id"], manifest["status"]) == (story.manifest, "valid")
    assert found(auditor, "manifests", id=story.manifest.upper()) == [manifest]
    assert found(auditor, "manifests", status="revoked") == []
    revoke_service(story.service, officer="someone", now=timezone.now())
    assert len(found(auditor, "manifests", status="revoked")) == 1


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', " @SUM(1)", "-1+1", "\t+1"])
def test_a_name_is_no_formula_in_a_spreadsheet(auditor, story, name):
    Application.objects.update(name=name)
    Service.objects.update(name='測, "b"\nc')
    story.use(story.consent())
    content = auditor.http.get("/audit/records.csv", params={"outcome": "accept"}).content
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert (row["requester_name"], row["service_name"]) == (f"'{name}", '測, "b"\nc')
    (exact,) = found(auditor, outcome="accept")
    assert (exact["requester_name"], exact["body"]) == (name, json.loads(row["body"]))


def test_a_name_is_no_markup_in_a_page(auditor, story):
    name = "<b>Acme</b><!-- findings -->"
    Application.objects.update(name=name)
    Service.objects.update(name=name)
    unconsented = story.use(story.consent() | {"consent": None})
    for path in ("/audit/", "/audit/records/", page_of(unconsented), "/audit/check/?run=1"):
        auditor.open(path)
        assert name in auditor.text
        assert "<b>" not in auditor.response.text


def test_a_bad_search_is_explained_and_keeps_what_was_typed(auditor):
    for query, advice in {
        "since=yesterday": "Write the date like",
        "until=9999-12-31": "years 2000 to 2199",
        "until=0001-01-01": "years 2000 to 2199",
        "since=2027-02-01&until=2027-01-01": "ends before it starts",
    }.items():
        for path in ("", "records/", "certificates/", "manifests.csv", "check/", "faults.json"):
            auditor.open(f"/audit/{path}?{query}&run=1")
            assert (auditor.response.status_code, advice in auditor.text) == (400, True), path
    auditor.open(f"/audit/records/?id={ADA}&service=nobody")
    assert (auditor.response.status_code, ADA in auditor.response.text) == (400, True)
    for query in ("after=x", f"after={10**30}", "id=%00", f"id={'a' * 201}"):
        assert auditor.http.get(f"/audit/records/?{query}").status_code == 400
    assert auditor.http.get(f"/audit/records/{10**30}").status_code == 404


def test_every_read_is_logged_without_what_was_typed_and_stays_out_of_the_way(auditor, story):
    use, root = page_of(story.use(story.consent())), Certificate.objects.get(role="root").pk
    paths = [
        *("/audit/", f"/audit/records/?id={ADA}&outcome=accept", f"/audit/records.csv?id={ADA}"),
        *("/audit/certificates/?id=ada@example.com", "/audit/manifests.json", "/audit/?since=Ada"),
        *(use, f"{use}/proof.json", f"/audit/manifests/{story.manifest}", "/audit/check/?run=Ada"),
        *(f"/audit/certificates/{root}", f"/audit/certificates/{root}.pem", "/audit/faults.csv"),
        *("/audit/log.jsonl", "/audit/checkpoint", "/audit/root.pem"),
    ]
    for count, path in enumerate(paths, start=1):
        auditor.open(path)
        assert len(reads()) == count, path
    assert not re.search(f"{ADA}|example|Ada", json.dumps(reads()))
    assert reads()[1]["query"] == "id=given&outcome=accept"
    assert use.endswith(f"/{reads()[1]['found']}")

    assert not [row for row in found(auditor) if row["category"] == "read"]
    assert len(found(auditor, reads="only")) == len(reads()) - 1  # All but itself.
    assert len(found(auditor, reads="shown")) == Record.objects.count() - 1


def test_long_reads_cannot_take_every_thread_and_give_their_place_back(auditor):
    unread = [streams.stream(iter([b"x"]), "text/plain") for _ in range(streams.AT_ONCE)]
    refused = auditor.http.get("/audit/log.jsonl")
    assert (refused.status_code, refused.json()["error"]) == (503, "audit_busy")
    assert auditor.http.get("/audit/records/").status_code == 200
    for response in unread:
        response.close()
    for _ in range(streams.AT_ONCE + 1):
        assert auditor.http.get("/audit/log.jsonl").status_code == 200

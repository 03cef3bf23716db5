"""The check that every use had consent and a valid manifest."""

from datetime import timedelta

import pytest
from cryptography.x509 import ReasonFlags
from django.utils import timezone

from bca.authority.issuance import newest
from bca.authority.revocation import revoke
from bca.console import checking
from bca.console.pages import check
from bca.log import records
from bca.log.models import Record
from bca.pki.profiles import Role
from bca.services.manifests import newest_manifest
from tests.bca.console.story import BOB, page_of


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(checking, "_BATCH", 3)


def faults(auditor, **period):
    rows = auditor.http.get("/audit/faults.json", params=period).raise_for_status().json()
    return {row["use"]: row["faults"] for row in rows}


def test_each_fault_is_found_in_the_whole_log_in_its_own_day_and_on_its_page(auditor, story):
    consent, ended = story.consent(), story.consent()
    brief = story.consent(expires=int(story.now.timestamp()) + 60)
    story.use(brief)
    story.write("consent.withdrawn", **ended)
    story.later(days=1)
    made = {
        story.use(ended): "consent_withdrawn",
        story.use(brief): "consent_expired",
        story.use(consent | {"pseudonym": BOB}): "no_consent",
        story.use(consent, manifest="unknown"): "manifest_missing",
        story.conclude(consent | {"use": "unasked", "category": "verify"}): "not_requested",
    }
    story.write("service.suspended", by="monitor", reason="changed")
    story.later(days=1)
    made[story.use(consent)] = "service_suspended"
    story.write("service.resumed", by="someone", reason="inspection_passed")
    sound = story.use(consent)
    story.later(days=100)
    made[story.use(consent)] = "manifest_expired"

    assert faults(auditor) == {use.about: fault for use, fault in made.items()}
    for day in {use.time.date() for use in made}:
        expected = {use.about: fault for use, fault in made.items() if use.time.date() == day}
        assert faults(auditor, since=str(day), until=str(day)) == expected
    for use, fault in made.items():
        auditor.open(page_of(use))
        assert f"No. {checking.Breach(fault).text}" in auditor.text
    auditor.open(page_of(sound))
    assert "Yes. The person had consented" in auditor.text
    auditor.open("/audit/check/?run=1")
    assert "7 of 9 uses had a fault" in auditor.text


def test_a_use_across_midnight_belongs_to_the_day_of_its_request(auditor, story):
    consent = story.consent()
    story.now = story.now.replace(hour=23, minute=59, second=50) + timedelta(days=1)
    first, use = story.now.date(), story.request(consent)
    story.later(seconds=20)
    story.write("consent.withdrawn", **consent)
    story.conclude(use)
    assert faults(auditor, until=str(first)) == {use["use"]: "consent_withdrawn"}
    auditor.open(f"/audit/check/?run=1&since={story.now.date()}")
    assert "There are no uses to check" in auditor.text


def test_the_result_owns_up_to_what_it_could_not_check_or_show(auditor, story, monkeypatch):
    story.use(story.consent())
    story.use(story.consent(BOB))
    records.erase(Record.objects.filter(pseudonym=BOB), reason="asked", now=timezone.now())
    auditor.open("/audit/check/?run=1")
    assert "No faults in 1 use." in auditor.text
    assert "1 more use has been erased" in auditor.text

    monkeypatch.setattr(check, "MOST_SHOWN", 4)
    for _ in range(7):
        last = story.use(story.consent() | {"consent": None})
    auditor.open("/audit/check/?run=1")
    assert auditor.text.count("had not consented") == 4
    assert "The first 4 are below" in auditor.text
    assert auditor.text.count("Not finished") > 1
    assert len(faults(auditor)) == 7

    Record.objects.filter(pk=last.pk).update(body="{}")
    auditor.open("/audit/check/?run=1")
    assert "The check stopped" in auditor.text
    assert "No faults" not in auditor.text
    assert faults(auditor)[None] == "damaged"


def test_a_consent_shortened_in_the_period_keeps_its_new_end(auditor, story):
    consent = story.consent()
    story.later(days=1)
    story.write("consent.given", **consent, expires=int(story.now.timestamp()))
    for _ in range(3):  # So that the use is in a later batch.
        story.consent(BOB)
    late = story.use(consent)
    assert faults(auditor, since=str(story.now.date())) == {late.about: "consent_expired"}


def test_a_use_that_is_accepted_a_second_time_is_a_fault(auditor, story):
    use = story.request(story.consent())
    story.conclude(use)
    story.later(days=1)
    story.conclude(use)
    expected = {use["use"]: "not_requested"}
    assert faults(auditor) == faults(auditor, since=str(story.now.date())) == expected


def test_a_manifest_counts_until_the_key_that_signed_it_is_revoked(auditor, story):
    consent = story.consent()
    before = story.use(consent)
    revoke(int(newest(Role.MANIFEST_SIGNER).serial, 16), ReasonFlags.superseded, now=story.now)
    story.later(days=1)
    after = story.use(consent)
    story.use(consent, manifest=newest_manifest(story.service).id)

    expected = {after.about: "manifest_revoked"}
    assert faults(auditor) == faults(auditor, since=str(story.now.date())) == expected
    for use, answer in ((before, "Yes. The person had"), (after, "manifest had been revoked")):
        auditor.open(page_of(use))
        assert answer in auditor.text
    revoked = auditor.http.get("/audit/manifests.json?status=revoked").json()
    assert [row["id"] for row in revoked] == [story.manifest]

"""The pages of one record, certificate or manifest."""

from io import BytesIO

from cryptography import x509
from django.db.models import F
from django.utils import timezone

from bca.audit.receipts import check_receipt, read_receipt
from bca.audit.verify import verify
from bca.authority.models import Certificate
from bca.authority.revocation import revoke
from bca.log import records
from bca.log.models import LogHead, Record
from bca.services.manifests import issue_manifest, newest_manifest, read_manifest
from bca.services.models import IssuedManifest
from idp.accounts.models import Person
from tests.bca.console.story import ADA, page_of
from tests.support import journeys
from tests.support.pki import certified
from tests.support.threads import at_once


def roots_from(auditor):
    return x509.load_pem_x509_certificates(auditor.http.get("/audit/root.pem").content)


def test_a_real_use_shows_who_asked_and_that_it_was_allowed_but_not_who_spoke(
    auditor, ada, at_check
):
    ada.read_aloud(journeys.other_voice)
    use = Record.objects.get(type="use.concluded", category="verify")
    assert use.pseudonym == Person.objects.get(email=journeys.EMAIL).alias(use.service)
    auditor.open(page_of(use))
    for words in ("Rejected", "Asked for by Acme", "was certified at the time", "The proof holds"):
        assert words in auditor.text
    for related in ("Use requested", "Consent given", "Manifest issued"):
        assert related in auditor.text

    everything = auditor.http.get("/audit/records.csv").text
    for record in Record.objects.exclude(category="read"):
        auditor.open(page_of(record))
        assert "The proof holds" in auditor.text
        everything += auditor.text
    assert journeys.EMAIL not in everything
    assert " Ada " not in everything


def test_what_is_downloaded_checks_offline(auditor, story):
    path = page_of(story.use(story.consent()))
    receipt = read_receipt(auditor.http.get(f"{path}/proof.json").content)
    assert check_receipt(receipt, roots=roots_from(auditor)).size > receipt.index
    assert ADA in receipt.body
    log = auditor.http.get("/audit/log.jsonl").content
    verify(BytesIO(log), roots=roots_from(auditor))
    assert log.count(b"\n") == Record.objects.count() - 1  # All but the last read.


def test_an_erased_record_names_its_erasure_and_a_suppressed_or_edited_one_is_flagged(
    auditor, story
):
    consent = story.consent()
    erased, suppressed, edited, garbled = (story.use(consent) for _ in range(4))
    records.erase(Record.objects.filter(about=erased.about), reason="asked", now=timezone.now())
    auditor.open(page_of(erased))
    assert f"by record {Record.objects.get(type='bodies.erased').index}" in auditor.text
    assert "The proof holds" in auditor.text
    assert ADA not in auditor.response.text

    Record.objects.filter(pk=suppressed.pk).update(body="", salt=b"", erased_by=erased.erased_by)
    auditor.open(page_of(suppressed))
    assert "no record of an erasure accounts for that" in auditor.text

    for record, body in ((edited, edited.body.replace("accept", "reject")), (garbled, "[")):
        Record.objects.filter(pk=record.pk).update(body=body)
        auditor.open(page_of(record))
        assert "The proof fails" in auditor.text


def test_a_certificate_is_decoded_with_its_chain(auditor):
    for certificate in Certificate.objects.all():
        auditor.open(f"/audit/certificates/{certificate.pk}")
        assert certificate.parsed.subject.rfc4514_string() in auditor.text
        assert "Signed by itself" in auditor.text
        assert "Certificate issued" in auditor.text
        assert "does not verify" not in auditor.text
    Certificate.objects.filter(role="issuing").update(pem=certificate.pem)
    auditor.open(f"/audit/certificates/{Certificate.objects.get(role='log_signer').pk}")
    assert "Its signature does not verify" in auditor.text


def test_a_signers_certificate_shows_its_history_and_no_name(auditor):
    leaf = certified("Ada Lovelace", subject_id="person-1").chain[0]
    revoke(leaf.serial_number, x509.ReasonFlags.key_compromise, now=timezone.now())
    auditor.open("/audit/certificates/?id=Person-1")
    auditor.press("Signer")
    for words in ("Revoked with effect", "Certificate issued", "Certificate revoked", "Issuing"):
        assert words in auditor.text
    assert "Lovelace" not in auditor.text
    assert "ada@example.com" not in auditor.text
    assert auditor.http.get(f"{auditor.response.url}.pem").status_code == 404


def test_a_manifest_shows_what_changed_and_what_befell_the_service(auditor, story):
    story.write("service.suspended", by="monitor", reason="changed")
    before = read_manifest(newest_manifest(story.service)).service
    altered = before.model_copy(update={"digest": "0" * 64})
    newer = issue_manifest(altered, self_certified=True, now=timezone.now())
    auditor.open(f"/audit/manifests/{newer.id}")
    assert "Changed: digest." in auditor.text
    assert "Service suspended" not in auditor.text
    auditor.open(f"/audit/manifests/{story.manifest}")
    assert before.digest in auditor.text
    assert "Service suspended" in auditor.text

    IssuedManifest.objects.filter(pk=newer.pk).update(token=newer.token[:-8] + "A" * 8)
    for path in ("/audit/", "/audit/manifests/", f"/audit/manifests/{newer.id}"):
        auditor.open(path)
        assert auditor.response.status_code == 200
    assert "does not verify" in auditor.text


def test_the_overview_still_opens_on_a_log_that_has_lost_records(auditor):
    auditor.open("/audit/")
    LogHead.objects.update(size=F("size") + 5)
    auditor.open("/audit/")
    assert "The log has no valid checkpoint" in auditor.text
    assert auditor.http.get("/audit/log.jsonl").status_code == 500


def test_a_download_that_is_given_up_leaves_its_thread_able_to_write(auditor, story, monkeypatch):
    monkeypatch.setattr("bca.log.export._CHUNK", 2)
    with auditor.http.stream("GET", "/audit/log.jsonl") as download:
        chunks = download.iter_raw()
        next(chunks)
    at_once(1, lambda _: story.consent())
    assert auditor.http.get("/audit/").status_code == 200

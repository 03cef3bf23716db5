"""An auditor's journey, on a demo instance in which voices have really been checked."""

import csv

import pytest

from benchmarks.places import DOWNLOADS
from tests.support.instances import sayso, serving
from tests.support.voices import say

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    for voice in ("john", "ljspeech"):
        say(voice, "Hello.")  # Skips where the voices cannot be had.
    with serving(
        tmp_path_factory.mktemp("demo"), "tour", "--serve", SAYSO_MODELS=DOWNLOADS
    ) as demo:
        yield demo


def save(browser, label, folder):
    with browser.page.expect_download() as started:
        browser.press(label)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_an_auditor_goes_from_a_persons_id_to_a_log_that_verifies_offline(
    new_browser, server, tmp_path
):
    person, auditor = new_browser(permissions=()), new_browser(permissions=())
    person.page.goto(server.link("Sign in as the person"))
    person.page.goto("/portal/activity/")
    handed_over = person.page.locator(".audit-id").first.text_content()
    page = auditor.page

    assert person.page.goto("/audit/").status == 403
    page.goto(server.link("Sign in as the auditor"))
    auditor.see("Self-certified until")
    auditor.press("7 days")
    rejections = page.get_by_role("img", name="Rejections by day")
    assert rejections.locator("rect").first.bounding_box()["height"] > 10
    page.get_by_text("The figures as a table").click()
    auditor.look("audit-overview")

    auditor.type("Look up a person’s id", f" {handed_over.upper()} ")
    auditor.press("Find records")
    auditor.look("audit-records")
    page.get_by_label("Outcome").select_option("Rejected")
    auditor.press("Search")
    with save(auditor, "Export CSV", tmp_path).open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert {(row["pseudonym"], row["outcome"]) for row in rows} == {(handed_over, "reject")}
    page.get_by_role("link", name="Use concluded").last.click()
    auditor.see("the verifier was certified at the time")
    assert rows[-1]["requester_name"]
    auditor.see(rows[-1]["requester_name"])
    auditor.see(f"{rows[-1]['time'][11:19]} UTC")
    auditor.see("The proof holds")
    auditor.look("audit-record")
    proof = save(auditor, "Download proof", tmp_path)
    auditor.press("Its manifest at the time")
    auditor.see("Manifest issued")
    auditor.look("audit-manifest")
    auditor.press("Manifests")
    auditor.look("audit-manifests")

    auditor.press("Certificates")
    auditor.look("audit-certificates")
    page.get_by_role("link", name="Signer", exact=True).first.click()
    auditor.see("keeps only its hash")
    assert "@" not in page.inner_text("main")
    auditor.look("audit-signer")
    auditor.press("Issuing")
    auditor.see("the signature verifies")
    auditor.look("audit-certificate")
    auditor.press("Root")
    auditor.see("Signed by itself")

    auditor.press("Check uses")
    auditor.press("Run the check")
    auditor.see("No faults in")
    assert page.locator("progress:visible").count() == 0
    auditor.look("audit-check")

    auditor.press("Verify offline")
    auditor.look("audit-offline")
    root, checkpoint, log = (
        save(auditor, f"Download {name}", tmp_path)
        for name in ("root.pem", "checkpoint", "log.jsonl")
    )

    def offline(*arguments):
        return sayso(tmp_path / "no-instance", "audit", *arguments, "--trust", root)

    assert offline("verify", log, "--since", checkpoint).returncode == 0
    assert offline("proof", proof).returncode == 0
    assert b"audit.record_viewed" in log.read_bytes()
    log.write_bytes(log.read_bytes().replace(b'\\"reject\\"', b'\\"accept\\"', 1))
    forged = offline("verify", log)
    assert forged.returncode == 1
    assert "edited" in forged.stdout + forged.stderr

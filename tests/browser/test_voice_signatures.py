"""Contracts signed by voice in Chromium, and checked by programs that are not ours."""

import base64
import csv
import json
import zipfile
from io import BytesIO

import httpx
import pikepdf
import pytest
from cryptography import x509
from joserfc.jwk import ECKey

from tests.browser import signing
from tests.interop import jose
from tests.support.instances import sayso
from tests.support.prompts import script
from tests.support.voices import say
from tests.voicesig.pades.peers import needs_pdfsig, pdfsig_says, pyhanko_says
from voicecore.audio import decode_file
from voicecore.statements import Statement

pytestmark = [pytest.mark.browser, pytest.mark.corpus]

ADA, BEN = "ada@example.com", "ben@example.com"
COVER_PAGE = """
<body style="font: 15px/1.6 serif; margin: 70px">
<h1>Mutual Non-Disclosure Agreement</h1>
<p>This agreement is made between Harbor Books Inc. (“Company”) and Willow Design LLC (“Partner”).
<p>Effective Date: 02/01/27
<p>For access to the catalogue data, Partner will pay a fee of 15,000 USD.
<p>The standard terms on the following pages are part of this agreement.
"""


@pytest.fixture(scope="module")
def contract(chromium, corpora):
    """Common Paper's Mutual NDA, behind a cover page that we filled in."""
    page = chromium[0].new_page()
    page.set_content(COVER_PAGE)
    whole = pikepdf.open(BytesIO(page.pdf()))
    page.close()
    with pikepdf.open(corpora / "documents" / "contracts" / "Mutual-NDA.pdf") as terms:
        whole.pages.extend(terms.pages)
        whole.save(saved := BytesIO())
    return saved.getvalue()


@pytest.fixture
def verify(server, tmp_path, engine_settings):
    """Run `sayso verify` with no instance, and return its exit code and report."""
    (tmp_path / "root.pem").write_bytes(httpx.get(f"{server.url}/bca/root.pem").content)

    def run(content, key=None):
        (tmp_path / "file").write_bytes(content)
        arguments = ["verify", tmp_path / "file", "--trust", tmp_path / "root.pem", "--json"]
        if key:
            (tmp_path / "key").write_bytes(key)
            arguments += ["--key", tmp_path / "key", "--out", tmp_path]
        done = sayso(tmp_path / "none", *arguments, **engine_settings)
        return done.returncode, json.loads(done.stdout)

    return run


def send_contract(browser, contract, people, **more):
    signing.upload(browser, contract, people, **more)
    browser.look("documents-terms")
    browser.page.locator('input[value="02/01/27"][aria-invalid=true]').fill("2 January 2027")
    browser.press("Update the statement")
    assert "2 January 2027" in browser.page.locator(".statement").inner_text()
    browser.page.locator(".crop img").first.evaluate("(picture) => picture.decode()")
    browser.press("Save and continue")


def files_of(bundle):
    with zipfile.ZipFile(BytesIO(bundle)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(output := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def evidence_names(files):
    return sorted(name for name in files if name.endswith("evidence.jwe"))


@needs_pdfsig
def test_two_people_sign_a_real_contract_by_voice(new_browser, server, contract, verify, tmp_path):
    sam, ada, ben = new_browser(), new_browser(), new_browser()
    signing.sign_up(sam, "sam@example.com", "Sam Sender")
    people = {ADA: "Ada Lovelace", BEN: "Ben Franklin"}
    send_contract(sam, contract, people, options=["Sign in this order"])
    sam.press("Place a box for Ada Lovelace")
    for _ in range(20):
        sam.page.keyboard.press("ArrowDown")
    sam.see("Signs on page 1.")
    sam.look("documents-review")
    address = signing.send(sam)
    sam.look("documents-open")

    # Ada has no account. She takes a password, so her key stays on her device.
    signing.follow_invitation(ada, ADA)
    ada.create_account(ADA)
    ada.see("Your signature goes here")
    ada.look("documents-read")
    signing.agree(ada)
    signing.enrol(ada, "ljspeech")
    signing.read_statement(ada, lambda text: say("ljspeech", text.replace("fifteen", "fifty")))
    ada.page.locator("mark", has_text="15,000").wait_for()
    ada.look("documents-misread")
    signing.read_rightly(ada, "john", told="The voice did not match")
    signing.read_rightly(ada, "ljspeech")
    ada.look("documents-confirm")
    signing.confirm_by_password(ada)
    signing.sign(ada)

    # Ben takes a passkey, which wraps his key.
    ben.add_authenticator(prf=True)
    signing.follow_invitation(ben, BEN)
    ben.create_account(BEN, name="Ben Franklin", passkey=True)
    signing.agree(ben)
    signing.enrol(ben, "john")
    signing.read_rightly(ben, "john")
    signing.sign(ben)
    ben.look("documents-completed")

    # His key came after her recording, so it opens for him once a holder has been by.
    ben.press("Listen to Ada Lovelace")
    ben.see("It is added when Ada Lovelace or Sam Sender next opens Documents")
    sam.page.goto("/documents/")
    sam.page.locator("#sharing[data-checked]").wait_for(state="attached")
    sam.look("documents-list")
    ben.page.goto(address)
    assert 10 < signing.listen(ben, "Ada Lovelace") < 40
    ben.look("documents-listen")
    key_to_adas = signing.download(ben, "Export the key to this recording")

    sam.page.goto(address)
    pdf, bundle = signing.download(sam, "Signed PDF"), signing.download(sam, "Bundle")
    sam.keep("signed.pdf", pdf)
    sam.keep("audit.pdf", signing.download(sam, "Audit certificate"))
    root = x509.load_pem_x509_certificate((tmp_path / "root.pem").read_bytes())
    assert pyhanko_says(pdf, [root]) == ["OK", "OK"]
    for name, lines in zip(people.values(), pdfsig_says(pdf, root, tmp_path), strict=False):
        assert f"Common Name: {name}" in lines
        assert "Signature is Valid" in lines
        assert "Certificate is Trusted" in lines

    dispute_key, files = (server.home / "dispute.key").read_bytes(), files_of(bundle)
    assert len(evidence_names(files)) == 2
    for name in evidence_names(files):
        jwk = ECKey.import_key(dispute_key).as_dict(private=True)
        opened = json.loads(jose.decrypt(json.loads(files[name]), jwk))
        assert base64.b64decode(opened["recording"]).startswith(b"RIFF")
        assert "15,000" in Statement.from_json(opened["statement"]).display

    assert verify(bundle, dispute_key)[0] == verify(bundle, key_to_adas)[0] == verify(pdf)[0] == 0
    middle = len(contract) // 2
    assert verify(pdf[:middle] + bytes([pdf[middle] ^ 1]) + pdf[middle + 1 :])[0] == 1

    # The same signer's evidence, from another document.
    send_contract(sam, contract, {BEN: "Ben Franklin"})
    ben.page.goto(f"{signing.send(sam)}sign")
    signing.agree(ben)
    signing.read_rightly(ben, "john")
    signing.sign(ben)
    other = files_of(signing.download(ben, "Bundle"))
    (name,) = evidence_names(other)
    assert verify(zipped(other))[0] == 0
    for swapped in evidence_names(files):
        assert verify(zipped(other | {name: files[swapped]}))[0] == 1

    stranger = new_browser()
    stranger.page.goto("/verify/")
    stranger.page.locator("#file").set_input_files(
        {"name": "bundle.zip", "mimeType": "application/zip", "buffer": bundle}
    )
    stranger.press("Verify")
    stranger.see("Ben Franklin")
    assert stranger.page.title().startswith("Valid")
    stranger.look("documents-verified")


def test_a_real_speaker_signs_and_another_cannot(browser, server, corpora, contract, verify):
    with (corpora / "dev" / "clips.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    def clips(speaker, role):
        return [
            (row["text"].capitalize(), decode_file(corpora / "dev" / row["path"]))
            for row in rows
            if (row["speaker"], row["role"]) == (speaker, role)
            and (role == "enrol" or 4.5 < float(row["seconds"]) < 8)
        ]

    signing.sign_up(browser, "reader@example.com", "A Reader")
    send_contract(browser, contract, {"reader@example.com": "A Reader"})
    signing.send(browser)
    browser.press("Read and sign")
    signing.agree(browser)
    browser.press("I agree")
    script(server.home, *(words for words, _ in clips("1272", "enrol")))
    browser.press("Start")
    for words, samples in clips("1272", "enrol"):
        browser.see(words)
        browser.record(samples)
    browser.see("Read the statement aloud")

    for speaker, told in [("174", "The voice did not match"), ("1272", "statement is sealed")]:
        words, samples = clips(speaker, "test")[0]
        script(server.home, words)
        signing.read_statement(browser, lambda _, samples=samples: samples)
        browser.see(told)
    script(server.home)
    signing.confirm_by_password(browser)
    signing.sign(browser)

    bundle = signing.download(browser, "Bundle")
    assert verify(bundle)[0] == 0
    # A book's words have no fresh ones, and the key shows that as well as his voice.
    code, report = verify(bundle, (server.home / "dispute.key").read_bytes())
    opened = report["signatures"][0]["opened"]
    assert (opened["speaker"], opened["words"], opened["fresh_words"]) == (True, True, False)
    assert code == 2

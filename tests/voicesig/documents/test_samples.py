"""Files that other programs wrote: each is signed by the real pages, or refused with its cause."""

import pytest
from django.utils import timezone

from bca.authority.issuance import root_certificate
from benchmarks.places import TEST_DATA
from common.errors import SaysoError
from tests.support.signing import ADA, Participant, sent, verified
from tests.voicesig.pades.peers import needs_pdfsig, pdfsig_says, pyhanko_says
from voicesig.documents.intake import converts_docx, take_in
from voicesig.signing import results
from voicesig.verification.bundle import read_bundle

pytestmark = pytest.mark.corpus

SAMPLES = {path.name: path for path in (TEST_DATA / "documents").glob("*/*")}
REFUSED = {
    "Mutual-NDA.md": ("document_unsupported", "neither a PDF nor a Word document"),
    "certified-with-indirect-refs-in-dir.pdf": ("document_already_signed", "certified"),
    "libreoffice-writer-password.pdf": ("document_protected", "password"),
    "livecycle.pdf": ("document_not_fixed", "dynamic XFA form"),
    "minimal-two-fields-signed-twice.pdf": ("document_already_signed", "digital signature"),
    "pades-lta-dss-indirect-arrs-test.pdf": ("document_already_signed", "digital signature"),
}
ORDINARY = sorted({"annotated_pdf.pdf", *SAMPLES} - REFUSED.keys())


@pytest.mark.usefixtures("corpora")
@pytest.mark.parametrize("name", REFUSED)
def test_a_sample_that_cannot_be_signed_is_refused_with_its_cause(name):
    code, cause = REFUSED[name]
    with pytest.raises(SaysoError, match=cause) as refusal:
        take_in(SAMPLES[name].read_bytes(), filename=name)
    assert refusal.value.code == code


@needs_pdfsig
@pytest.mark.usefixtures("corpora", "instance")
@pytest.mark.parametrize("name", ORDINARY)
def test_every_other_sample_signs_and_validates(name, tmp_path):
    if name.endswith(".docx") and not converts_docx():
        pytest.skip("LibreOffice is not installed")
    request = sent(ADA, pdf=SAMPLES[name].read_bytes())
    Participant(ADA, passkey=True).sign_document(request, by_voice=False)

    report = verified(request)
    assert (report.status, len(report.signatures)) == ("valid", 1)
    pdf, root = read_bundle(results.bundle(request, now=timezone.now())).pdf, root_certificate()
    assert pyhanko_says(pdf, [root]) == ["OK"]
    lines = pdfsig_says(pdf, root, tmp_path)[0]
    assert "Signature is Valid" in lines
    assert "Certificate is Trusted" in lines

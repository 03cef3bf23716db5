import hashlib
from io import BytesIO

import pikepdf
import pytest

from tests.voicesig.typesetting.looking import NAMES, pdfium_texts, poppler_text, text_areas
from voicesig.typesetting import Section, audit_certificate, brand


def certificate(*sections, title="Lease"):
    return audit_certificate(title=title, reference="R-7", sections=sections)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_any_script_appears_in_title_heading_and_row(name):
    pdf = certificate(Section(name, [("Name", name)]), title=name)
    assert poppler_text(pdf).count(name) == 3


def test_a_hash_stays_on_one_line_so_that_it_can_be_searched_for():
    hashes = [hashlib.sha256(b"lease").hexdigest(), "d" * 64, "f" * 64]
    (text,) = pdfium_texts(certificate(Section("Document", [("SHA-256", one) for one in hashes])))
    assert all(one in text for one in hashes)


def test_every_page_is_numbered_and_names_the_reference_and_its_section():
    rows = [(f"Event {number}", f"value {number}.") for number in range(150)]
    pages = pdfium_texts(certificate(Section("History", rows)))
    assert len(pages) > 3
    for number, text in enumerate(pages, start=1):
        assert f"Page {number} of {len(pages)}" in text
        assert "Reference R-7" in text
        assert "History" in text
    shown = [line for text in pages for line in text.splitlines() if line.startswith("Event")]
    assert shown == [f"{label} {value}" for label, value in rows]


def test_a_signers_facts_stay_on_one_page():
    sections = [Section(f"Signer {n}.", [("Fact", f"of {n}.")] * 7) for n in range(20)]
    pages = pdfium_texts(certificate(*sections))
    for n in range(20):
        assert [text.count(f"of {n}.") for text in pages if f"Signer {n}." in text] == [7]


def test_texts_longer_than_a_page_stay_whole_and_inside_the_margins():
    rows = [("Q" * 300, "Z" * 9000), ("Words", "ש " * 3000), ("", ""), ("Lines", "X\n" * 90)]
    pdf = certificate(Section("測" * 400, rows), Section("Empty", []), title="J" * 1000)
    text = "".join(pdfium_texts(pdf))
    assert [text.count(letter) for letter in "QZשXJ"] == [300, 9000, 3000, 90, 1000]
    for page in text_areas(pdf):
        for left, bottom, right, top in page:
            assert brand.MARGIN - 2 <= left <= right <= brand.A4[0] - brand.MARGIN + 2
            assert 25 <= bottom <= top <= brand.A4[1] - 35


def test_a_title_cannot_hide_characters_on_the_page_or_in_the_window_title():
    pdf = certificate(title="Lease\u202efdp\ud800")
    assert "Lease[U+202E]fdp[U+D800]" in pdfium_texts(pdf)[0]
    with pikepdf.open(BytesIO(pdf)) as opened:
        assert opened.docinfo.Title == "Audit certificate: Lease[U+202E]fdp[U+D800]"

"""Changes to a signed file. Those that only append leave every signature's own bytes intact."""

import random
from io import BytesIO

import pikepdf
import pytest
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.generic import DictionaryObject, NameObject, TextStringObject
from pyhanko.sign.fields import SigFieldSpec, append_signature_field
from pyhanko.sign.signers.pdf_byterange import DocumentTimestamp
from pyhanko.stamp import TextStamp, TextStampStyle

from tests.support import pki
from tests.voicesig.pades.peers import needs_pdfsig, pdfsig_says, pyhanko_says
from voicesig import pades
from voicesig.pades import Status, archiving, signing
from voicesig.pades.increments import open_for_appending, reserve


def first_page(writer):
    page = writer.find_page_for_modification(0)[0]
    writer.mark_update(page)
    return page.get_object()


def stamp_text(writer):
    TextStamp(writer, TextStampStyle(stamp_text="The fee is 9999 USD")).apply(0, 20, 700)


def rewrite_contents(writer):
    reference = writer.find_page_for_modification(0)[0].get_object().raw_get("/Contents")
    drawing = b"BT /F1 12 Tf 20 812 Td (The fee is 9999 USD) Tj ET"
    writer.objects[0, reference.idnum] = generic.StreamObject(stream_data=drawing)


def add_note(writer):
    note = {
        "/Subtype": NameObject("/FreeText"),
        "/Contents": TextStringObject("Void"),
        "/Rect": generic.ArrayObject(map(generic.NumberObject, (20, 700, 200, 740))),
    }
    note = DictionaryObject({NameObject(key): value for key, value in note.items()})
    first_page(writer)["/Annots"] = generic.ArrayObject([writer.add_object(note)])


def turn_page(writer):
    first_page(writer)["/Rotate"] = generic.NumberObject(180)


def drop_page(writer):
    pages = writer.root["/Pages"]
    del pages["/Kids"][0]
    pages["/Count"] = generic.NumberObject(1)
    writer.update_container(pages)


def add_field(writer):
    append_signature_field(writer, SigFieldSpec("Witness", box=(20, 700, 200, 740)))


def move_field(writer):
    field = writer.root["/AcroForm"]["/Fields"][0]
    field["/Rect"] = generic.ArrayObject(map(generic.NumberObject, (0, 700, 595, 842)))
    writer.update_container(field)


def add_action(writer):
    writer.root["/OpenAction"] = DictionaryObject({NameObject("/S"): NameObject("/Named")})
    writer.update_root()


def retitle(writer):
    writer.set_info(DictionaryObject({NameObject("/Title"): TextStringObject("Draft")}))


every_edit = pytest.mark.parametrize(
    "edit",
    [
        *(stamp_text, rewrite_contents, add_note, turn_page, drop_page),
        *(add_field, move_field, add_action, retitle),
    ],
)


def edited(pdf, edit):
    writer, output = open_for_appending(pdf), BytesIO()
    edit(writer)
    writer.write(output)
    return output.getvalue()


def assert_nobody_signed(report):
    assert report.status is Status.INVALID
    assert {each.status for each in report.signatures} == {Status.INVALID}


@pytest.fixture
def unchecked(monkeypatch):
    """Sign as a server that does not check its own output would."""
    monkeypatch.setattr(archiving, "require_good_ending", lambda *_: None)


@every_edit
def test_an_edit_after_signing_makes_every_signature_invalid(office, signed, edit):
    assert_nobody_signed(office.validate(edited(signed, edit)))


@needs_pdfsig
def test_pyhanko_sees_stamped_text_and_pdfsig_only_that_the_file_grew(office, signed, tmp_path):
    stamped = edited(signed, stamp_text)
    assert pyhanko_says(stamped, office.roots) == ["MODIFIED", "MODIFIED"]
    said = pdfsig_says(stamped, office.roots[0], tmp_path)
    assert [("Not total document signed" in each) for each in said] == [True] * 4


@every_edit
def test_a_genuine_timestamp_does_not_launder_an_edit(office, signed, edit):
    writer = open_for_appending(signed)
    edit(writer)
    increment = reserve(writer, "Timestamp-late", DocumentTimestamp(8_000))
    stamped = signed + increment.filled(office.trust.timestamper.stamp(increment.sha256))
    assert_nobody_signed(office.validate(stamped))


@every_edit
@pytest.mark.usefixtures("unchecked")
def test_a_later_signer_cannot_slip_in_an_edit(office, original, edit, monkeypatch):
    binding = pki.binding_to(original)
    half = pki.sign(original, "Signer1", office.certified(), office.trust, binding)
    monkeypatch.setattr(signing, "draw_stamp", lambda writer, *_: edit(writer))
    both = pki.sign(half, "Signer2", office.certified(), office.trust, binding)
    assert_nobody_signed(office.validate(both))


@pytest.mark.usefixtures("unchecked")
@pytest.mark.parametrize("before", pki.FIELDS)
def test_an_edit_before_either_signature_is_found(office, original, before):
    pdf, binding = original, pki.binding_to(original)
    for field in pki.FIELDS:
        pdf = edited(pdf, stamp_text) if field == before else pdf
        pdf = pki.sign(pdf, field, office.certified(), office.trust, binding)
    assert_nobody_signed(office.validate(pdf))


def test_a_changed_amount_makes_every_signature_invalid(office, signed):
    assert_nobody_signed(office.validate(signed.replace(b"1250 USD", b"9250 USD")))


def test_a_file_saved_again_by_another_program_is_invalid(office, signed):
    pikepdf.open(BytesIO(signed)).save(output := BytesIO())
    assert office.validate(output.getvalue()).status is Status.INVALID


def test_no_changed_byte_leaves_the_file_valid(office, signed):
    # The last timestamp is the one part that nothing else covers.
    last_token = signed.rindex(b"/Contents <") + len(b"/Contents <")
    chance = random.Random(0)
    places = [
        *chance.sample(range(len(signed)), 40),
        *chance.sample(range(last_token, len(signed)), 80),
    ]
    for place in places:
        other = b"1" if signed[place : place + 1] == b"0" else b"0"
        changed = signed[:place] + other + signed[place + 1 :]
        assert office.validate(changed).status is not Status.VALID, place - last_token


def test_a_file_cut_back_to_any_earlier_revision_is_not_valid(office, signed):
    ends = [n + len(b"%%EOF\n") for n in range(len(signed)) if signed.startswith(b"%%EOF\n", n)]
    assert len(ends) == 6  # The plain file, its fields, and a signature and a timestamp for each.
    for end in ends[:-1]:
        assert office.validate(signed[:end]).status is not Status.VALID


@pytest.mark.parametrize("tail", [b"\n", b"% a comment\n", b"PK\x03\x04" + bytes(2_000)], ids=len)
def test_bytes_after_the_end_make_it_invalid(office, signed, tail):
    assert office.validate(signed + tail).status is Status.INVALID


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7\n", pki.plain_pdf()], ids=len)
def test_a_file_that_was_never_signed_is_indeterminate(office, data):
    assert office.validate(data).status is Status.INDETERMINATE


def test_an_edited_document_cannot_be_signed_or_archived(office, original, signed):
    binding = pki.binding_to(original)
    half = pki.sign(original, "Signer1", office.certified(), office.trust, binding)
    with pytest.raises(pades.UnsignableError, match="changed between"):
        pki.sign(edited(half, stamp_text), "Signer2", office.certified(), office.trust, binding)
    with pytest.raises(pades.UnsignableError, match="added to the file"):
        pades.archive(edited(signed, stamp_text), office.trust)

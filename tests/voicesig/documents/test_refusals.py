import zlib
from io import BytesIO

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pikepdf import Dictionary, Name, StreamDecodeLevel

from common.errors import SaysoError
from tests.voicesig.documents import files
from voicesig.documents.intake import MAX_BYTES, MAX_PAGES, take_in
from voicesig.documents.pdf.normalising import normalise

WHOLE = files.saved(files.drawn(*[files.shown(f"Clause {n}", 72, 700) for n in range(3)]))
OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1")


def refusal(data):
    with pytest.raises(SaysoError) as raised:
        take_in(data if isinstance(data, bytes) else files.saved(data), filename="deal.pdf")
    return f"{raised.value.code}: {raised.value}"


def signature(**entries):
    return Dictionary(ByteRange=[0, 1, 2, 3], Contents=b"signed", **entries)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "is empty", id="empty"),
        pytest.param(b"<html>Please sign in</html>", "neither a PDF nor", id="html"),
        pytest.param(files.zipped({"a.pdf": WHOLE}), "neither a PDF nor", id="zip"),
        pytest.param(OLD_OFFICE + bytes(600), "old Office format", id="doc"),
        pytest.param(OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password", id="locked"),
        pytest.param(WHOLE + bytes(MAX_BYTES), "larger than 25 MiB", id="large"),
        pytest.param(WHOLE + b"9 0 obj\n<< /Type", "cut short", id="cut in a later revision"),
        pytest.param(b"%PDF-1.7\nnothing\n%%EOF", "damaged", id="hollow"),
        pytest.param(files.saved(pikepdf.new()), "no pages", id="no pages"),
    ],
)
def test_what_is_not_a_whole_document_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data)


@given(st.integers(9, WHOLE.rindex(b"startxref")))
def test_a_pdf_cut_anywhere_is_refused_rather_than_salvaged(length):
    assert "cut short" in refusal(WHOLE[:length])


@given(st.integers(0, len(WHOLE) - 1), st.binary(min_size=1, max_size=30))
def test_a_damaged_pdf_keeps_all_its_pages_or_is_refused(at, noise):
    try:
        _, pages, _ = normalise(WHOLE[:at] + noise + WHOLE[at + len(noise) :])
    except SaysoError:
        return
    assert len(pages) == 3


def test_a_page_that_cannot_be_unpacked_is_named():
    pdf = files.drawn(b"", b"")
    pdf.pages[1].Contents.write(b"not deflated", filter=Name.FlateDecode)
    assert "Page 2 of the PDF is damaged" in refusal(files.saved(pdf, compress_streams=False))


@pytest.mark.parametrize("depth", [0, 2])
def test_a_page_tree_that_holds_itself_is_refused_as_damaged_before_any_limit_is_reached(depth):
    pdf = files.plain()
    branch = root = pdf.Root.Pages
    for _ in range(depth):
        branch.Kids.append(pdf.make_indirect(Dictionary(Type=Name.Pages, Parent=branch, Kids=[])))
        branch = branch.Kids[-1]
    branch.Kids.append(root)
    assert refusal(files.saved(pdf)).startswith("document_damaged: The PDF is damaged")


def test_a_pdf_whose_line_ends_were_converted_is_refused_but_a_wrong_length_is_forgiven():
    pdf = files.drawn(b"")
    stored = zlib.compress(files.shown("The fee is", 72, 700) + files.shown("$75", 72, 680), 0)
    pdf.pages[0].Contents.write(stored, filter=Name.FlateDecode)
    data = files.saved(pdf, compress_streams=False, stream_decode_level=StreamDecodeLevel.none)
    assert "garbled" in refusal(data.replace(b"\n", b"\r\n"))

    misstated = data.replace(b"/Length %d" % len(stored), b"/Length %d" % (len(stored) - 9))
    assert misstated != data
    assert files.text_of(normalise(misstated)[0]) == "The fee is $75"


def test_a_garbled_picture_gets_a_notice():
    pdf = files.plain()
    image = pdf.make_stream(b"not deflated", Subtype=Name.Image, Filter=Name.FlateDecode)
    pdf.pages[0].Resources.XObject = Dictionary(Im=image)
    data = files.saved(pdf, compress_streams=False, stream_decode_level=StreamDecodeLevel.none)
    _, _, notices = normalise(data.replace(b"not deflated", b"not deflated at all"))
    assert notices == ["A picture in the PDF is damaged. Check the pages."]


def test_too_many_pages_are_refused():
    assert "has 1,001 pages" in refusal(files.drawn(*[b""] * (MAX_PAGES + 1)))


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("/MediaBox", [0, 0, 14400, 14400], "longest side allowed"),
        ("/UserUnit", 75, "longest side allowed"),
        ("/CropBox", [0, 0, 2, 2], "too small"),
    ],
)
def test_a_page_of_absurd_size_is_refused(key, value, cause):
    pdf = files.plain()
    pdf.pages[0][key] = value
    assert cause in refusal(pdf)


def test_a_compression_bomb_is_refused():
    pdf = files.plain()
    bomb = zlib.compress(zlib.compress(b" " * 80 * 2**20, 1))
    pdf.pages[0].Contents.write(bomb, filter=[Name.FlateDecode, Name.FlateDecode])
    assert "unpacks to far more" in refusal(files.saved(pdf, compress_streams=False))


def test_a_picture_of_too_many_pixels_is_refused():
    pdf = files.plain()
    image = pdf.make_stream(b"", Subtype=Name.Image, Width=60_000, Height=60_000)
    pdf.pages[0].Resources.XObject = Dictionary(Im=image)
    assert "megapixels" in refusal(pdf)


def test_a_password_is_named_as_the_cause():
    locked = files.saved(files.plain(), encryption=pikepdf.Encryption(user="u", owner="o"))
    assert refusal(locked).startswith("document_protected: The PDF is protected by a password")


def test_an_owner_password_stops_signing_only_if_it_forbids_it():
    def restricted(**allowed):
        rights = pikepdf.Permissions(modify_other=False, modify_annotation=False, **allowed)
        return files.saved(files.plain(), encryption=pikepdf.Encryption(owner="o", allow=rights))

    assert "locked it against signing" in refusal(restricted(modify_form=False))
    taken = take_in(restricted(modify_form=True), filename="deal.pdf")
    assert not pikepdf.open(BytesIO(taken.pdf)).is_encrypted
    assert "restrictions were removed" in taken.notices[0]


@pytest.mark.filterwarnings("ignore:This document has 1 form widget")
@pytest.mark.parametrize("unlisted_by", ["nothing", "the form", "the page"])
def test_someones_signature_is_never_destroyed(unlisted_by):
    pdf = files.plain()
    files.add_field(pdf, "Sig", V=signature())
    if unlisted_by == "the form":
        del pdf.Root.AcroForm
    elif unlisted_by == "the page":
        del pdf.pages[0].Annots
    assert "already has a digital signature" in refusal(pdf)


def test_a_certification_and_a_timestamp_are_each_named():
    certified, stamped = files.plain(), files.plain()
    certified.Root.Perms = Dictionary(DocMDP=signature())
    files.add_field(stamped, "Sig", V=signature(Type=Name.DocTimeStamp))
    assert "certified by its author" in refusal(certified)
    assert "a document timestamp" in refusal(stamped)


def test_a_pdf_whose_content_is_not_on_its_pages_is_refused():
    xfa, portfolio, redacted = files.plain(), files.plain(), files.plain()
    xfa.Root.AcroForm = Dictionary(Fields=[], XFA=xfa.make_stream(b"<xdp/>"))
    portfolio.Root.Collection = Dictionary(View=Name.D)
    files.annotate(redacted, "Redact")
    assert "dynamic XFA form" in refusal(xfa)
    assert "portfolio" in refusal(portfolio)
    assert "marked for redaction" in refusal(redacted)

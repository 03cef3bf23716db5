from io import BytesIO

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.fields import enumerate_sig_fields

from common.errors import SaysoError
from tests.voicesig.typesetting.looking import (
    VIEWERS,
    blank,
    changed_area,
    pdfium_picture,
    pdfium_texts,
    saved,
    text_areas,
)
from voicesig.documents.geometry import Box, PageSize
from voicesig.typesetting import MIN_BOX_PT, Slot, brand, freeze

BOX = Box(page=0, x=0.1, y=0.6, width=0.45, height=0.2)


def frozen(pdf, *boxes, name="Ada Lovelace", title="Lease"):
    slots = [Slot(f"signer-{number}", name, box) for number, box in enumerate(boxes)]
    return freeze(pdf, slots, title=title, reference="R-7")


def refusal_of(pdf, *boxes):
    with pytest.raises(SaysoError) as refusal:
        frozen(pdf, *boxes)
    return refusal.value


def assert_shown_at(box, view, before, after):
    picture = view(after, box.page)
    width, height = picture.size
    edges = box.x, box.y, box.x + box.width, box.y + box.height
    expected = [edge * side for edge, side in zip(edges, [width, height] * 2, strict=True)]
    assert changed_area(view(before, box.page), picture) == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("view", VIEWERS)
@pytest.mark.parametrize("rotation", [0, 90, 180, 270, -90, 450])
@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"CropBox": [50, 120, 500, 700]},
        {"MediaBox": [300, 400, -200, -300], "CropBox": [-100, -350, 350, 250]},
        {"UserUnit": 2.5, "CropBox": [50, 120, 500, 700]},
    ],
    ids=["plain", "cropped", "crop past a reversed media box", "user unit"],
)
def test_a_field_appears_where_the_preview_showed_it(view, rotation, attributes):
    pdf = blank(Rotate=rotation, **attributes)
    assert_shown_at(BOX, view, pdf, frozen(pdf, BOX).pdf)


def test_a_crop_box_larger_than_the_paper_counts_as_the_preview_counts_it():
    pdf = blank(CropBox=[100, -900, 1900, 650])  # Poppler ignores such a box, and PDFium clips it.
    assert_shown_at(BOX, pdfium_picture, pdf, frozen(pdf, BOX).pdf)


def test_a_user_unit_counts_towards_the_size_of_pages_and_boxes():
    original = frozen(blank(size=(60, 80), UserUnit=10), BOX)
    assert original.pages == (PageSize(width=600, height=800),)


@pytest.mark.parametrize("view", VIEWERS)
def test_inherited_boxes_and_rotation_hold_for_the_document_but_not_for_added_pages(view):
    pdf = pikepdf.open(BytesIO(blank()))
    del pdf.pages[0].obj.MediaBox
    tree = pdf.Root.Pages
    tree.MediaBox, tree.CropBox, tree.Rotate = [0, 0, 600, 800], [40, 90, 540, 790], 90
    original = frozen(saved(pdf), BOX, None)
    assert_shown_at(BOX, view, saved(pdf), original.pdf)
    assert original.pages == (PageSize(width=700, height=500),) * 2
    assert view(original.pdf, 1).size == (700, 500)


@pytest.mark.corpus
@pytest.mark.parametrize("view", VIEWERS)
@pytest.mark.parametrize("file", ["habibi-rotated.pdf", "cardinal.pdf"])
def test_fields_land_in_place_on_real_rotated_pages(corpora, view, file):
    pdf = (corpora / "documents" / "pdf" / file).read_bytes()
    boxes = [BOX.model_copy(update={"page": page}) for page in range(4)]
    original = frozen(pdf, *boxes)
    for box in boxes:
        assert_shown_at(box, view, pdf, original.pdf)


def test_twenty_signers_of_one_name_each_get_a_legible_box_of_their_own():
    original = frozen(blank(2), *[None] * 20)
    empty = enumerate_sig_fields(PdfFileReader(BytesIO(original.pdf)), filled_status=False)
    assert [name for name, _, _ in empty] == list(original.boxes)
    assert len(original.boxes) == 20
    assert original.pages == (PageSize(width=612, height=792),) * 4
    text = "".join(pdfium_texts(original.pdf)[2:])
    assert text.count("Ada Lovelace") == 20
    assert all(f"Signer {number}" in text for number in range(1, 21))
    # The same boxes, placed by hand, pass the checks for size and overlap.
    assert frozen(blank(4), *original.boxes.values()).boxes == original.boxes


@pytest.mark.parametrize(
    ("size", "added"),
    [
        ((420, 595), (420, 595)),
        ((720, 405), (720, 405)),
        ((390, 390), (390, 390)),
        ((1191, 842), (1191, 842)),
        ((200, 100), brand.A4),
        ((2384, 3370), brand.A4),
    ],
)
def test_added_pages_take_any_reasonable_paper_and_keep_text_out_of_the_boxes(size, added):
    original = frozen(blank(size=size), *[None] * 5, name="測 Long " * 40, title="Long " * 100)
    width, height = added
    assert set(original.pages[1:]) == {PageSize(width=width, height=height)}
    areas = text_areas(original.pdf)
    for box in original.boxes.values():
        assert box.width * width >= MIN_BOX_PT[0]
        assert (box.y + box.height) * height < height - brand.FOOTER - 30
        for left, bottom, right, top in areas[box.page]:
            assert 0 < left <= right < width
            assert not (box.y < 1 - (top + bottom) / 2 / height < box.y + box.height)


def test_no_page_is_added_when_everyone_has_a_box():
    assert len(pdfium_texts(frozen(blank(3), BOX).pdf)) == 3


def with_form(*fields):
    pdf = pikepdf.open(BytesIO(blank(2)))
    pdf.Root.AcroForm = Dictionary(Fields=[pdf.make_indirect(one) for one in fields], Q=1)
    return pdf


def test_the_documents_own_content_annotations_and_fields_are_kept():
    pdf = with_form(Dictionary(FT=Name.Tx, T="rent", V="950"))
    note = Dictionary(Type=Name.Annot, Subtype=Name.Text, Rect=[9, 9, 30, 30], Contents="Note")
    shared = pdf.make_indirect(Array([note]))
    for page in pdf.pages:
        page.Annots, page.Contents = shared, pdf.make_stream(b"9 700 90 50 re f")

    after = pikepdf.open(BytesIO(frozen(saved(pdf), BOX).pdf))
    assert [field.T for field in after.Root.AcroForm.Fields] == ["rent", "signer-0"]
    assert (after.Root.AcroForm.Fields[0].V, after.Root.AcroForm.Q) == ("950", 1)
    kinds = [[annotation.Subtype for annotation in page.Annots] for page in after.pages]
    assert kinds == [[Name.Text, Name.Widget], [Name.Text]]
    assert after.pages[0].Contents.read_bytes() == b"9 700 90 50 re f"


@pytest.mark.corpus
@pytest.mark.parametrize("file", ["libreoffice-form.pdf", "annotated_pdf.pdf", "multicolumn.pdf"])
def test_a_real_document_looks_the_same_after_a_page_is_added(corpora, file):
    pdf = (corpora / "documents" / "pdf" / file).read_bytes()
    assert changed_area(pdfium_picture(pdf), pdfium_picture(frozen(pdf, None).pdf)) is None


def test_freezing_twice_gives_the_same_bytes():
    pdf = blank()
    assert frozen(pdf, BOX, None).pdf == frozen(pdf, BOX, None).pdf


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"page": 2}, "is on page 3, but the document ends at page 2"),
        ({"y": 0.1, "width": 0.2}, "too small: it is 122 by 158 points"),
        ({"y": 0.1, "height": 0.05}, "too small: it is 275 by 39 points"),
        ({"x": 0.5, "y": 0.75}, "overlap on page 1"),
        ({}, "overlap on page 1"),
    ],
)
def test_a_bad_box_is_refused_with_its_signer_and_the_cause(changes, cause):
    refusal = refusal_of(blank(2), BOX, BOX.model_copy(update=changes))
    assert refusal.code == "bad_signature_box"
    assert "signer 2 (Ada Lovelace)" in str(refusal)
    assert cause in str(refusal)


def test_boxes_may_touch_each_other_and_the_edge_of_the_page():
    assert len(frozen(blank(), BOX, BOX.model_copy(update={"x": 0.55})).boxes) == 2


@pytest.mark.parametrize(
    "fields", [[], ["a", "a"], ["a.b"], [""], ["rent"], [f"f{number}" for number in range(21)]]
)
def test_fields_that_could_not_be_told_apart_and_wrong_numbers_of_them_are_refused(fields):
    pdf = saved(with_form(Dictionary(FT=Name.Tx, T="rent")))
    with pytest.raises(SaysoError) as refusal:
        freeze(pdf, [Slot(field, "Ada", None) for field in fields], title="", reference="")
    assert refusal.value.code == "bad_signature_field"


def test_a_file_that_cannot_take_fields_is_refused_with_the_cause():
    signature = Dictionary(FT=Name.Sig, T="old", V=Dictionary(ByteRange=[0, 1, 2, 3]))
    for pdf, cause in [
        (b"not a PDF", "damaged"),
        (saved(pikepdf.new()), "no pages"),
        (saved(with_form(), encryption=pikepdf.Encryption(owner="o", user="u")), "encrypted"),
        (saved(with_form(), encryption=pikepdf.Encryption(owner="o", user="")), "encrypted"),
        (saved(with_form(Dictionary(T="group", Kids=[signature]))), "already signed"),
    ]:
        assert cause in str(refusal_of(pdf, None))


@pytest.mark.parametrize("kids", [b"4 0 R", b"<</Kids 5 0 R>>"])
def test_a_form_that_contains_itself_is_refused(kids):
    pdf = b"""%%PDF-1.7
1 0 obj <</Type /Catalog /Pages 2 0 R /AcroForm <</Fields [4 0 R]>> >> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]>> endobj
4 0 obj <</T (loop) /Kids 5 0 R>> endobj
5 0 obj [%s] endobj
trailer <</Root 1 0 R>>"""
    assert "holds a field twice" in str(refusal_of(pdf % kids, BOX))

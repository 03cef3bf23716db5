import pytest
from pikepdf import Dictionary, Name

from tests.voicesig.documents import files
from voicesig.documents.drawing import MAX_PIXELS
from voicesig.documents.errors import DamagedDocumentError, NoSuchPageError
from voicesig.documents.geometry import Box
from voicesig.documents.pictures import PICTURE_TYPE, crop_picture, page_picture

PLAIN = files.saved(files.plain())


def test_a_page_is_drawn_at_the_width_asked_for():
    picture = page_picture(PLAIN, 0, width_px=1224)
    assert files.opened(picture).size == (1224, 1584)
    assert f"image/{picture[8:12].decode().lower()}" == PICTURE_TYPE


@pytest.mark.parametrize("size", [(612, 792), (36, 7200)])
def test_pixels_are_bounded_whatever_is_asked(size):
    pdf = files.plain()
    pdf.pages[0].MediaBox = [0, 0, *size]
    picture = files.opened(page_picture(files.saved(pdf), 0, width_px=10**6))
    assert picture.width * picture.height <= MAX_PIXELS
    assert picture.width / picture.height == pytest.approx(size[0] / size[1], rel=0.03)


@pytest.mark.parametrize("page", [-1, 1])
def test_a_page_that_is_not_there_is_not_found(page):
    with pytest.raises(NoSuchPageError):
        page_picture(PLAIN, page, width_px=100)


def test_what_is_not_a_pdf_cannot_be_drawn():
    with pytest.raises(DamagedDocumentError):
        page_picture(b"nothing", 0, width_px=100)


def test_the_first_page_shows_though_the_second_would_never_finish():
    pdf = files.drawn(files.shown("First", 72, 700), b"/Next Do")
    nested = files.form_stream(pdf, b"0 0 1 1 re f")
    for _ in range(12):
        outer = files.form_stream(pdf, b"/Next Do " * 10)
        outer.Resources, nested = Dictionary(XObject=Dictionary(Next=nested)), outer
    pdf.pages[1].Resources = Dictionary(XObject=Dictionary(Next=nested))
    assert files.ink(page_picture(files.saved(pdf), 0, width_px=600))


def test_a_signature_stamp_is_drawn_in_its_place_and_untinted():
    pdf = files.drawn(b"")
    stamp = files.form_stream(pdf, b"0 0 100 20 re f")
    files.add_field(pdf, "Sig", F=132, AP=Dictionary(N=stamp), V=Dictionary(Type=Name.Sig))
    picture = page_picture(files.saved(pdf), 0, width_px=612)
    assert files.ink(picture) == pytest.approx(
        [100 / 612, 272 / 792, 200 / 612, 292 / 792], abs=0.003
    )
    assert files.opened(picture).getpixel((250, 282)) == (255, 255, 255)


def test_a_crop_marks_the_term_and_shows_what_is_beside_it():
    pdf = files.saved(files.drawn(b"200 400 20 10 re f"))
    box = Box(page=0, x=280 / 612, y=382 / 792, width=50 / 612, height=10 / 792)
    crop = crop_picture(pdf, box)
    picture = files.opened(crop)
    red, _, blue = picture.getpixel((picture.width // 2, picture.height // 2))
    assert red - blue > 50
    assert files.ink(crop)[2] < 0.4


@pytest.mark.parametrize("corner", [0, 0.99])
def test_a_crop_in_a_corner_stays_on_the_page(corner):
    box = Box(page=0, x=corner, y=corner, width=0.01, height=0.01)
    assert files.opened(crop_picture(PLAIN, box)).width == 900

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pikepdf
import pytest
from PIL import ImageChops, ImageFilter

from common.errors import SaysoError
from tests.voicesig.typesetting.looking import (
    NAMES,
    VIEWERS,
    a_stamp,
    changed_area,
    pdfium_picture,
    pdfium_texts,
    poppler_picture,
    poppler_text,
    text_areas,
)
from voicesig.typesetting import MIN_BOX_PT


@pytest.mark.parametrize(
    ("by_voice", "method"),
    [(True, "Signed by voice"), (False, "Signed with a passkey, no recording")],
)
def test_a_stamp_says_how_who_and_when(by_voice, method):
    (text,) = pdfium_texts(a_stamp(by_voice=by_voice, reference="R-7"))
    assert text.splitlines() == [method, "Ada Lovelace", "ada@example.org", "2031-05-04 · R-7"]


def test_a_stamp_is_a_small_sound_pdf_the_size_of_its_box():
    data = a_stamp("王測試", width_pt=180.5, height_pt=50)
    with pikepdf.open(BytesIO(data)) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert [float(edge) for edge in pdf.pages[0].MediaBox] == [0, 0, 180.5, 50]
    assert len(data) < 15_000  # The whole font that has 測 is 16 MB.


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_any_script_can_be_copied_from_the_stamp(name):
    assert name in pdfium_texts(a_stamp(name))[0]
    assert name in poppler_text(a_stamp(name))


@pytest.mark.parametrize("name", NAMES)
def test_two_viewers_draw_the_same_name(name):
    inks = []
    for view in VIEWERS:
        ink = ImageChops.difference(view(a_stamp(name), scale=3), view(a_stamp(""), scale=3))
        inks.append(ink.convert("L").point(lambda level: 255 * (level > 100)))
    for ink, other in (inks, inks[::-1]):
        assert ink.histogram()[255] > 300
        assert ImageChops.subtract(ink, other.filter(ImageFilter.MaxFilter(5))).getbbox() is None


@pytest.mark.parametrize("view", VIEWERS)
def test_arabic_letters_that_differ_only_in_their_dots_look_different(view):
    below, above = (view(a_stamp(letter), scale=3) for letter in "بت")
    assert changed_area(below, above)


def test_two_characters_that_share_a_glyph_are_each_copied_as_themselves():
    name = "\u4eba\u2f08"  # An ideograph, and the radical that looks the same.
    assert name in poppler_text(a_stamp(name))


@pytest.mark.parametrize("size", [MIN_BOX_PT, (500, 44), (130, 400)])
@pytest.mark.parametrize("name", ["Wolfeschlegel " * 14, "W" * 1000, "測" * 200, "\u202e" * 200])
def test_long_texts_stay_whole_inside_the_stamp(name, size):
    email = "m" * 240 + "@example.org"
    data = a_stamp(name, email=email, reference="f" * 64, width_pt=size[0], height_pt=size[1])
    for left, bottom, right, top in text_areas(data)[0]:
        assert 0 <= left <= right <= size[0]
        assert 0 <= bottom <= top <= size[1]
    text = "".join(pdfium_texts(data)[0].split())
    assert name.replace(" ", "").replace("\u202e", "[U+202E]") + email in text


def test_pdf_syntax_in_a_name_stays_text():
    name = r") Tj ET >< []TJ \ (x"
    assert name in pdfium_texts(a_stamp(name))[0]


@pytest.mark.parametrize("view", [pdfium_picture, poppler_picture])
def test_the_mark_has_the_colour_of_the_site(view):
    assert (0x0B, 0x6B, 0x63) in {colour for _, colour in view(a_stamp(), scale=4).getcolors(9999)}


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"width_pt": MIN_BOX_PT[0] - 1}, "bad_signature_box"),
        ({"height_pt": MIN_BOX_PT[1] - 1}, "bad_signature_box"),
        ({"width_pt": math.nan}, "bad_signature_box"),
        ({"height_pt": math.inf}, "bad_signature_box"),
        ({"name": "a" * 1001}, "text_too_long"),
    ],
)
def test_a_stamp_that_could_not_be_read_is_refused(changes, code):
    with pytest.raises(SaysoError) as refusal:
        a_stamp(**changes)
    assert refusal.value.code == code


def test_stamps_made_in_many_threads_equal_those_made_alone():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(a_stamp, NAMES * 8))
    finally:
        sys.setswitchinterval(interval)
    assert together == [a_stamp(name) for name in NAMES] * 8

"""From a box on the preview to a valid signature that shows its stamp there."""

import pytest
from PIL import ImageChops, ImageFilter

from tests.support import pki
from tests.voicesig.typesetting.looking import VIEWERS, a_stamp, blank
from voicesig import pades
from voicesig.documents.geometry import Box
from voicesig.typesetting import Section, Slot, audit_certificate, freeze

NAME = "測 ليلى Haddad 😀"
BOX = Box(page=0, x=0.1, y=0.6, width=0.5, height=0.15)


def sign_everywhere(pdf, boxes):
    """The original, the signed PDF, and the stamp of each field."""
    slots = [Slot(f"signer-{number}", NAME, box) for number, box in enumerate(boxes)]
    original = freeze(pdf, slots, title=NAME, reference="R-7")
    office, signed, stamps = pki.Office(), original.pdf, {}
    binding = pki.binding_to(original.pdf)
    for field, box in original.boxes.items():
        page = original.pages[box.page]
        size = {"width_pt": box.width * page.width, "height_pt": box.height * page.height}
        stamps[field] = a_stamp(NAME, **size)
        holder = office.certified(subject_id=field)
        signed = pki.sign(signed, field, holder, office.trust, binding, stamps[field])
    signed = pades.archive(signed, office.trust)
    assert office.validate(signed).status == pades.Status.VALID
    return original, signed, stamps


def ink(picture):
    return picture.convert("L").point(lambda level: 255 * (level < 150))


def assert_stamps_are_upright_in_their_boxes(original, signed, stamps):
    for view in VIEWERS:
        for field, box in original.boxes.items():
            before, after = (view(pdf, box.page, scale=2) for pdf in (original.pdf, signed))
            width, height = after.size
            right, bottom = box.x + box.width, box.y + box.height
            area = (box.x * width, box.y * height, right * width, bottom * height)
            shown, beneath = ink(after.crop(area)), ink(before.crop(area))
            expected = ink(view(stamps[field], scale=2).resize(shown.size))
            assert expected.histogram()[255] > 500
            for part, whole in [(expected, shown), (shown, ImageChops.lighter(expected, beneath))]:
                stray = ImageChops.subtract(part, whole.filter(ImageFilter.MaxFilter(7)))
                assert stray.histogram()[255] < 0.01 * expected.histogram()[255]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_stamps_are_upright_on_a_turned_and_cropped_page_and_on_the_added_one(rotation):
    pdf = blank(Rotate=rotation, CropBox=[50, 120, 500, 700])
    assert_stamps_are_upright_in_their_boxes(*sign_everywhere(pdf, [BOX, None]))


def test_a_stamp_fills_its_box_on_a_page_with_a_user_unit():
    pdf = blank(Rotate=90, UserUnit=1.5)
    assert_stamps_are_upright_in_their_boxes(*sign_everywhere(pdf, [BOX]))


@pytest.mark.corpus
@pytest.mark.parametrize("file", ["habibi-rotated.pdf", "cardinal.pdf"])
def test_stamps_are_upright_on_every_page_of_a_real_rotated_document(corpora, file):
    pdf = (corpora / "documents" / "pdf" / file).read_bytes()
    boxes = [BOX.model_copy(update={"page": page}) for page in range(4)]
    assert_stamps_are_upright_in_their_boxes(*sign_everywhere(pdf, boxes))


def test_an_audit_certificate_can_be_sealed():
    office = pki.Office()
    pdf = audit_certificate(title=NAME, reference="R-7", sections=[Section(NAME, [("a", "b")])])
    sealed = pades.seal_certificate(pdf, document_sha256="0" * 64, trust=office.trust)
    assert office.validate(sealed).status == pades.Status.VALID

import zipfile
from io import BytesIO

import pikepdf
import pytest
from PIL import Image

from common.errors import SaysoError
from tests.voicesig.documents import files
from tests.voicesig.documents.files import docx, run, word_field, word_picture
from voicesig.documents.docx.package import clean
from voicesig.documents.intake import converts_docx, take_in

needs_office = pytest.mark.skipif(not converts_docx(), reason="LibreOffice is not installed")


def png(width):
    Image.new("RGB", (width, 40), "red").save(output := BytesIO(), "PNG")
    return output.getvalue()


def cleaned_text(data):
    with zipfile.ZipFile(BytesIO(clean(data)[0])) as archive:
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


@needs_office
def test_a_docx_is_converted_with_its_own_content_and_no_other(tmp_path):
    (tmp_path / "private.png").write_bytes(png(77))
    (tmp_path / "private.txt").write_text("PRIVATE")
    data = docx(
        run("Consulting Agreement"),
        run("The fee is €4,500.00."),
        word_picture('r:embed="r0"'),
        word_picture('r:link="r1"'),
        word_field(f'INCLUDETEXT "{tmp_path / "private.txt"}"', "As last saved."),
        run("Made on ") + word_field(r'DATE \@ "d MMMM yyyy"', "4 May 2020"),
        run("Page ") + word_field("PAGE", "9"),
        relationships=[
            ("image", "media/logo.png", "Internal"),
            ("image", (tmp_path / "private.png").as_uri(), "External"),
        ],
        parts={"word/media/logo.png": png(55)},
    )
    taken = take_in(data, filename="misnamed.pdf", scratch=tmp_path / "scratch")
    with pikepdf.open(BytesIO(taken.pdf)) as pdf:
        widths = {image.Width for image in pdf.pages[0].get_images().values()}
    assert 55 in widths
    assert 77 not in widths
    assert files.text_of(taken.pdf).endswith("As last saved. Made on 4 May 2020 Page 1")
    assert [each.term.text for each in taken.proposals][:2] == ["Consulting Agreement", "€4,500.00"]
    assert "was not fetched" in " ".join(taken.notices)
    assert list((tmp_path / "scratch").iterdir()) == []


def test_without_libreoffice_the_sender_is_told_what_to_do(monkeypatch):
    take_in(files.saved(files.plain()), filename="warms-a-worker.pdf")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SaysoError, match=r"LibreOffice is not installed.*as a PDF"):
        take_in(docx(run("Hello")), filename="deal.docx")


@pytest.mark.parametrize(
    "data",
    [
        docx(relationships=[("image", "file:///OUTSIDE.png", "External")]),
        docx(relationships=[("image", "file:///OUTSIDE.png", "Internal")]),
        docx(relationships=[("image", "../../OUTSIDE.png", "Internal")]),
        docx(relationships=[("hyperlink", "https://OUTSIDE.invalid/", "External")]),
        docx(relationships=[("attachedTemplate", "https://OUTSIDE.invalid/", "External")]),
        docx(word_field('INCLUDEPICTURE "OUTSIDE.png"', "")),
        docx(word_field("PAGE NESTED", "").replace("NESTED", word_field("DDE OUTSIDE", ""))),
        docx('<w:fldSimple w:instr="INCLUDETEXT OUTSIDE.txt"/>'),
        docx("<w:r><w:instrText>LINK OUTSIDE</w:instrText></w:r>"),
        docx(
            '<w:pict><v:imagedata xmlns:v="urn:schemas-microsoft-com:vml" src="OUTSIDE"/></w:pict>'
        ),
        docx(parts={"word/media/a.png": '<svg><image href="OUTSIDE"/></svg>'}),
        docx(parts={"word/media/a.xml": "<svg><style>@import 'OUTSIDE'</style></svg>"}),
        docx(parts={"word/vbaProject.bin": "OUTSIDE", "word/embeddings/a.bin": "OUTSIDE"}),
    ],
    ids=lambda _: "",
)
def test_nothing_that_points_outside_reaches_libreoffice(data):
    assert b"OUTSIDE" not in cleaned_text(data)


def test_tracked_changes_are_pointed_out():
    _, notices = clean(docx(f'<w:ins w:id="1" w:author="Ada">{run("not")}</w:ins>'))
    assert "tracked changes" in notices[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (docx(run("Hello"))[:-40], "cut short"),
        (docx("<w:r>"), "damaged"),
        (docx("&a;", prologue='<!DOCTYPE d [<!ENTITY a SYSTEM "other.txt">]>'), "damaged"),
        (docx(parts={"word/styles.xml": " " * 33 * 2**20}), "unpacks to far more"),
        (docx(parts={"_xmlsignatures/sig1.xml": "<Signature/>"}), "digital signature"),
        (docx(relationships=[("aFChunk", "page.html", "Internal")]), "another format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_docx_that_cannot_be_converted_faithfully_is_refused(data, cause):
    with pytest.raises(SaysoError, match=cause):
        take_in(data, filename="deal.docx")

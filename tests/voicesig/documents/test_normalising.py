from io import BytesIO

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

from tests.voicesig.documents import files
from voicesig.documents.intake import take_in
from voicesig.documents.pdf.normalising import normalise
from voicesig.documents.pictures import page_picture
from voicesig.pades import trial_sign

FIELD = pytest.approx([100 / 612, 272 / 792, 300 / 612, 292 / 792], abs=0.005)
SQUARE = b"0 0 200 20 re f"


class Normalised:
    def __init__(self, pdf):
        self.data, _, notices = normalise(files.saved(pdf))
        self.pdf = pikepdf.open(BytesIO(self.data))
        self.notices = " ".join(notices)
        self.text = files.text_of(self.data)
        self.source = files.saved(self.pdf, qdf=True)

    @property
    def ink(self):
        return files.ink(page_picture(self.data, 0, width_px=612))


def link(pdf, **action):
    return files.annotate(pdf, "Link", A=Dictionary(**action))


def test_an_ordinary_pdf_looks_the_same_and_needs_no_notice():
    data = files.saved(files.plain())
    taken = take_in(data, filename="deal.pdf")
    assert taken.notices == ()
    assert page_picture(taken.pdf, 0, width_px=600) == page_picture(data, 0, width_px=600)


@pytest.mark.parametrize("shared", [False, True])
def test_annotations_written_inside_their_page_no_longer_spoil_signatures(shared):
    pdf = files.drawn(b"", b"")
    link(pdf, S=Name.URI, URI="https://example.org/terms")
    listed = pdf.make_indirect(pdf.pages[0].Annots) if shared else pdf.pages[0].Annots
    pdf.pages[0].Annots = pdf.pages[1].Annots = listed
    result = Normalised(pdf)
    trial_sign(result.data)
    assert result.pdf.pages[1].Annots[0].A.URI == "https://example.org/terms"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pdf: pdf.Root.update({"/Metadata": pdf.make_stream(b"<x:xmpmeta><broken")}),
        lambda pdf: pdf.Root.update({"/Metadata": 7, "/Version": "new", "/Extensions": [1]}),
        lambda pdf: pdf.trailer.update({"/Info": Dictionary(ModDate="yesterday", Title=4)}),
        lambda pdf: pdf.trailer.update({"/Info": Dictionary(Producer=b"\xfe\xff\xd8", Author=[])}),
        lambda pdf: pdf.Root.update({"/AcroForm": Dictionary(Fields=3), "/DSS": Dictionary()}),
        lambda pdf: pdf.pages[0].obj.update({"/Annots": [None, 5, Dictionary()], "/Rotate": -45}),
        lambda pdf: pdf.pages[0].obj.update({"/MediaBox": [612, 792, 0, 0], "/Group": Array()}),
    ],
)
def test_sloppy_but_readable_pdfs_sign(spoil):
    spoil(pdf := files.plain())
    assert take_in(files.saved(pdf, fix_metadata_version=False), filename="deal.pdf").pages


def test_scripts_and_actions_are_removed_wherever_they_are():
    pdf = files.plain()
    script = Dictionary(S=Name.JavaScript, JS="UNWANTED()")
    pdf.Root.OpenAction = Dictionary(S=Name.URI, URI="https://example.org/UNWANTED")
    pdf.Root.AA = Dictionary(WP=script)
    pdf.Root.Names = Dictionary(JavaScript=Dictionary(Names=["a", script]))
    pdf.Root.Outlines = Dictionary(First=pdf.make_indirect(Dictionary(Title="One", A=script)))
    pdf.pages[0].AA = Dictionary(O=script)
    pdf.pages[0].Contents.F = "UNWANTED.txt"
    link(pdf, S=Name.Launch, F="UNWANTED.exe")
    link(pdf, S=Name.URI, URI="javascript:UNWANTED()")
    link(pdf, S=Name.URI, URI="https://example.org/kept", Next=script)
    files.add_field(pdf, AA=Dictionary(K=script))
    result = Normalised(pdf)
    assert b"UNWANTED" not in result.source
    assert b"example.org/kept" in result.source
    assert "active content" in result.notices


def test_attachments_and_comments_are_removed_with_a_notice():
    pdf = files.plain()
    pdf.attachments["side-letter.txt"] = b"UNSEEN"
    pdf.pages[0].AF = [pdf.attachments["side-letter.txt"].obj]
    files.annotate(pdf, "Text", Contents="UNSEEN")
    result = Normalised(pdf)
    assert b"UNSEEN" not in result.source
    assert "Attached files" in result.notices
    assert "comments" in result.notices


@pytest.mark.parametrize("value", ["Ada Lovelace", "Łukasz Żółć", "測試", "long " * 30 + "end"])
def test_a_value_with_no_appearance_is_drawn_inside_its_field_for_good(value):
    pdf = files.drawn(b"")
    files.add_field(pdf, V=value)
    result = Normalised(pdf)
    left, top, right, bottom = result.ink
    assert result.text == value
    assert 100 <= left * 612 < right * 612 <= 300
    assert 272 <= top * 792 < bottom * 792 <= 292
    assert "/AcroForm" not in result.pdf.Root
    assert "/Annots" not in result.pdf.pages[0]
    assert "Form fields" in result.notices


@pytest.mark.parametrize(
    ("drawn", "outdated", "expected"),
    [("$1,250.50", False, "$1,250.50"), ("900", True, "1250.5"), ("", False, "1250.5")],
)
def test_an_appearance_stands_unless_it_is_outdated_or_blank(drawn, outdated, expected):
    pdf = files.drawn(b"")
    appearance = files.form_stream(pdf, files.shown(drawn, 2, 5))
    files.add_field(pdf, V="1250.5", AP=Dictionary(N=appearance))
    pdf.Root.AcroForm.NeedAppearances = outdated
    assert Normalised(pdf).text == expected


def test_a_choice_shows_its_label_and_a_hidden_field_leaves_no_trace():
    pdf = files.drawn(b"")
    files.add_field(pdf, "Ch", V="de", Ff=1 << 17, Opt=[["fr", "France"], ["de", "Germany"]])
    files.add_field(pdf, V="UNSEEN", F=2)
    result = Normalised(pdf)
    assert result.text == "Germany"
    assert b"UNSEEN" not in result.source


@pytest.mark.parametrize("has_appearance", [True, False])
@pytest.mark.parametrize("value", ["/On", "/Off"])
def test_a_check_box_is_ticked_as_its_value_says(value, has_appearance):
    pdf = files.drawn(b"")
    box = files.add_field(pdf, "Btn", V=Name(value), AS=Name.Off)
    if has_appearance:
        box.AP = Dictionary(N=Dictionary(On=files.form_stream(pdf, SQUARE)))
    assert bool(Normalised(pdf).ink) == (value == "/On")


@pytest.mark.parametrize("content", [b"", b"2 0 0 2 0 0 cm", b"2 0 0 2 0 0 cm q q", b"Q"])
def test_a_stamp_stays_in_its_place_whatever_state_the_page_leaves(content):
    pdf = files.drawn(content)
    files.annotate(pdf, "Stamp", AP=Dictionary(N=files.form_stream(pdf, SQUARE)))
    assert Normalised(pdf).ink == FIELD


@pytest.mark.parametrize(
    ("kind", "entries"),
    [
        ("FreeText", {"Contents": "Subject to survey"}),
        ("Line", {"L": [100, 505, 300, 515], "C": [0, 0, 0]}),
        ("StrikeOut", {"QuadPoints": [100, 520, 300, 520, 100, 500, 300, 500], "C": [0, 0, 0]}),
    ],
)
def test_marks_that_the_file_leaves_to_the_viewer_are_drawn(kind, entries):
    pdf = files.drawn(b"")
    files.annotate(pdf, kind, **entries)
    assert Normalised(pdf).ink


def test_empty_signature_fields_and_reader_rights_do_not_stop_signing():
    pdf = files.plain()
    files.add_field(pdf, "Sig")
    pdf.Root.AcroForm.XFA = pdf.make_stream(b"<xdp/>")
    pdf.Root.Perms = Dictionary(UR3=Dictionary(ByteRange=[0, 1, 2, 3], Contents=b"Adobe"))
    notices = " ".join(take_in(files.saved(pdf), filename="form.pdf").notices)
    assert all(change in notices for change in ("Empty signature fields", "XFA", "Adobe Reader"))


def test_a_layer_that_only_prints_is_locked_out_of_sight():
    pdf = files.drawn(b"/OC /Extra BDC " + files.shown("Fee: $9,000", 72, 700) + b"EMC")
    usage = Dictionary(View=Dictionary(ViewState=Name.OFF), Print=Dictionary(PrintState=Name.ON))
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Extra", Usage=usage))
    pdf.pages[0].Resources.Properties = Dictionary(Extra=layer)
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(Order=[layer]))
    result = Normalised(pdf)
    assert result.ink is None
    assert b"PrintState" not in result.source
    assert "Hidden ones stay hidden" in result.notices


def test_pages_are_measured_as_shown_and_nothing_lies_outside_them():
    pdf = files.drawn(b"", b"")
    pdf.pages[1].CropBox, pdf.pages[1].Rotate = [100, 100, 400, 900], -90
    taken = take_in(files.saved(pdf), filename="deal.pdf")
    assert [(page.width, page.height) for page in taken.pages] == [(612, 792), (692, 300)]
    with pikepdf.open(BytesIO(taken.pdf)) as result:
        assert list(result.pages[1].MediaBox) == [100, 100, 400, 792]

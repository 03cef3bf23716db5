from pathlib import Path

import pytest

from tests.voicesig.documents import files
from voicecore.statements import BadTermError, Kind, check_term
from voicesig.documents.intake import take_in
from voicesig.documents.pictures import page_picture
from voicesig.documents.terms.choosing import MAX_PROPOSALS, propose

# Each has the terms that matter, as "kind | text | a part of its label", and then its text.
CONTRACTS = sorted((Path(__file__).parent / "contracts").glob("*.txt"))


def proposed(pdf, filename="scan.pdf"):
    return propose(files.saved(pdf), filename)


def texts(pdf):
    return [each.term.text for each in proposed(pdf)]


def edges(box):
    return [box.x, box.y, box.x + box.width, box.y + box.height]


@pytest.mark.parametrize("columns", [90, 61])
@pytest.mark.parametrize("path", CONTRACTS, ids=lambda path: path.stem)
def test_the_key_terms_are_proposed_and_nothing_else(path, columns):
    head, _, body = path.read_text().partition("---\n")
    rows = [[cell.strip() for cell in line.split("|")] for line in head.splitlines()]
    terms = [each.term for each in proposed(files.typeset(body, columns=columns))]
    labels = {(term.kind, term.text): term.label for term in terms}
    assert sorted((term.kind, term.text) for term in terms) == sorted((k, t) for k, t, _ in rows)
    assert [
        (text, labels[kind, text]) for kind, text, label in rows if label not in labels[kind, text]
    ] == []
    assert terms[0].kind is Kind.TITLE


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("upright", [False, True])
def test_a_box_is_where_the_term_is_seen_on_a_rotated_and_cropped_page(rotation, upright):
    turn = {0: "1 0 0 1", 90: "0 1 -1 0", 180: "-1 0 0 -1", 270: "0 -1 1 0"}[rotation * upright]
    pdf = files.drawn(f"{turn} 250 450 cm ".encode() + files.shown("$1,250.50", 0, 0))
    pdf.pages[0].CropBox, pdf.pages[0].Rotate = [50, 100, 500, 700], rotation
    taken = take_in(files.saved(pdf), filename="scan.pdf")
    seen = files.ink(page_picture(taken.pdf, 0, width_px=900))
    assert edges(taken.proposals[1].box) == pytest.approx(seen, abs=0.01)


def test_a_box_covers_a_term_that_runs_over_a_line_break():
    pdf = files.drawn(b"", files.shown("2 January", 400, 700) + files.shown("2027", 72, 686))
    _, date = proposed(pdf)
    assert (date.term.text, date.box.page) == ("2 January 2027", 1)
    seen = files.ink(page_picture(files.saved(pdf), 1, width_px=900))
    assert edges(date.box) == pytest.approx(seen, abs=0.01)


def test_characters_beyond_the_basic_plane_do_not_shift_a_box():
    pdf = files.drawn(
        b"3 Tr " + files.shown("~" * 30, 72, 700) + b"0 Tr " + files.shown("$75", 72, 600)
    )
    pdf.pages[0].Resources.Font.Helv.ToUnicode = pdf.make_stream(
        b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <7E> <D83DDE00> endbfchar"
    )
    seen = files.ink(page_picture(files.saved(pdf), 0, width_px=900))
    assert edges(proposed(pdf)[1].box) == pytest.approx(seen, abs=0.01)


def test_text_that_nobody_can_see_is_not_proposed():
    pdf = files.drawn(
        files.shown("The fee is $100.", 72, 700)
        + files.shown("The price is $200.", 700, 650)
        + files.shown("The rent is $300.", 72, 600)
        + b"1 g 60 590 200 30 re f "
        + files.shown("The salary is $400.", 72, 550)
    )
    assert texts(pdf) == ["scan", "$100"]


def test_a_forms_values_are_read_beside_their_captions():
    captions = ["Tenant:", "Monthly rent:", "Sign below."]
    pdf = files.drawn(
        b"".join(files.shown(text, 20, 506 - 40 * n) for n, text in enumerate(captions))
    )
    files.add_field(pdf, V="Ada Lovelace")
    files.add_field(pdf, rect=(100, 460, 300, 480), V="$950")
    terms = [each.term for each in take_in(files.saved(pdf), filename="a.pdf").proposals[1:]]
    assert [(t.text, t.label) for t in terms] == [
        ("Ada Lovelace", "tenant"),
        ("$950", "monthly rent"),
    ]


@pytest.mark.parametrize(
    ("filename", "title"),
    [
        ("C:\\scans\\Boat_sale-2027.PDF", "Boat sale 2027"),
        ("", "Document"),
        ("\x00.pdf", "Document"),
    ],
)
def test_without_text_the_title_is_the_files_name(filename, title):
    (only,) = proposed(files.drawn(b""), filename)
    assert (only.term.kind, only.term.text, only.box) == (Kind.TITLE, title, None)


def test_an_ambiguous_date_is_proposed_as_written_for_the_sender_to_settle():
    date = proposed(files.typeset("Work starts on 02/01/27."))[1].term
    assert date.text == "02/01/27"
    with pytest.raises(BadTermError):
        check_term(date)


def test_one_thing_written_in_two_ways_is_proposed_once():
    text = (
        "The fee is $1,200.00, due on 2 March 2027. Pay USD 1200 by March 2nd, 2027 (2027-03-02)."
    )
    assert texts(files.typeset(text))[1:] == ["$1,200.00", "2 March 2027"]


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize(
    ("x", "amounts"), [(209.2, ["3 450,00 €"]), (218, []), (260, ["450,00 €"])]
)
def test_a_quantity_in_the_next_column_is_no_part_of_a_price(x, amounts, rotation):
    cells = [("Licences", 72), ("3", 200), ("450,00 €", x)]
    pdf = files.drawn(b"".join(files.shown(text, left, 700) for text, left in cells))
    pdf.pages[0].Rotate = rotation
    assert texts(pdf)[1:] == amounts


def test_a_row_of_figures_takes_no_label_from_another_columns_heading():
    pdf = files.typeset("Quantity\tUnit price\nLicences, 3\t$450")
    assert [(each.term.text, each.term.label) for each in proposed(pdf)[1:]] == [("$450", "")]


def test_the_fee_deep_in_a_long_price_list_comes_first():
    rows = [f"Item {n} is ${n}.50 from {n % 28 + 1} May 2027" for n in range(1, 900)]
    rows[500] = "The total fee is $99,000."
    found = texts(files.typeset("\n".join(rows)))
    assert found[1] == "$99,000"
    assert len(found) <= MAX_PROPOSALS

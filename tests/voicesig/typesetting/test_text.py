import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from voicesig.typesetting.characters import made_visible
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.lines import Paragraph
from voicesig.typesetting.shaping import shape

ANY_TEXT = st.text(
    st.characters(exclude_categories=[]) | st.sampled_from("ab 12()مدשक्\u200d\u0301😀測"),
    max_size=80,
)


def from_left_to_right(text, width=10_000):
    lines = Paragraph(text).wrap(size=10, width=width)
    return ["".join(cluster.text for cluster in line.clusters) for line in lines]


def test_an_arabic_letter_takes_a_different_form_in_each_position():
    forms = [cluster.glyphs[0].id for cluster in shape("ععع ع", Style.PLAIN) if cluster.text != " "]
    assert len(set(forms)) == 4


def test_devanagari_consonants_join_into_one_conjunct():
    (cluster,) = shape("क्ष", Style.PLAIN)
    assert len(cluster.glyphs) == 1


@pytest.mark.parametrize(
    "emoji",
    ["👩🏽\u200d💻", "🇩🇪", "1\ufe0f\u20e3", "❤\ufe0f", "🏳\ufe0f\u200d🌈"],
)
def test_an_emoji_of_several_characters_is_one_picture(emoji):
    (cluster,) = shape(made_visible(emoji), Style.PLAIN)
    assert "Emoji" in cluster.font.name
    assert len([glyph for glyph in cluster.glyphs if glyph.advance]) == 1


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Dr. ليلى Haddad", ["Dr. ", "ليلى"[::-1], " Haddad"]),
        ("محمد Acme Ltd علي", ["علي"[::-1], " Acme Ltd ", "محمد"[::-1]]),
        ("שרה 125 כהן", ["כהן"[::-1], " 125 ", "שרה"[::-1]]),
        ("Dr. ليلى (علي)", ["Dr. ", "ليلى (علي)"[::-1]]),  # Both brackets stay with their word.
    ],
)
def test_mixed_directions_are_laid_out_as_unicode_prescribes(text, pieces):
    assert from_left_to_right(text) == ["".join(pieces)]


def test_a_bracket_is_mirrored_from_right_to_left():
    opening = next(cluster for cluster in shape("ش (ش)", Style.PLAIN) if cluster.text == "(")
    assert opening.glyphs[0].id == shape(")", Style.PLAIN)[0].glyphs[0].id


def test_a_right_to_left_paragraph_starts_on_its_first_line():
    assert from_left_to_right("שרה כהן", width=25) == ["שרה"[::-1], "כהן"[::-1]]


@pytest.mark.parametrize(
    "hidden", "\x00\n\r\x1b\xad\u200b\u200d\u200f\u202e\u2028\u2067\u2800\u3164\ufe0f\ud800\ue000ཀ"
)
def test_a_character_that_is_hidden_or_in_no_font_is_shown_as_its_code_point(hidden):
    assert from_left_to_right(f"Eve{hidden}lyn") == [f"Eve[U+{ord(hidden):04X}]lyn"]


def test_the_non_joiner_of_a_persian_name_is_spelling_and_stays():
    name = "علی" + "\u200c" + "رضا"
    assert made_visible(name) == name


def test_accents_cannot_be_piled_over_other_text():
    assert made_visible("e" + "\u0301" * 6) == "e" + "\u0301" * 4 + "[U+0301]" * 2


def test_spaces_cannot_push_the_rest_of_a_name_away():
    assert from_left_to_right("Ada" + " \u2003\t" * 200 + "Not") == ["Ada Not"]


def test_chinese_wraps_between_characters_but_not_before_a_full_stop():
    assert from_left_to_right("測試測。試", width=31) == ["測試", "測。試"]


@seed(23)
@settings(max_examples=300, deadline=None)
@given(ANY_TEXT, st.sampled_from(Style))
def test_every_character_is_drawn_as_itself_or_as_its_code_point(text, style):
    clusters = shape(made_visible(text), style)
    assert all(glyph.id for cluster in clusters for glyph in cluster.glyphs)  # 0 is the empty box.
    drawn = "".join(cluster.text for cluster in clusters)
    for character in "".join(text.split()):
        assert character in drawn or f"[U+{ord(character):04X}]" in drawn


@seed(23)
@settings(max_examples=200, deadline=None)
@given(ANY_TEXT, st.floats(5, 300), st.floats(3, 60))
def test_fitted_text_is_whole_and_stays_in_its_space(text, width, height):
    lines = Paragraph(text).fit(size=14, width=width, height=height)
    assert sum(line.height for line in lines) <= height + 0.001
    assert max(line.indent + line.width for line in lines) <= width + 0.001
    drawn = "".join(cluster.text for line in lines for cluster in line.clusters)
    whole = "".join(from_left_to_right(text))
    assert sorted(drawn.replace(" ", "")) == sorted(whole.replace(" ", ""))

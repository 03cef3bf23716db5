import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecore.numerals import readings
from voicecore.words.lexicon import pronounce, read_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DON\u2019T stop\u2014it's well-known!", "don't stop it's well known"),
        ("\u2018Caf\u00e9,\u2019 she said", "cafe she said"),
        ("Pay $1,200.50 by the 3rd, or 7.", "pay 1,200.50 by the 3rd or 7"),
        ("public <a> = (yes | no)*; [NOISE] read(2)", "public a yes no noise read 2"),
    ],
)
def test_text_is_split_into_words_that_can_be_pronounced(text, expected):
    words = read_words(text)
    assert [word.text for word in words] == expected.split()
    assert all(word.pronunciations for word in words)


def test_a_word_has_each_of_its_pronunciations_and_an_unknown_word_none():
    assert set(pronounce("read")) == {("R", "EH", "D"), ("R", "IY", "D")}
    assert pronounce("umbrella's") == tuple((*phones, "Z") for phones in pronounce("umbrella"))
    assert pronounce("zorblaxian") == ()
    assert pronounce("1" * 13) == ()


@pytest.mark.parametrize(
    ("numeral", "reading"),
    [
        ("0", "zero"),
        ("42", "forty two"),
        ("105", "one hundred and five"),
        ("1984", "nineteen eighty four"),
        ("1905", "nineteen oh five"),
        ("2027", "two thousand twenty seven"),
        ("1,200,000", "one million two hundred thousand"),
        ("3.14", "three point one four"),
        ("22nd", "twenty second"),
        ("40th", "fortieth"),
        ("007", "zero zero seven"),
    ],
)
def test_numerals_are_read_as_people_say_them(numeral, reading):
    assert reading in readings(numeral)


@given(st.integers(0, 10**12 - 1))
def test_every_number_below_a_trillion_can_be_pronounced(number):
    assert pronounce(str(number))
    assert pronounce(f"{number:,}")

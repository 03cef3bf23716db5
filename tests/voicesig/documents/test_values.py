"""A value is proposed whole, or goes back to the sender, or is passed over. Never in part."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecore.numerals import cardinal
from voicecore.statements import BadTermError, Kind, Term, check_term, compose
from voicesig.documents.terms.values import find_values


def terms(written):
    return [find.term for find in find_values(f"It is {written} in all.", 0)]


def read_as(term):
    statement = compose("Ada", [Term(kind=Kind.TITLE, text="Lease"), term])
    return statement.phrases[-1].display.partition(" is ")[2].removesuffix(".")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("€1.250,50", ["1,250.50 euros"]),
        ("1 250 000,00 EUR", ["1,250,000 euros"]),
        ("12.500,- €", ["12,500 euros"]),
        ("2,5 Mio. EUR", ["2.5 million euros"]),
        ("$2.5 MILLION", ["2.5 million dollars"]),
        ("$5MM or $1.5B", ["5 million dollars", "1.5 billion dollars"]),
        ("£3 m", ["3 million pounds"]),
        ("MX$5,000", ["5,000 Mexican pesos"]),
        ("$5,000 (CAD)", ["5,000 Canadian dollars"]),
        ("$5,000\nCanadian dollars", ["5,000 Canadian dollars"]),
        ("Five Thousand and 00/100 Dollars ($5,000.00)", ["5,000 dollars"]),
        ("$900 (nine hundred dollars) PER MONTH", ["900 dollars per month"]),
        ("$25/user/month", ["25 dollars per user per month"]),
        ("€900 p.a.", ["900 euros per year"]),
        ("$900 per the order", ["900 dollars"]),
        ("25 USD 400.00", ["400 US dollars"]),
        ("400,00 € 3", ["400 euros"]),
        ("1 March 2027 EUR\n500", ["500 euros", "1 March 2027"]),
        ("500 EUR 30 days later", ["500 euros", "30 days"]),
        ("15. 3. 2027", ["15 March 2027"]),
        ("15.03.2027-28.02.2028", ["15 March 2027", "28 February 2028"]),
        ("2\nnd March 2027", ["2 March 2027"]),
        ("2 years and 6 months", ["2 years and 6 months"]),
        ("12 months and 30 days' notice", ["12 months", "30 days"]),
    ],
)
def test_a_signer_would_read_what_the_document_says(written, read):
    assert [read_as(term) for term in terms(written)] == read


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("1.250 EUR", "ambiguous"),
        ("12 500 kr", "more than one currency"),
        ("five thousand dollars ($50,000)", "disagree"),
        ("EUR 50.000,00 (in words: five thousand euros)", "disagree"),
        ("thirty (60) days", "disagree"),
        ("01.03.2027", "ambiguous"),
        ("15-Mar-27", "four digits"),
        ("31 February 2027", "not in the calendar"),
    ],
)
def test_what_the_document_leaves_unclear_goes_back_to_the_sender(written, cause):
    (term,) = terms(written)
    with pytest.raises(BadTermError, match=cause):
        check_term(term)


@pytest.mark.parametrize(
    "written",
    [
        "₹2.5 crore",
        "1\n250 000 EUR",
        "EUR 1 250\n000",
        "$1,\n250",
        "$1,25O.00",
        "$400 250",
        "$5 to $10 million",
        "5,000-10,000 EUR",
        "-$500",
        "1,500 dollars and 50 cents",
        "500 pounds of flour",
        "2 1/2 years",
        "6 to 12 months",
    ],
)
def test_a_part_of_a_value_is_not_proposed(written):
    assert terms(written) == []


@given(st.integers(1, 10**9))
def test_an_amount_in_both_words_and_digits_is_proposed_in_digits(number):
    assert [term.text for term in terms(f"{cardinal(number)} dollars (${number:,})")] == [
        f"${number:,}"
    ]


@given(st.dates(), st.sampled_from(["%d %B %Y", "%B %d, %Y", "%Y-%m-%d", "%d-%b-%Y", "%d.%m.%Y"]))
def test_a_date_is_found_whole_in_any_common_form(day, form):
    written = day.replace(year=2028).strftime(form)
    assert [find.term.text for find in find_values(f"It ends on {written}.", 0)] == [written]


@given(
    st.integers(1, 10**9), st.sampled_from(["${:,}", "{:,}.50 USD", "CHF {}", "£{:,}.99", "{} €"])
)
def test_an_amount_is_found_whole(number, form):
    written = form.format(number)
    assert [find.term.text for find in find_values(f"Pay {written}, 2 times.", 0)] == [written]

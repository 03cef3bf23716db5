"""How terms may be typed and said, and what a statement is made of. No audio."""

import hashlib
from contextlib import suppress
from datetime import date
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicecore.statements import (
    BadStatementError,
    BadTermError,
    FreshStatements,
    Kind,
    Statement,
    StatementTooLongError,
    Term,
    check_term,
    compose,
    has_fresh_words,
    plain_statement,
)
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.words.statement.script import script_of
from voicecore.words.statement.sounds import phones_apart, sounds_of

TITLE = Term(kind=Kind.TITLE, text="Lease")
DAYS = st.dates(date(1900, 1, 1), date(2199, 12, 31))
CENTS = st.integers(1, 10**11)
SIGNING = {"nonce": "nonce", "original_sha256": "ab" * 32}


def shown(kind, text):
    phrase = compose("Ada", [TITLE, Term(kind=kind, text=text)]).phrases[-1]
    return phrase.display.removeprefix(f"The {kind} is ").removesuffix(".")


def may_be_said(typed, words):
    (line,) = script_of(plain_statement(typed))
    return line.lattice.accepts(words.split())


def euros(cents):
    return f"{cents // 100:,}.{cents % 100:02} EUR"


@pytest.mark.parametrize(
    ("kind", "typed", "display"),
    [
        ("amount", "1,250.50 USD", "1,250.50 US dollars"),
        ("amount", "€1.250,50", "1,250.50 euros"),
        ("amount", "1 250,5 EUR", "1,250.50 euros"),
        ("amount", "CHF 1'250.-", "1,250 Swiss francs"),
        ("amount", "$5,000 CAD", "5,000 Canadian dollars"),
        ("amount", "Rs. 1,25,000", "125,000 rupees"),
        ("amount", "£1.5m", "1.5 million pounds"),
        ("amount", "$1.00", "1 dollar"),
        ("amount", "-$20", "minus 20 dollars"),
        ("amount", "$50/hour", "50 dollars per hour"),
        ("amount", "4.125%", "4.125%"),
        ("amount", "five hundred dollars ($500)", "500 dollars"),
        ("date", "January 2nd", "2 January"),
        ("date", "Sat, Jan. 2, 2027", "2 January 2027"),
        ("date", "the 2nd day of January, 2027", "2 January 2027"),
        ("date", "January 2027", "January 2027"),
        ("duration", "twelve (12) months", "12 months"),
    ],
)
def test_a_term_is_shown_one_way_however_it_was_typed(kind, typed, display):
    assert shown(kind, typed) == display


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        ("date", "02/01/27", "ambiguous.*2 January 2027 or 1 February 2027"),
        ("date", "25/01/27", "four digits"),
        ("date", "30 February 2027", "not in the calendar"),
        ("date", "Monday, 2 January 2027", "is a Saturday"),
        ("date", "soon", "holds no date"),
        ("amount", "1.250 EUR", "ambiguous.*1250 or 1.25"),
        ("amount", "¥500", "JPY or CNY"),
        ("amount", "$500 EUR", "two currencies"),
        ("amount", "1,25,0 USD", "oddly grouped"),
        ("amount", "500", "no currency"),
        ("amount", "five hundred dollars ($600)", "disagree"),
        ("duration", "a while", "unit of time"),
        ("text", "Due on 3/4", "fraction or a date"),
        ("text", "Pay \u202e001 dollars", "hidden"),
        ("text", "word " * 100, "too long"),
        ("text", "²", "no words"),
        ("party", " ", "empty"),
    ],
)
def test_an_unclear_term_is_refused_with_its_cause(kind, typed, cause):
    with pytest.raises(BadTermError, match=cause):
        check_term(Term(kind=kind, text=typed))


@pytest.mark.parametrize(
    ("typed", "right", "wrong"),
    [
        (
            "1,250.50 USD",
            [
                "one thousand two hundred fifty u. s. dollars and fifty cents",
                "a thousand two hundred and fifty dollars fifty",
                "twelve hundred fifty point five u. s. d.",
            ],
            [
                "one thousand two hundred fifty dollars",
                "one thousand two hundred fifteen dollars and fifty cents",
                "one thousand two hundred fifty euros and fifty cents",
            ],
        ),
        ("5,000 CAD", ["five thousand canadian dollars"], ["five thousand dollars"]),
        ("€2.05", ["two euros five cents", "two point oh five euros"], ["two point five euros"]),
        (
            "£1.5m",
            ["one and a half million pounds", "one million five hundred thousand pounds"],
            ["one point five pounds"],
        ),
        (
            "2 January 2027",
            [
                "the second of january twenty twenty seven",
                "january second two thousand and twenty seven",
                "two january twenty twenty seven",
            ],
            ["the first of february twenty twenty seven", "the second of january"],
        ),
        ("January 2nd", ["january the second", "second of january"], ["january twenty second"]),
    ],
)
def test_a_figure_may_be_said_in_the_usual_ways_and_not_as_another(typed, right, wrong):
    assert [words for words in right + wrong if may_be_said(typed, words)] == right


@given(CENTS)
def test_every_country_s_way_of_typing_a_sum_means_the_same(cents):
    english = euros(cents)
    ways = [english.translate(str.maketrans(",.", marks)) for marks in (".,", " ,", "'.")]
    ways += [english.replace(",", ""), f"€{english.removesuffix(' EUR')}"]
    assert {shown("amount", way) for way in ways} == {shown("amount", english)}
    assert round(100 * float(shown("amount", english).split()[0].replace(",", ""))) == cents


@given(CENTS, st.integers(0, 10), st.integers(1, 9))
def test_the_reading_of_a_sum_fits_no_sum_that_differs_in_a_digit(cents, place, step):
    words = plain_statement(euros(cents)).spoken
    assert may_be_said(euros(cents), words)
    assert not may_be_said(euros(cents + step * 10**place), words)


@given(DAYS)
def test_every_way_of_typing_a_date_means_the_same(day):
    forms = ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d-%b-%Y")
    assert {shown("date", day.strftime(form)) for form in forms} == {f"{day.day} {day:%B %Y}"}


@given(DAYS, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_date_in_digits_is_taken_only_if_it_has_one_meaning(day, form):
    if day.day > 12 or day.day == day.month:
        assert shown("date", day.strftime(form)) == f"{day.day} {day:%B %Y}"
    else:
        with pytest.raises(BadTermError, match="ambiguous"):
            shown("date", day.strftime(form))


@given(DAYS, DAYS)
def test_the_reading_of_a_date_fits_only_that_date(day, other):
    words = plain_statement(str(day)).spoken
    assert may_be_said(str(day), words)
    assert may_be_said(str(other), words) == (other == day)


PIECES = st.sampled_from(
    [*"0129.,/-:%$€()' ", "000", "2027", "May", "Jan", "USD", "m", "nd", "one", "days", "²", "٣"]
)


@settings(max_examples=400)
@given(st.sampled_from(Kind), st.lists(PIECES, max_size=10).map("".join) | st.text(max_size=20))
def test_any_term_is_refused_at_sending_or_can_be_checked_at_signing(kind, text):
    term = Term(kind=kind, text=text)
    with suppress(BadTermError, StatementTooLongError):
        statement = compose("Ada", [term] if kind is Kind.TITLE else [TITLE, term])
        assert Statement.from_json(statement.to_json()) == statement
        assert len(script_of(statement)) == len(statement.phrases)


def test_a_statement_says_who_accepts_what_and_then_the_date_and_fresh_words():
    terms = [
        Term(kind=Kind.AMOUNT, text="€900", label="rent"),
        Term(kind=Kind.PARTY, text="Acme Inc.", label="landlord"),
        TITLE,
    ]
    statement = FreshStatements().at_signing(compose("Ada", terms), day=date(2027, 1, 2), **SIGNING)
    # Old signatures are checked against these words, so they must never change.
    assert statement.display == (
        "I, Ada, accept the Lease with Acme Inc. as landlord. The rent is 900 euros. "
        "Today is 2 January 2027. My words are envelope, manager, embassy, keyboard."
    )
    assert hashlib.sha256(" ".join(FRESH_WORDS).encode()).hexdigest()[:16] == "2966d5a4e32940e8"


def test_the_limit_of_thirty_seconds_leaves_room_for_what_signing_adds():
    terms, extra = [TITLE], Term(kind=Kind.DURATION, text="2 days")
    with suppress(StatementTooLongError):
        while True:
            longest = compose("Ada", terms)
            terms.append(extra)
    assert 27 < FreshStatements().at_signing(longest, day=date(2027, 1, 2), **SIGNING).seconds <= 30
    with pytest.raises(StatementTooLongError, match="limit is 30"):
        compose("Ada", terms)


@given(st.uuids().map(str))
def test_fresh_words_belong_to_one_nonce_and_one_document(nonce):
    own = SIGNING | {"nonce": nonce}
    statement = FreshStatements().at_signing(compose("Ada", [TITLE]), day=date(2027, 1, 2), **own)
    assert len(set(statement.phrases[-1].display.rstrip(".").replace(",", "").split()[3:])) == 4
    assert has_fresh_words(statement, **own)
    assert not has_fresh_words(statement, **own | {"nonce": f"{nonce}0"})
    assert not has_fresh_words(statement, **own | {"original_sha256": "cd" * 32})


def test_no_two_fresh_words_sound_alike():
    assert all(map(sounds_of, FRESH_WORDS))
    assert min(phones_apart(*pair) for pair in combinations(FRESH_WORDS, 2)) >= 4


@pytest.mark.parametrize("text", ["", "[]", '{"version":2,"phrases":[]}', " " * 20_000])
def test_a_damaged_statement_is_refused(text):
    with pytest.raises(BadStatementError):
        Statement.from_json(text)

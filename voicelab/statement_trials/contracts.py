"""Made-up contracts for Piper to read, and ways to misread them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

from voicecore.statements import FreshStatements, Kind, Role, Statement, Term, compose
from voicecore.statements.composing import make_phrase
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.statements.patterns import START, Lattice
from voicecore.statements.scanning import scan
from voicecore.statements.spans import figure_span
from voicelab.statement_trials.cases import Case

_SIGNERS = ("Ada Lovelace", "Grace Hopper", "J. R. O’Neill", "Priya Raghunathan", "Wei Chen", "Bob")
_TITLES = ("Mutual NDA", "Services Agreement", "Lease", "Order Form No. 12", "Consulting Contract")
_PARTIES = ("Acme Inc.", "Northwind LLC", "Müller & Söhne GmbH", "Harbor Bank", "Studio 54 Ltd")
_CURRENCIES = ("USD", "EUR", "GBP", "CHF", "CAD")
_RULES = ("The tenant may{} sublet", "Fees are{} refunded", "This contract will{} renew")
_UNREAD = ("The deposit is 500 USD.", "No pets.", "Notice is 30 days.")
_REFUSALS = ("do not accept", "don't accept", "cannot accept", "reject", "will never accept")
_MULTIPLES = (1_000, 1_000_000)
_FIRST_DAY = date(2027, 1, 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Contract:
    signer: str
    title: str
    party: str
    thousands: int
    hundreds: int
    rest: int  # From 13 to 19, or a multiple of ten.
    cents: int
    currency: str
    start: date
    months: int
    rule: str
    negated: bool
    today: date
    nonce: str
    multiple: int

    @classmethod
    def draw(cls, rng: random.Random) -> Self:
        digit = rng.randrange(3, 10)
        return cls(
            signer=rng.choice(_SIGNERS),
            title=rng.choice(_TITLES),
            party=rng.choice(_PARTIES),
            thousands=rng.randrange(1, 100),
            multiple=rng.choice(_MULTIPLES),
            hundreds=rng.randrange(1, 10),
            rest=rng.choice([10 + digit, 10 * digit]),
            cents=rng.choice([0, rng.randrange(1, 100)]),
            currency=rng.choice(_CURRENCIES),
            start=_FIRST_DAY + timedelta(rng.randrange(2_000)),
            months=rng.randrange(2, 37),
            rule=rng.choice(_RULES),
            negated=rng.random() < 0.5,
            today=_FIRST_DAY + timedelta(rng.randrange(2_000)),
            nonce=str(rng.random()),
        )

    @property
    def statement(self) -> Statement:
        whole = self.thousands * self.multiple + self.hundreds * 100 + self.rest
        terms = [
            Term(kind=Kind.TITLE, text=self.title),
            Term(kind=Kind.PARTY, text=self.party),
            Term(kind=Kind.AMOUNT, text=f"{whole:,}.{self.cents:02} {self.currency}", label="fee"),
            Term(kind=Kind.DATE, text=self.start.isoformat(), label="start date"),
            Term(kind=Kind.DURATION, text=f"{self.months} months", label="term"),
            Term(kind=Kind.TEXT, text=self.rule.format(" not" if self.negated else "")),
        ]
        return FreshStatements().at_signing(
            compose(self.signer, terms), day=self.today, nonce=self.nonce, original_sha256=""
        )


def wrong_cases(read: Contract, rng: random.Random) -> Iterator[Case]:
    """Yield statements that each differ in one thing from the one that was read."""
    twin = (read.rest - 10) * 10 if read.rest < 20 else 10 + read.rest // 10
    start = read.start
    written = {
        "fifteen for fifty, or the reverse": replace(read, rest=twin),
        "another number": replace(read, hundreds=(read.hundreds + rng.randrange(8)) % 9 + 1),
        "another multiple": replace(read, multiple=_MULTIPLES[read.multiple == _MULTIPLES[0]]),
        "number word added": replace(read, rest=0),
        "number word dropped": replace(read, rest=read.rest + rng.randrange(1, 10)),
        "another currency": replace(read, currency=_another(_CURRENCIES, read.currency, rng)),
        "another day": replace(
            read, start=start.replace(day=(start.day + rng.randrange(27)) % 28 + 1)
        ),
        "another month": replace(
            read,
            start=date(start.year, (start.month + rng.randrange(11)) % 12 + 1, min(start.day, 28)),
        ),
        "“not” added" if read.negated else "“not” dropped": replace(read, negated=not read.negated),
        "another party": replace(read, party=_another(_PARTIES, read.party, rng)),
        "another title": replace(read, title=_another(_TITLES, read.title, rng)),
    }
    if read.rest < 20:  # No word can be added to "fifteen".
        del written["number word dropped"]
    right = read.statement.phrases
    for kind, contract in written.items():
        statement = contract.statement
        for place, phrase in enumerate(statement.phrases):
            if phrase != right[place]:
                yield Case(kind, statement, place)
    fresh = right[-1].display
    said = [word for word in FRESH_WORDS if f" {word}" in fresh]
    other = rng.choice([word for word in FRESH_WORDS if word not in said])
    stale = make_phrase(fresh.replace(f" {rng.choice(said)}", f" {other}"), Role.FRESH)
    yield Case("another fresh word", Statement(phrases=(*right[:-1], stale)), len(right) - 1)
    yield Case("all fresh words stale", replace(read, nonce="next").statement, len(right) - 1)
    place = rng.randrange(3, len(right))
    longer = (*right[:place], make_phrase(rng.choice(_UNREAD)), *right[place:])
    yield Case("phrase left out", Statement(phrases=longer), place)


def refusal(statement: Statement, rng: random.Random) -> str:
    """Return the statement's words, but with the assent turned into its opposite."""
    return statement.spoken.replace("accept", rng.choice(_REFUSALS), 1)


def another_reading(statement: Statement, rng: random.Random) -> str:
    """Return the statement's words, with each figure said in any of its right ways."""
    phrases = []
    for phrase in statement.phrases:
        spans = scan(phrase.display, phrase.role)
        phrases.append("".join(_any_way(s.pattern, rng) if s.figure else s.spoken for s in spans))
    return " ".join(" ".join(phrases).split()).replace(" .", ".")


def _any_way(pattern: str, rng: random.Random) -> str:
    lattice, words = Lattice([pattern]), []
    number = rng.choice(lattice.ends)
    while number != START:
        words.append(lattice.nodes[number].word)
        number = rng.choice(lattice.nodes[number].follows)
    return f" {figure_span(None, '', ' '.join(reversed(words))).spoken} "


def _another(choices: tuple[str, ...], but: str, rng: random.Random) -> str:
    return rng.choice([choice for choice in choices if choice != but])

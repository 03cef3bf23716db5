"""The tallies, and the charts that are drawn from them."""

from datetime import date, timedelta
from itertools import pairwise

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from bca.console import charts, tallies
from bca.log import records
from bca.log.models import Record
from bca.log.sequencing import sequence
from tests.support.threads import at_once


@pytest.fixture
def days(story):
    """Two days of events."""
    consent, first = story.consent(), story.now.date()
    for outcome in ("accept", "accept", "reject", "cannot_tell"):
        story.use(consent, outcome)
    story.later(days=1)
    story.use(consent, "reject")
    story.write("service.suspended", by="monitor", reason="changed")
    story.write("service.unreachable", service="another")
    sequence()
    return first, story.now.date()


def counts(*period, **options):
    return [list(span.counts.values()) for span in charts.figures(*period, **options).spans]


def test_each_event_counts_once_whoever_counts_and_erasure_changes_no_figure(
    story, days, monkeypatch
):
    monkeypatch.setattr(tallies, "_BATCH", 2)
    at_once(4, lambda _: tallies.catch_up(batches=100))
    records.erase(Record.objects.all(), reason="asked", now=timezone.now())
    sequence()
    assert tallies.catch_up(batches=100) == 0
    assert counts(*days) == [[2, 1, 1, 0, 0], [0, 1, 0, 1, 1]]
    assert counts(*days, service=story.service)[1] == [0, 1, 0, 1, 0]

    uses = charts.figures(*days).charts[0]
    assert uses.top == 4
    assert [(bar.series, bar.y, bar.height) for bar in uses.bars] == [
        ("accepted", 50, 50),
        ("rejected", 25, 25),
        ("other", 0, 25),
        ("rejected", 75, 25),
    ]


def test_the_overview_says_when_its_figures_are_behind(auditor, days, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tallies, "_BATCH", 2)
        auditor.open(f"/audit/?until={days[1]}")
    assert "still being counted" in auditor.text
    auditor.open(f"/audit/?until={days[1]}")
    assert "still being counted" not in auditor.text
    assert "Accepted 2 Rejected 2 Other outcomes 1" in auditor.text
    assert "Suspensions 1 Outages 1" in auditor.text


@pytest.mark.django_db
@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.sampled_from([0, 61, 62, 369, 900, 9000]))
def test_the_bars_cover_any_period_exactly_and_stay_few(since, length):
    until = since + timedelta(days=length)
    spans = charts.figures(since, until).spans
    assert (spans[0].since, spans[-1].until) == (since, until)
    assert all(a.until + timedelta(days=1) == b.since for a, b in pairwise(spans))
    assert len(spans) <= 62

"""What an auditor may ask for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict

from bca.console.names import OUTCOMES, Names, in_words
from bca.console.periods import Period
from bca.log.format import RecordType
from bca.pki.profiles import Role
from bca.protocol.messages import Category

_YEARS = "Choose a date in the years 2000 to 2199."
_WRAPPING = "\"'`“”\u2018’.,<>"
_INVISIBLE = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufeff]")


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Write the date like 2027-01-31."},
        validators=[
            MinValueValidator(date(2000, 1, 1), _YEARS),
            MaxValueValidator(date(2199, 12, 31), _YEARS),
        ],
    )


def _choice(label: str, choices: Mapping[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": "Any", **choices})


def _codes(label: str, codes: Iterable[str]) -> forms.ChoiceField:
    return _choice(label, {str(code): in_words(code) for code in codes})


def _told_apart(names: Mapping[str, str]) -> dict[str, str]:
    holders = Counter(names.values())
    return {key: f"{name} ({key})" if holders[name] > 1 else name for key, name in names.items()}


class PastedId(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, required=False, max_length=200)
        self.widget.attrs |= {"autocomplete": "off", "spellcheck": "false"}

    def to_python(self, value: Any) -> str:
        return _INVISIBLE.sub("", super().to_python(value) or "").strip(_WRAPPING)


class PeriodForm(forms.Form):
    since = _day("From")
    until = _day("To")

    def __init__(self, query: Mapping[str, Any], names: Names) -> None:
        super().__init__(query)
        for name, known in (("service", "services"), ("requester", "requesters")):
            if name in self.fields:
                self.fields[name] = _choice(name.capitalize(), _told_apart(getattr(names, known)))

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The period ends before it starts.")

    @property
    def period(self) -> Period:
        return Period(self.cleaned_data["since"], self.cleaned_data["until"])

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    @property
    def for_the_log(self) -> str:
        """What was asked, without what was typed: that may be a pseudonym, or anything."""
        return urlencode(self.chosen | ({"id": "given"} if "id" in self.chosen else {}))


class ChartForm(PeriodForm):
    service = _choice("Service", {})

    def __init__(self, query: QueryDict, names: Names, *, today: date, usual_days: int) -> None:
        """A chart needs both ends, so those left out are filled in."""
        until = query.get("until") or str(today)
        try:
            usual_start = date.fromisoformat(until) - timedelta(days=usual_days - 1)
        except (ValueError, OverflowError):
            usual_start = today
        since = query.get("since") or str(usual_start)
        super().__init__({"since": since, "until": until, "service": query.get("service")}, names)


class RecordForm(PeriodForm):
    field_order = ["id"]

    id = PastedId(
        "Pseudonym or id",
        "The id that a person handed you, a record’s number, "
        "or the id of a use, consent, manifest or certificate.",
    )
    service = _choice("Service", {})
    requester = _choice("Requester", {})
    type = _codes("Type", RecordType)
    category = _codes("Category", Category)
    outcome = _choice("Outcome", OUTCOMES)
    reads = forms.ChoiceField(
        label="Auditors’ reads",
        required=False,
        choices={"": "Hidden", "shown": "Shown", "only": "Only those"},
    )


class CertificateForm(PeriodForm):
    field_order = ["id"]

    id = PastedId("Serial number or id", "Or a signer’s id, or the SHA-256 of their certificate.")
    role = _codes("Role", Role)
    status = _codes("Status", ["valid", "revoked", "expired"])


class ManifestForm(PeriodForm):
    field_order = ["id"]

    id = PastedId("Manifest id", "Or a service’s id.")
    service = _choice("Service", {})
    category = _codes("Category", Category)
    status = _codes("Status", ["valid", "revoked", "expired"])

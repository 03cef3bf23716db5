from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from bca.protocol.messages import Category
from idp.accounts.models import Person
from idp.applications.models import Application
from idp.controls.wording import KINDS
from idp.voice.models import VoiceUse

# Those who ask without being an application.
_OTHERS = {
    "documents": ("Senders of documents", Q(requester=None) & ~Q(asked_by="")),
    "sayso": ("Sayso", Q(requester=None, asked_by="")),
}
_OPEN = "open"


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, input_formats=["%Y-%m-%d"])


class UseFilter(forms.Form):
    first = _day("From (UTC)")
    last = _day("To")
    requester = forms.ChoiceField(label="Who asked", required=False)
    kind = forms.ChoiceField(required=False, choices=[("", "Any"), *KINDS.items()])
    outcome = forms.ChoiceField(
        required=False, choices=[("", "Any"), *VoiceUse.Outcome.choices, (_OPEN, "Under way")]
    )

    def __init__(self, *args: Any, person: Person) -> None:
        super().__init__(*args)
        allowed = Application.objects.filter(pk__in=person.consents.values("requester"))
        self._applications = {f"app-{each.pk}": each for each in allowed.order_by("name")}
        self.fields["requester"].choices = [  # type: ignore[attr-defined]
            ("", "Anyone"),
            *((value, each.name) for value, each in self._applications.items()),
            *((value, label) for value, (label, _) in _OTHERS.items()),
        ]

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", "This is before the first day.")

    def apply(self, uses: QuerySet[VoiceUse]) -> QuerySet[VoiceUse]:
        if not self.is_valid():
            return uses.none()
        chosen = self.cleaned_data
        if day := chosen["first"]:
            uses = uses.filter(requested_at__gte=datetime.combine(day, time.min, UTC))
        if day := chosen["last"]:
            uses = uses.filter(requested_at__lte=datetime.combine(day, time.max, UTC))
        if application := self._applications.get(chosen["requester"]):
            uses = uses.filter(requester=application)
        elif chosen["requester"]:
            uses = uses.filter(_OTHERS[chosen["requester"]][1])
        if chosen["kind"]:
            uses = uses.filter(category=Category(chosen["kind"]))
        if outcome := chosen["outcome"]:
            uses = uses.filter(outcome="" if outcome == _OPEN else outcome)
        return uses

from django import forms
from django.http import HttpRequest

from bca.inspection import Plan
from bca.services.applications import MAX_BYTES
from bca.services.measured import officers_plan
from bca.services.suspensions import OFFICERS_REASONS


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Application file",
        help_text="What the provider’s <code>sayso verifier apply</code> wrote.",
        # Django drops a file that is too large to hold in memory.
        error_messages={"required": f"Choose a file of up to {MAX_BYTES // 1024} KiB."},
    )


class RefusalForm(forms.Form):
    reason = forms.CharField(
        label="Reason",
        help_text="Optional. The provider can read it. It is not written to the log.",
        required=False,
        max_length=1000,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class SuspensionForm(forms.Form):
    reason = forms.ChoiceField(choices=[(each.value, each.label) for each in OFFICERS_REASONS])


def plan_asked_for(request: HttpRequest) -> Plan | None:
    return officers_plan() if request.POST.get("measure") else None

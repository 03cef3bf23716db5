from cryptography.x509 import ReasonFlags
from django import forms


class RevocationForm(forms.Form):
    reason = forms.TypedChoiceField(
        coerce=ReasonFlags,
        choices=[
            ("", "Choose one"),
            (ReasonFlags.key_compromise.value, "It may have been stolen"),
            (ReasonFlags.superseded.value, "It has been replaced"),
            (ReasonFlags.cessation_of_operation.value, "It is no longer needed"),
            (ReasonFlags.affiliation_changed.value, "What it says is no longer true"),
        ],
    )
    since = forms.DateTimeField(
        label="Stolen since (UTC)",
        required=False,
        widget=forms.DateTimeInput(attrs={"type": "datetime-local"}),
        help_text="Only for a stolen key: the earliest that a thief can have had it. "
        "Left empty, it is now.",
    )

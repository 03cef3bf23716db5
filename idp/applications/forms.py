from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast
from urllib.parse import urlsplit

from django import forms
from django.core.validators import URLValidator

from bca.protocol.rates import rates_in_words
from bca.services.directory import Listing, Status, listed_services
from idp.applications.models import Application

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class RedirectUrisField(forms.CharField):
    widget = forms.Textarea({"rows": 3, "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        uris: list[str] = super().clean(value).split()
        for uri in uris:
            URLValidator(["https", "http"], message="%(value)s is not a web address.")(uri)
            parts = urlsplit(uri)
            if "#" in uri or (parts.scheme != "https" and parts.hostname not in _LOOPBACK):
                raise forms.ValidationError(
                    "%(uri)s must use HTTPS, unless it is on localhost, and have no # part.",
                    params={"uri": uri},
                )
        return uris


class Checkboxes(forms.CheckboxSelectMultiple):
    template_name = "idp/console/checkboxes.html"


@dataclass(frozen=True, slots=True)
class _Label:
    name: str
    hint: str


def _label(listing: Listing) -> _Label:
    service = listing.manifest.service
    whose = "Embedded" if listing.service.is_embedded else service.provider
    rates = rates_in_words(listing.manifest.error_rates)
    trouble = "" if listing.usable else f" Status: {listing.status}."
    return _Label(service.name, f"{whose}, {service.engine} engine. {rates}.{trouble}")


class ApplicationForm(forms.ModelForm[Application]):
    redirect_uris = RedirectUrisField(
        label="Redirect URIs", help_text="One on each line. They must match exactly."
    )
    verifiers = forms.MultipleChoiceField(
        label="Voice verifiers that it accepts",
        required=False,
        widget=Checkboxes,
        help_text="People use one that knows their voice, or choose one to enrol with. "
        "With none ticked, it is the embedded one.",
    )
    new_secret = forms.BooleanField(required=False)

    class Meta:
        model = Application
        fields = ["name", "redirect_uris", "minimum_level", "voice_only", "requires_pkce"]
        labels = {"requires_pkce": "Require PKCE"}
        help_texts = {
            "name": "People see this when they sign in and consent.",
            "minimum_level": "Holds whatever the request asks for. A voice check can still be "
            "passed by passkey, unless it is voice only.",
            "voice_only": "Offer no passkey route around a voice check. "
            "This shuts out anyone who cannot or will not use their voice.",
            "requires_pkce": "Always required of an application without a secret.",
        }

    def __init__(self, *args: Any, now: datetime, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._offer_verifiers(listed_services(now))
        field = self.fields["new_secret"]
        if self.instance.is_public:
            field.label, field.initial = "Give it a secret", not self.instance.pk
            field.help_text = "Leave this off for a browser or mobile app, which cannot keep one."
        else:
            field.label, field.help_text = (
                "Replace its secret",
                "The old one stops working at once.",
            )

    def _offer_verifiers(self, listings: list[Listing]) -> None:
        stored = self.instance.verifiers.values_list("id", flat=True) if self.instance.pk else []
        chosen = list(stored) or [each.service.id for each in listings if each.service.is_embedded]
        # One that is revoked stays on offer only so that saving does not quietly drop it.
        field = cast(forms.MultipleChoiceField, self.fields["verifiers"])
        field.initial, field.choices = (
            chosen,
            [
                (each.service.id, _label(each))
                for each in listings
                if each.status != Status.REVOKED or each.service.id in chosen
            ],
        )

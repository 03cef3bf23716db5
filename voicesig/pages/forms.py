from typing import Any

from django import forms

from voicecore.statements import BadTermError, Kind, Term, check_term
from voicesig.documents.geometry import Box
from voicesig.pages.inputs import parsed
from voicesig.requests import drafts
from voicesig.requests.models import KeyTerm, Party
from voicesig.requests.typed import MAX_MESSAGE

_KINDS = [(kind.value, "Other" if kind == Kind.TEXT else kind.value.title()) for kind in Kind]


class _Row(forms.Form):
    """A row whose text has been cleared is dropped, wherever it is."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["empty_permitted"] = False
        super().__init__(*args, **kwargs)


class PartyForm(_Row):
    name = forms.CharField(max_length=150, required=False)
    email = forms.EmailField(label="E-mail", max_length=254, required=False)
    role = forms.ChoiceField(choices=Party.Role.choices)

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors and bool(data["name"]) != bool(data["email"]):
            self.add_error("email" if data["name"] else "name", "Give both a name and an address.")


class OptionsForm(forms.Form):
    in_order = forms.BooleanField(
        label="Sign in this order",
        help_text="Otherwise everyone is invited at once.",
        required=False,
    )
    voice_required = forms.BooleanField(
        label="Require voice",
        help_text="Otherwise a signer may use a passkey instead, and the signature says so.",
        required=False,
    )
    message = forms.CharField(
        label="Message to the signers",
        required=False,
        widget=forms.Textarea({"rows": 3, "maxlength": MAX_MESSAGE}),
    )
    expires_in_days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=drafts.MAX_DAYS
    )
    remind_every_days = forms.IntegerField(
        label="Days between reminders",
        help_text="0 sends none.",
        min_value=0,
        max_value=drafts.MAX_DAYS,
    )


class TermForm(_Row):
    kind = forms.ChoiceField(choices=_KINDS, initial=Kind.AMOUNT.value)
    label = forms.CharField(label="Called", max_length=60, required=False)
    text = forms.CharField(label="Wording", max_length=300, required=False)
    read_aloud = forms.BooleanField(required=False, initial=True)
    box = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        if not self.errors and (key_term := self.key_term) and key_term.read_aloud:
            try:
                check_term(key_term.term)
            except BadTermError as error:
                self.add_error("text", str(error))

    @property
    def key_term(self) -> KeyTerm | None:
        data = self.cleaned_data
        if not data["text"]:
            return None
        return KeyTerm(
            term=Term(kind=data["kind"], text=data["text"], label=data["label"]),
            box=parsed(Box, data["box"]) if data["box"] else None,
            read_aloud=data["read_aloud"],
        )


def _rows(form: type[_Row], most: int) -> Any:
    return forms.formset_factory(form, extra=1, max_num=most, absolute_max=most, validate_max=True)


PartyRows = _rows(PartyForm, drafts.MAX_PARTIES)
TermRows = _rows(TermForm, drafts.MAX_TERMS)


def as_posted(terms: list[KeyTerm]) -> dict[str, str]:
    """Stored terms as a submission, so that an ambiguous one shows its fault at once."""
    data = {"form-TOTAL_FORMS": str(len(terms)), "form-INITIAL_FORMS": "0"}
    for n, each in enumerate(terms):
        row = each.term.model_dump(mode="json") | {
            "box": each.box.model_dump_json() if each.box else "",
            "read_aloud": "on" if each.read_aloud else "",
        }
        data |= {f"form-{n}-{name}": value for name, value in row.items()}
    return data

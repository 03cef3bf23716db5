from typing import Any

from django import forms

from bca.staff import Role
from idp.accounts.models import Person


def _account_of(email: str) -> Person:
    if person := Person.objects.filter(email=email.lower()).first():
        return person
    raise forms.ValidationError("No account has that address.")


class RoleForm(forms.Form):
    email = forms.EmailField(label="Their account’s address")
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.AUDITOR)

    def clean_email(self) -> Person:
        return _account_of(self.cleaned_data["email"])


class IdentityForm(forms.Form):
    email = forms.EmailField(label="Their account’s address")
    name = forms.CharField(label="Their name, as on the proof that you saw")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        person = _account_of(data["email"])
        if person.name.casefold().split() != data["name"].casefold().split():
            raise forms.ValidationError(f"That account is in another name: {person.name}.")
        return {"person": person}

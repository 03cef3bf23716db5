from typing import Any

from django import forms

from idp.accounts.models import Person


class IdentityForm(forms.Form):
    email = forms.EmailField(label="Their account’s address")
    name = forms.CharField(label="Their name, as on the proof that you saw")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        person = Person.objects.filter(email=data["email"].lower()).first()
        if person is None:
            raise forms.ValidationError("No account has that address.")
        if person.name.casefold().split() != data["name"].casefold().split():
            raise forms.ValidationError(f"That account is in another name: {person.name}.")
        return {"person": person}

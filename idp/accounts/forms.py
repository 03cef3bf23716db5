from django import forms
from django.http import HttpRequest

from idp.accounts.models import Person


class SignupFields(forms.Form):
    """What sign-up asks beside allauth's own fields."""

    name = forms.CharField(
        label="Your name", max_length=150, widget=forms.TextInput({"autocomplete": "name"})
    )

    field_order = ["name", "email", "password1"]

    def signup(self, request: HttpRequest, user: Person) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])

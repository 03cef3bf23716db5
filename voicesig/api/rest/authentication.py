from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from idp.accounts.models import Person
from voicesig.api.errors import UnauthenticatedError
from voicesig.api.keys.credentials import recognise
from voicesig.api.models import ApiKey


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Person, ApiKey]:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.isascii():
            raise UnauthenticatedError("Send an API key, as “Authorization: Bearer KEY”.")
        key = recognise(token.strip(), now=timezone.now())
        return key.owner, key

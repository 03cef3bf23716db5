from importlib import import_module

from django.apps import AppConfig


class IdpConfig(AppConfig):
    name = "idp"

    def ready(self) -> None:
        import_module("idp.accounts.signals")
        import_module("idp.chores")
        # A security key gives PRF outputs only if it was asked at creation. allauth has no setting.
        import_module("allauth.mfa.webauthn.internal.auth").EXTENSIONS["prf"] = {}

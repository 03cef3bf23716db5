from importlib import import_module

from django.apps import AppConfig


class IdpConfig(AppConfig):
    name = "idp"

    def ready(self) -> None:
        import_module("idp.accounts.signals")
        import_module("idp.chores")

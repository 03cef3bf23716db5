from django.apps import AppConfig


class BcaConfig(AppConfig):
    name = "bca"

    def ready(self) -> None:
        from bca.log.records import sequence
        from common.outbox import chore

        chore(lambda _now: sequence())

"""What to call the ids and codes in the log."""

from functools import cached_property

from django.conf import settings
from django.utils.module_loading import import_string

from bca.services.models import Service

OUTCOMES = {
    "accept": "Accepted",
    "reject": "Rejected",
    "cannot_tell": "Could not tell",
    "abandoned": "Abandoned",
    "aborted": "Aborted",
    "passed": "Passed inspection",
    "failed": "Failed inspection",
}
READ = "read"  # The category of the records of what auditors read.


def in_words(code: str) -> str:
    return code.replace(".", " ").replace("_", " ").capitalize()


class Names:
    """Today's names of services and requesters. Both are other people's text."""

    @cached_property
    def services(self) -> dict[str, str]:
        return dict(Service.objects.order_by("name").values_list("id", "name"))

    @cached_property
    def requesters(self) -> dict[str, str]:
        names: dict[str, str] = import_string(settings.REQUESTER_NAMES)()
        return names

    def service(self, service_id: str) -> str:
        return self.services.get(service_id, service_id)

    def requester(self, client_id: str) -> str:
        return self.requesters.get(client_id, client_id)

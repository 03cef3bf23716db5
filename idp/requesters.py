"""The log knows a requester by its client id. This tells the auditor's console their names."""

from idp.applications.models import Application


def requester_names() -> dict[str, str]:
    return dict(Application.objects.order_by("name").values_list("client_id", "name"))

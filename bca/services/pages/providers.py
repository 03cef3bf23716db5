"""Where a provider applies, and follows its application. The random id is all it needs."""

from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.http import HttpRequest, JsonResponse, UnreadablePostError
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from bca.protocol.application import BadApplicationError
from bca.services import applications
from bca.services.inspections import checks_of
from bca.services.models import ServiceApplication


@csrf_exempt  # It ignores cookies.
@require_POST
def apply(request: HttpRequest) -> JsonResponse:
    if not ratelimit.consume(request, action="apply_service"):
        raise applications.TooManyApplicationsError("You have applied often. Try in an hour.")
    try:
        content = request.read(applications.MAX_BYTES + 1)
    except UnreadablePostError:
        raise BadApplicationError("The application did not arrive whole.") from None
    application = applications.receive(content, by=None, now=timezone.now())
    return JsonResponse(_progress(application), status=202)


@require_safe
def progress(_request: HttpRequest, pk: str) -> JsonResponse:
    return JsonResponse(_progress(get_object_or_404(ServiceApplication, pk=pk)))


def _progress(application: ServiceApplication) -> dict[str, Any]:
    inspection = application.inspections.order_by("requested_at").last()
    return {
        "application": application.id,
        "state": application.state,
        "url": settings.PUBLIC_URL + reverse("services:progress", args=[application.id]),
        "refusal": application.refusal or None,
        # Not why it was unfinished, which can describe the network behind this instance.
        "inspection": inspection
        and {"outcome": inspection.outcome, "checks": checks_of(inspection)},
    }

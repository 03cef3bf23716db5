"""All that a verifier alone serves beside the protocol."""

import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from bca.protocol.errors import CategoryNotCertifiedError
from common.errors import SaysoError
from verifier.certification import require_certified
from verifier.models import Identity
from verifier.views import View

logger = logging.getLogger(__name__)


def health(get_response: View) -> View:
    """An uncertified verifier is healthy, or its proxy would keep the inspection from it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        try:
            require_certified(Identity.objects.get(), now=timezone.now())
        except CategoryNotCertifiedError:
            return JsonResponse({"status": "ok", "certified": False})
        except (SaysoError, Identity.DoesNotExist):
            logger.exception("The verifier's key is missing or unreadable")
            return JsonResponse({"status": "missing_key"}, status=503)
        return JsonResponse({"status": "ok", "certified": True})

    return middleware


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    text = "This is a Sayso voice verifier. It has no pages: sign in at your identity provider.\n"
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    refusal = {"error": "not_found", "message": "There is nothing at this address."}
    return JsonResponse(refusal, status=404)

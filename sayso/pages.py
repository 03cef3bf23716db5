"""What every page shares, and the pages that belong to no feature."""

from django.conf import settings
from django.db import connection
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe


class FormRenderer(TemplatesSetting):
    form_template_name = "sayso/form.html"


def instance_facts(request: HttpRequest) -> dict[str, bool]:
    return {
        "is_local": settings.IS_LOCAL,
        "is_demo": settings.IS_DEMO,
        "uses_mailbox": settings.USES_MAILBOX,
    }


def refusal(request: HttpRequest, *, code: str, message: str, status: int) -> HttpResponse:
    """Say no: with a page to a person, and with JSON to a program."""
    if "text/html" in request.headers.get("Accept", ""):
        context = {"message": message, "status": status}
        return render(request, "sayso/refusal.html", context, status=status)
    return JsonResponse({"error": code, "message": message}, status=status)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = str(exception) or "You may not open this page."
    return refusal(request, code="forbidden", message=message, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(
        request, code="not_found", message="There is nothing at this address.", status=404
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "That page was out of date, or cookies are blocked. Go back and load it again."
    return refusal(request, code="forbidden", message=message, status=403)


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and not settings.IS_LOCAL:
        return redirect("portal:home")
    return render(request, "sayso/front.html")


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})

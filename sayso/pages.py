"""What every page shares, and the pages that belong to no feature."""

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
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
    # Signing in in one tab outdates the form in another, whose login can simply go on.
    is_entrance = request.path in (reverse("account_login"), reverse("account_signup"))
    if is_entrance and request.user.is_authenticated:
        return redirect(get_next_redirect_url(request) or "portal:home")
    message = "That page was out of date, or cookies are blocked. Go back and load it again."
    return refusal(request, code="forbidden", message=message, status=403)


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and not settings.IS_LOCAL:
        return redirect("portal:home")
    return render(request, "sayso/front.html")

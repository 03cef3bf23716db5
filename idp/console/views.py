from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bca.services.pages.summary import summary
from bca.staff import Role, Staff, for_staff
from idp.accounts import roles
from idp.accounts.guards import require_sign_in
from idp.accounts.identity import confirm_identity
from idp.accounts.models import Person
from idp.applications.forms import ApplicationForm
from idp.applications.models import Application
from idp.applications.registry import save_application
from idp.console.forms import IdentityForm
from idp.voice import waiting


@require_http_methods(["GET", "POST"])
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    roles.require_setup_token(token)
    if request.method == "GET":  # A link preview must not use the link up.
        return render(request, "idp/console/first_administrator.html")
    roles.make_first_administrator(require_sign_in(request).person, token, now=timezone.now())
    messages.success(request, "You are this instance's administrator and its first officer.")
    return redirect("console:home")


@require_GET
@for_staff(Role.ADMINISTRATOR, Role.OFFICER, changes=False)
def home(request: HttpRequest, staff: Staff) -> HttpResponse:
    now = timezone.now()
    context = {
        "roles": {grant.role for grant in require_sign_in(request).person.roles.all()},
        **summary(now),
        "applications": Application.objects.prefetch_related("verifiers").order_by("name"),
        "voices": waiting.waiting_voices(now=now).select_related("person"),
        "passkeys": waiting.waiting_passkeys(now=now).select_related("user"),
    }
    return render(request, "idp/console/home.html", context)


@require_http_methods(["GET", "POST"])
@for_staff(Role.ADMINISTRATOR)
def application(request: HttpRequest, staff: Staff, pk: int | None = None) -> HttpResponse:
    instance = get_object_or_404(Application, pk=pk) if pk else Application()
    form = ApplicationForm(request.POST or None, instance=instance, now=timezone.now())
    context: dict[str, Any] = {"form": form, "application": instance, "issuer": settings.PUBLIC_URL}
    if not form.is_valid():
        return render(request, "idp/console/application.html", context)
    context["secret"] = save_application(
        form.instance,
        new_secret=form.cleaned_data["new_secret"],
        verifiers=form.cleaned_data["verifiers"],
        by=require_sign_in(request).person,
        now=timezone.now(),
    )
    return render(request, "idp/console/application_saved.html", context)


@require_POST
@for_staff(Role.OFFICER)
def approve(request: HttpRequest, staff: Staff, factor: str, pk: int) -> HttpResponse:
    approve_factor = waiting.approve_voice if factor == "voice" else waiting.approve_passkey
    approve_factor(pk, by=require_sign_in(request).person, now=timezone.now())
    messages.success(request, f"The {factor} counts from now.")
    return redirect("console:home")


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def refuse(request: HttpRequest, staff: Staff, pk: UUID) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk)
    if request.method == "GET":
        return render(request, "idp/console/refuse.html", {"person": person})
    waiting.refuse_new_factors(person, by=require_sign_in(request).person, now=timezone.now())
    messages.success(request, f"{person.email} has been told how to get back in.")
    return redirect("console:home")


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def identity(request: HttpRequest, staff: Staff) -> HttpResponse:
    form = IdentityForm(request.POST or None)
    if not form.is_valid():
        return render(request, "idp/console/identity.html", {"form": form})
    person = form.cleaned_data["person"]
    confirm_identity(person, by=require_sign_in(request).person, now=timezone.now())
    messages.success(request, f"The identity of {person.name} is confirmed.")
    return redirect("console:home")

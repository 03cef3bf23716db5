"""An officer's pages for certified services."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bca.services import applications, facts, history, inspections, manifests, measured, suspensions
from bca.services.directory import listing_of
from bca.services.models import PENDING, Inspection, Service, ServiceApplication
from bca.services.pages.forms import SuspensionForm, plan_asked_for
from bca.services.pages.summary import glance_at, summary
from bca.services.suspensions import Reason
from bca.staff import Role, Staff, for_staff
from common.errors import SaysoError

_SHOWN = 10


@require_GET
@for_staff(Role.OFFICER, changes=False)
def home(request: HttpRequest, _staff: Staff) -> HttpResponse:
    decided = ServiceApplication.objects.exclude(state__in=PENDING).order_by("-decided_at")
    context = summary(timezone.now()) | {
        "applications": applications.pending(),
        "is_flooded": applications.unopened().count() >= _SHOWN,
        "decided": decided[:_SHOWN],
    }
    return render(request, "bca/services/home.html", context)


@require_GET
@for_staff(Role.OFFICER, changes=False)
def service(request: HttpRequest, _staff: Staff, pk: str) -> HttpResponse:
    now = timezone.now()
    listing = listing_of(get_object_or_404(Service, pk=pk).id, now=now)
    description, reason = listing.manifest.service, listing.service.suspension_reason
    made = Inspection.objects.filter(service_id=pk).order_by("-requested_at")
    context = {
        "listing": listing,
        "glance": glance_at(listing, now=now),
        "reason": reason and Reason(reason).label,
        "facts": [
            *facts.public_facts(description, listing.manifest.measured_rates),
            *facts.technical_facts(description),
        ],
        "applications": applications.pending().filter(service_id=pk),
        "inspections": made[:_SHOWN],
        "running": made.filter(outcome=Inspection.Outcome.RUNNING).first(),
        "comparison": measured.comparison_of(measured.newest_measured(description)),
        "is_refuted": measured.is_refuted(description),
        "offer": measured.offer(),
        "versions": history.versions(listing.service),
        "events": history.events(listing.service),
        "monitor_every_s": settings.MONITOR_EVERY_S,
    }
    try:
        suspensions.require_resumable(pk, now=now)
    except SaysoError as error:
        context["obstacle"] = str(error)
    return render(request, "bca/services/service.html", context)


@require_POST
@for_staff(Role.OFFICER)
def inspect(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    service_id, plan = get_object_or_404(Service, pk=pk).id, plan_asked_for(request)
    inspections.inspect_certified(service_id, plan=plan, by=staff, now=timezone.now())
    return redirect("services:service", pk)


@require_POST
@for_staff(Role.OFFICER)
def renew(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    now = timezone.now()
    renewal = applications.start_renewal(get_object_or_404(Service, pk=pk).id, by=staff, now=now)
    inspections.inspect_application(renewal.id, plan=plan_asked_for(request), by=staff, now=now)
    return redirect("services:application", renewal.id)


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def suspend(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    shown, form = get_object_or_404(Service, pk=pk), SuspensionForm(request.POST or None)
    if not form.is_valid():
        return render(request, "bca/services/suspend.html", {"service": shown, "form": form})
    reason = Reason(form.cleaned_data["reason"])
    suspensions.suspend(pk, reason=reason, by=staff, now=timezone.now())
    return redirect("services:service", pk)


@require_POST
@for_staff(Role.OFFICER)
def resume(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    suspensions.resume(get_object_or_404(Service, pk=pk).id, by=staff, now=timezone.now())
    messages.success(request, "It is no longer suspended.")
    return redirect("services:service", pk)


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def revoke(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    shown = get_object_or_404(Service, pk=pk)
    if request.method == "GET":
        return render(request, "bca/services/revoke.html", {"service": shown})
    manifests.revoke_service(pk, officer=staff.id, now=timezone.now())
    return redirect("services:service", pk)

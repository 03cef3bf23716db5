"""An officer's pages for applications and inspections."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bca.services import applications, approvals, facts, inspections, measured
from bca.services.directory import listing_of
from bca.services.models import Inspection, Service, ServiceApplication
from bca.services.pages.forms import RefusalForm, UploadForm, plan_asked_for
from bca.staff import Role, Staff, for_staff
from common.downloads import download
from common.errors import SaysoError


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def upload(request: HttpRequest, staff: Staff) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        content = form.cleaned_data["file"].read(applications.MAX_BYTES + 1)
        try:
            received = applications.receive(content, by=staff, now=timezone.now())
        except SaysoError as error:
            form.add_error("file", str(error))
        else:
            return redirect("services:application", received.id)
    return render(request, "bca/services/upload.html", {"form": form})


@require_GET
@for_staff(Role.OFFICER, changes=False)
def application(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    now, shown = timezone.now(), get_object_or_404(ServiceApplication, pk=pk)
    inspection, service = shown.inspections.order_by("requested_at").last(), shown.service
    approvers = list(inspection.approvals.values_list("officer", flat=True)) if inspection else []
    context = {
        "application": shown,
        "description": service,
        "facts": [*facts.public_facts(service), *facts.technical_facts(service)],
        "inspection": inspection,
        "checks": inspection and inspections.checks_of(inspection),
        "comparison": measured.comparison_of(inspection),
        "offer": measured.offer(),
        "approvals": len(approvers),
        "approvals_needed": settings.OFFICERS_TO_APPROVE,
        "has_approved": staff.id in approvers and len(approvers) < settings.OFFICERS_TO_APPROVE,
    }
    if Service.objects.filter(pk=shown.service_id).exists():
        listing = listing_of(shown.service_id, now=now)
        context |= {
            "listing": listing,
            "changes": facts.differences(listing.manifest.service, service),
            "old_threshold": inspections.threshold_found(listing.issued.inspection),
            "new_threshold": inspections.threshold_found(inspection),
        }
    try:
        approvals.grounds_for(shown, now=now)
    except SaysoError as error:
        context["obstacle"] = str(error)
    return render(request, "bca/services/application.html", context)


@require_POST
@for_staff(Role.OFFICER)
def inspect(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    inspections.inspect_application(pk, plan=plan_asked_for(request), by=staff, now=timezone.now())
    return redirect("services:application", pk)


@require_POST
@for_staff(Role.OFFICER)
def approve(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    report_sha256 = request.POST.get("report", "")
    issued = approvals.approve(pk, report_sha256=report_sha256, by=staff, now=timezone.now())
    if not issued:
        messages.success(request, "Your approval is recorded. Another officer must approve too.")
        return redirect("services:application", pk)
    messages.success(request, "Its manifest has been issued.")
    return redirect("services:service", issued.service_id)


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def refuse(request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    shown, form = get_object_or_404(ServiceApplication, pk=pk), RefusalForm(request.POST or None)
    if not form.is_valid():
        return render(request, "bca/services/refuse.html", {"application": shown, "form": form})
    applications.refuse(pk, reason=form.cleaned_data["reason"], by=staff, now=timezone.now())
    messages.success(request, "The application is refused.")
    return redirect("services:home")


@require_POST
@for_staff(Role.OFFICER)
def discard(request: HttpRequest, staff: Staff) -> HttpResponse:
    applications.discard_unopened(by=staff, now=timezone.now())
    messages.success(request, "The new applications are discarded. Their senders can apply again.")
    return redirect("services:home")


@require_GET
@for_staff(Role.OFFICER, changes=False)
def inspection(request: HttpRequest, _staff: Staff, pk: str) -> HttpResponse:
    shown = get_object_or_404(Inspection, pk=pk)
    context = {
        "inspection": shown,
        "checks": inspections.checks_of(shown),
        "comparison": measured.comparison_of(shown),
    }
    return render(request, "bca/services/inspection.html", context)


@require_POST
@for_staff(Role.OFFICER)
def stop(_request: HttpRequest, staff: Staff, pk: str) -> HttpResponse:
    inspections.stop(get_object_or_404(Inspection, pk=pk), by=staff, now=timezone.now())
    return redirect("services:inspection", pk)


@require_GET
@for_staff(Role.OFFICER, changes=False)
def report(_request: HttpRequest, _staff: Staff, pk: str) -> HttpResponse:
    shown = get_object_or_404(Inspection.objects.exclude(report=""), pk=pk)
    return download(shown.report, f"report-{shown.report_sha256[:8]}.json", "application/json")

"""The officers' pages: the authority's keys, rotating one, and revoking a certificate."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from bca.authority import inventory
from bca.authority.forms import RevocationForm
from bca.authority.issuance import RootOfflineError, is_online, newest
from bca.authority.models import Certificate
from bca.authority.offline import root_is_offline
from bca.authority.revocation import BadRevocationError, find_certificate, revoke_as
from bca.authority.rotation import ROTATABLE, key_name, rotate
from bca.staff import Role, Staff, for_staff

_ROLES = {key_name(role): role for role in ROTATABLE}


@require_safe
@for_staff(Role.OFFICER, changes=False)
def keys(request: HttpRequest, _staff: Staff) -> HttpResponse:
    return _overview(request)


@require_safe
@for_staff(Role.OFFICER, changes=False)
def find(request: HttpRequest, _staff: Staff) -> HttpResponse:
    serial = request.GET.get("serial", "")
    try:
        return redirect("bca:revoke_certificate", find_certificate(serial).serial)
    except BadRevocationError as error:
        return _overview(request, serial=serial, fault=str(error))


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def rotate_key(request: HttpRequest, staff: Staff, name: str) -> HttpResponse:
    if name not in _ROLES:
        raise Http404
    now = timezone.now()
    entry = inventory.describe(newest(_ROLES[name]), now)
    if request.method == "GET":
        return render(request, "bca/authority/rotate.html", {"entry": entry})
    with transaction.atomic():  # A double click rotates once.
        if request.POST.get("serial") == newest(_ROLES[name]).serial:
            rotate(_ROLES[name], by=staff, now=now)
    messages.success(request, f"The {entry.title.lower()} has been replaced.")
    return redirect("bca:keys")


@require_http_methods(["GET", "POST"])
@for_staff(Role.OFFICER)
def revoke_certificate(request: HttpRequest, staff: Staff, serial: str) -> HttpResponse:
    certificate, now = get_object_or_404(Certificate, serial=serial), timezone.now()
    entry, issuer = inventory.describe(certificate, now), certificate.issuer
    # Revoking a root undoes every signature, which is not for one officer's click.
    for_operator = issuer is None or not is_online(issuer)
    is_replaced = entry.name in _ROLES and entry.state == "in use"
    form = RevocationForm(request.POST if request.method == "POST" else None)
    if not for_operator and form.is_valid():
        reason, since = form.cleaned_data["reason"], form.cleaned_data["since"]
        try:
            revoke_as(staff, certificate, reason, since=since, now=now)
        except (BadRevocationError, RootOfflineError) as error:
            form.add_error(None, str(error))
        else:
            outcome = "revoked, and a new key is in use" if is_replaced else "revoked"
            messages.success(request, f"The {entry.title.lower()} is {outcome}.")
            return redirect("bca:keys")
    context = {
        "entry": entry,
        "form": form,
        "for_operator": for_operator,
        "is_replaced": is_replaced,
        "offline": root_is_offline(),
    }
    status = 400 if form.is_bound else 200
    return render(request, "bca/authority/revoke.html", context, status=status)


def _overview(request: HttpRequest, *, serial: str = "", fault: str = "") -> HttpResponse:
    now = timezone.now()
    context = {
        "current": inventory.current_keys(now),
        "former": inventory.former_keys(now),
        "warnings": inventory.warnings(now),
        "offline": root_is_offline(),
        "serial": serial,
        "fault": fault,
    }
    return render(request, "bca/authority/keys.html", context, status=400 if fault else 200)

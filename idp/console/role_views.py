"""The administrator's page of who holds which role."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from bca.staff import Role, Staff, for_staff
from idp.accounts import roles
from idp.accounts.guards import require_sign_in
from idp.accounts.models import Person
from idp.console.forms import RoleForm


@require_http_methods(["GET", "POST"])
@for_staff(Role.ADMINISTRATOR)
def staff_page(request: HttpRequest, staff: Staff) -> HttpResponse:
    form = RoleForm(request.POST or None)
    if form.is_valid():
        person, role = form.cleaned_data["email"], form.cleaned_data["role"]
        try:
            roles.grant_role(person, role, by=require_sign_in(request).person, now=timezone.now())
        except roles.RoleRefusedError as error:
            form.add_error("email", str(error))
        else:
            messages.success(request, f"{person.email} is now an {role}, and has been told.")
            return redirect("console:roles")
    context = {
        "form": form,
        "members": [(member, roles.staff_id(member)) for member in roles.members_of_staff()],
        "duties": roles.DUTIES.items(),
        "has_one_administrator": roles.holders(Role.ADMINISTRATOR).count() == 1,
    }
    return render(request, "idp/console/roles.html", context)


@require_http_methods(["GET", "POST"])
@for_staff(Role.ADMINISTRATOR)
def remove(request: HttpRequest, staff: Staff, pk: UUID, role: str) -> HttpResponse:
    member, by = get_object_or_404(Person, pk=pk), require_sign_in(request).person
    if role not in Role.values:
        raise Http404
    if request.method == "GET":
        return render(request, "idp/console/remove_role.html", {"member": member, "role": role})
    roles.remove_role(member, Role(role), by=by, now=timezone.now())
    messages.success(request, f"{member.email} is no longer an {role}.")
    return redirect(
        "portal:home" if (member, role) == (by, Role.ADMINISTRATOR) else "console:roles"
    )

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bca.staff import Role, Staff, for_staff


@for_staff(Role.AUDITOR, changes=False)
def home(request: HttpRequest, staff: Staff) -> HttpResponse:
    return render(request, "sayso/signed_in.html")

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "sayso/base.html")


def service(request: HttpRequest, pk: str) -> HttpResponse:
    return render(request, "sayso/base.html")

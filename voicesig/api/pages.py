"""The page on which a person manages their API keys and webhooks."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from common.errors import SaysoError
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.accounts.models import Person
from voicesig.api.keys import credentials
from voicesig.api.models import Delivery, Scope, Webhook
from voicesig.api.webhooks import endpoints

_DELIVERIES_SHOWN = 50


class KeyForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="Where it will be used, such as “Billing”.")
    scopes = forms.MultipleChoiceField(
        choices=Scope.choices,
        initial=Scope.values,
        error_messages={"required": "Choose at least one."},
    )


class WebhookForm(forms.Form):
    url = forms.CharField(label="Address", max_length=500, widget=forms.URLInput)


def _owner(request: HttpRequest) -> Person:
    require_fresh_sign_in(request)
    return require_sign_in(request).person


def _page(request: HttpRequest, **refused: forms.Form) -> HttpResponse:
    owner = _owner(request)
    failed = Q(deliveries__delivered_at=None, deliveries__tries__gt=0)
    webhooks = owner.webhooks.defer("secret").annotate(failures=Count("deliveries", filter=failed))
    context = {
        "keys": owner.api_keys.order_by("created_at"),
        "webhooks": webhooks.order_by("created_at"),
        "key_form": KeyForm(),
        "webhook_form": WebhookForm(),
        **refused,
    }
    return render(request, "voicesig/api/keys.html", context, status=400 if refused else 200)


@require_GET
@login_required
def home(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
@login_required
def create_key(request: HttpRequest) -> HttpResponse:
    owner, form = _owner(request), KeyForm(request.POST)
    if not form.is_valid():
        return _page(request, key_form=form)
    token = credentials.create_key(owner, **form.cleaned_data, now=timezone.now())
    return render(request, "voicesig/api/key_created.html", {"token": token, **form.cleaned_data})


@require_POST
@login_required
def revoke_key(request: HttpRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(_owner(request).api_keys, pk=pk)
    credentials.revoke_key(key)
    messages.success(request, f"The key “{key.name}” no longer works.")
    return redirect("api_keys")


@require_POST
@login_required
def add_webhook(request: HttpRequest) -> HttpResponse:
    owner, form = _owner(request), WebhookForm(request.POST)
    if not form.is_valid():
        return _page(request, webhook_form=form)
    try:
        secret = endpoints.add_webhook(owner, form.cleaned_data["url"], now=timezone.now())
    except SaysoError as refusal:
        form.add_error("url", str(refusal))
        return _page(request, webhook_form=form)
    context = {"secret": secret, **form.cleaned_data}
    return render(request, "voicesig/api/webhook_added.html", context)


def _own_webhook(request: HttpRequest, pk: int) -> Webhook:
    return get_object_or_404(_owner(request).webhooks, pk=pk)


@require_GET
@login_required
def webhook(request: HttpRequest, pk: int) -> HttpResponse:
    shown = _own_webhook(request, pk)
    rows = shown.deliveries.order_by("-created_at")
    if only_failures := "failures" in request.GET:
        rows = rows.filter(delivered_at=None)
    context = {
        "webhook": shown,
        "deliveries": rows[:_DELIVERIES_SHOWN],
        "only_failures": only_failures,
    }
    return render(request, "voicesig/api/webhook.html", context)


@require_POST
@login_required
def remove_webhook(request: HttpRequest, pk: int) -> HttpResponse:
    _own_webhook(request, pk).delete()
    messages.success(request, "The webhook is removed.")
    return redirect("api_keys")


@require_POST
@login_required
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    endpoints.send_test(_own_webhook(request, pk), now=timezone.now())
    messages.success(request, "A test is on its way. Load this page again to see how it went.")
    return redirect("api_webhook", pk)


@require_POST
@login_required
def send_again(request: HttpRequest, pk: UUID) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=pk, webhook__owner=_owner(request))
    endpoints.send_again(delivery, now=timezone.now())
    messages.success(request, "It is on its way. Load this page again to see how it went.")
    return redirect("api_webhook", delivery.webhook_id)

"""The notification log: every use of a person's voice, and the proof of each."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from bca.audit.errors import TamperedError, UncheckableError
from bca.audit.receipts import Receipt, check_receipt
from bca.authority.issuance import root_certificates
from bca.log.proofs import receipts
from bca.services.manifests import read_manifest
from common.downloads import download
from idp.accounts.guards import require_sign_in
from idp.accounts.models import Person
from idp.controls.pseudonyms import records_of_uses, services_knowing
from idp.portal.filters import UseFilter
from idp.portal.listing import page_of, uses_of
from idp.voice.models import VoiceUse


@dataclass(frozen=True, slots=True)
class CheckedProof:
    receipt: Receipt
    fault: str  # Empty if it holds.


@require_GET
@login_required
def activity(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    form = UseFilter(request.GET, person=person)
    context = {
        "form": form,
        "page": page_of(form.apply(uses_of(person)), request.GET.get("page")),
        "audit_ids": [(each, person.alias(each.id)) for each in services_knowing(person)],
    }
    return render(request, "idp/portal/activity.html", context, status=400 if form.errors else 200)


@require_GET
@login_required
def entry(request: HttpRequest, use_id: str) -> HttpResponse:
    use = own_use(require_sign_in(request).person, use_id)
    context = {
        "use": use,
        "manifest": read_manifest(use.manifest),
        "proofs": [_checked(each) for each in _receipts(use, now=timezone.now())],
        "reported": use.person.hold_changes.filter(use=use.id).first(),
    }
    return render(request, "idp/portal/entry.html", context)


@require_GET
@login_required
def proof(request: HttpRequest, use_id: str, index: int) -> HttpResponse:
    use = own_use(require_sign_in(request).person, use_id)
    for receipt in _receipts(use, now=timezone.now()):
        if receipt.index == index:
            content = receipt.model_dump_json(indent=2)
            return download(content, f"proof-{index}.json", "application/json")
    raise Http404


def own_use(person: Person, use_id: str) -> VoiceUse:
    return get_object_or_404(uses_of(person), pk=use_id)


def _receipts(use: VoiceUse, *, now: datetime) -> list[Receipt]:
    return receipts(records_of_uses([use.id]), now=now)


def _checked(receipt: Receipt) -> CheckedProof:
    try:
        check_receipt(receipt, roots=root_certificates())
    except (TamperedError, UncheckableError) as error:
        return CheckedProof(receipt, str(error))
    return CheckedProof(receipt, "")

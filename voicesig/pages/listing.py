"""The list of what waits for whom, and adding a document."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_GET, require_http_methods

from common.errors import SaysoError
from common.uploads import allow_upload
from idp.accounts.guards import require_sign_in
from voicesig.documents.intake import MAX_BYTES, MAX_PAGES, converts_docx
from voicesig.pages.keys import keyring
from voicesig.requests import access, drafts
from voicesig.requests.errors import BadDraftError
from voicesig.requests.models import Party
from voicesig.requests.states import Status

PER_PAGE = 20


@require_GET
@login_required
def home(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    own_turns = access.parties_of(person).filter(
        role=Party.Role.SIGNER, signed_at=None, request__status=Status.OPEN
    )
    for_me = Q(pk__in=own_turns.values("request"))
    under_way = Q(status__in=[Status.OPEN, Status.FINISHING])
    tabs = {
        "": ("All", Q()),
        "me": ("Waiting for you", for_me),
        "others": ("Waiting for others", under_way & ~for_me),
        "drafts": ("Drafts", Q(status=Status.DRAFT)),
        "ended": ("Ended", Q(closed_at__isnull=False)),
    }
    tab = request.GET.get("show", "") if request.GET.get("show") in tabs else ""
    found = access.visible_to(person).filter(tabs[tab][1])
    if words := request.GET.get("q", "").replace("\0", "").strip()[:200]:
        named = Party.objects.filter(Q(name__icontains=words) | Q(email__icontains=words))
        found = found.filter(Q(title__icontains=words) | Q(pk__in=named.values("request")))
    listed = found.select_related("sender").prefetch_related("parties").defer("pages", "terms")
    page = Paginator(listed.order_by("-created_at"), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "tabs": {name: label for name, (label, _) in tabs.items()},
        "tab": tab,
        "words": words,
        "page": page,
        "own_turns": set(own_turns.values_list("request", flat=True)),
        "keyring": keyring(request),
    }
    return render(request, "voicesig/home.html", context)


@csrf_exempt  # Until the size has been checked: looking for the token reads the whole upload.
@require_http_methods(["GET", "POST"])
@login_required
def upload(request: HttpRequest, request_id: UUID | None = None) -> HttpResponse:
    """With `request_id`, the new draft takes over the people and options of that request."""
    allow_upload(request, max_bytes=MAX_BYTES)
    return _upload(request, request_id)


@csrf_protect
def _upload(request: HttpRequest, request_id: UUID | None) -> HttpResponse:
    person = require_sign_in(request).person
    earlier = access.sent_request(person, request_id) if request_id else None
    context: dict[str, object] = {
        "earlier": earlier,
        "docx": converts_docx(),
        "max_bytes": MAX_BYTES,
        "max_mib": MAX_BYTES // 2**20,
        "max_pages": MAX_PAGES,
    }
    if request.method == "GET":
        return render(request, "voicesig/upload.html", context)
    try:
        if not (files := request.FILES.getlist("document")):
            raise BadDraftError("Choose a file.")
        name, now = files[0].name or "", timezone.now()
        draft = drafts.create_draft(person, files[0].read(), filename=name, now=now)
    except SaysoError as refusal:
        context["refusal"] = str(refusal)
        return render(request, "voicesig/upload.html", context, status=refusal.status)
    if earlier:
        drafts.copy_people_and_options(earlier, to=draft)
    return redirect("documents:people", draft.id)

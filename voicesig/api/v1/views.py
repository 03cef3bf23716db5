from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from voicesig.api.errors import NoSuchPartyError
from voicesig.api.idempotency import Effect
from voicesig.api.keys import limits
from voicesig.api.rest.paging import PageQuery, page_of
from voicesig.api.rest.parsing import Strict, checked
from voicesig.api.rest.refusals import about
from voicesig.api.rest.views import ApiView
from voicesig.api.v1 import answers, composing, shapes
from voicesig.api.v1.answers import RequestSerializer
from voicesig.documents.intake import MAX_BYTES
from voicesig.requests import access, changes, drafts, files, sending
from voicesig.requests.models import Party, SigningRequest

_FILTERS = {
    "status": "status__in",
    "email": "parties__email__iexact",
    "title": "title__icontains",
    "created_after": "created_at__gt",
    "created_before": "created_at__lt",
}


class Requests(ApiView):
    max_body_bytes = MAX_BYTES * 7 // 5 + ApiView.max_body_bytes  # Base64, with line breaks.

    @extend_schema(
        "listRequests", parameters=[shapes.RequestQuery], responses=answers.RequestPageSerializer
    )
    def get(self, request: Request) -> Response:
        """List the requests of the key's owner, newest first."""
        query = checked(shapes.RequestQuery, request.query_params)
        wanted = {lookup: query[name] for name, lookup in _FILTERS.items() if query.get(name)}
        return page_of(
            self.owner.sent_requests.filter(**wanted).prefetch_related("parties"),
            request,
            limit=query["limit"],
            order=("-created_at", "-id"),
            shape=answers.RequestSummarySerializer,
        )

    @extend_schema(
        "createRequest", request=shapes.NewRequestSerializer, responses={201: RequestSerializer}
    )
    def post(self, request: Request) -> Response:
        """Make a draft, or with `send` a sent request. A refusal leaves nothing behind."""

        def prepare() -> Effect:
            wanted, now = checked(shapes.NewRequestSerializer, request.data), timezone.now()
            limits.count(self.owner, limits.UPLOADS, now=now)
            store = composing.prepare_request(self.owner, wanted, now=now)
            return lambda: RequestSerializer(store()).data

        return self.once(prepare, status=201)


class RequestView(ApiView):
    def own_request(self) -> SigningRequest:
        return access.sent_request(self.owner, self.kwargs["request_id"])

    def own_party(self, request: SigningRequest) -> Party:
        if party := request.parties.filter(pk=self.kwargs["party_id"]).first():
            return party
        raise NoSuchPartyError("This request has no signer or copy with that id.")

    def change_once(self, change: Callable[[SigningRequest], None]) -> Response:
        def effect() -> Any:
            change(request := self.own_request())
            return RequestSerializer(request).data

        return self.once(lambda: effect)


class OneRequest(RequestView):
    @extend_schema("getRequest", responses=RequestSerializer)
    def get(self, request: Request, **_: UUID) -> Response:
        """Read a request, with its terms and each signer's statement and signing URL."""
        return Response(RequestSerializer(self.own_request()).data)

    @extend_schema("editDraft", request=shapes.DraftSerializer, responses=RequestSerializer)
    def patch(self, request: Request, **_: UUID) -> Response:
        """Change a draft."""
        draft = self.own_request()
        composing.edit_draft(draft, checked(shapes.DraftSerializer, request.data))
        return Response(RequestSerializer(draft).data)

    @extend_schema("deleteDraft", responses={204: None})
    def delete(self, request: Request, **_: UUID) -> Response:
        """Delete a draft. What has been sent can only be voided."""
        drafts.delete_draft(self.own_request())
        return Response(status=204)


class Send(RequestView):
    @extend_schema("sendRequest", request=None, responses=RequestSerializer)
    def post(self, request: Request, **_: UUID) -> Response:
        """Send a draft, which fixes its document and statements and invites its signers."""

        def prepare() -> Effect:
            checked(Strict, request.data)
            with transaction.atomic():  # So that the layout and the file are of one moment.
                draft = self.own_request()
                layout, pdf = sending.layout_of(draft), files.current_pdf(draft)
            original = sending.make_original(pdf, layout)

            def effect() -> Any:
                sending.send_original(draft, layout, original, now=timezone.now())
                return RequestSerializer(draft).data

            return effect

        return self.once(prepare)


class Void(RequestView):
    @extend_schema("voidRequest", request=shapes.VoidSerializer, responses=RequestSerializer)
    def post(self, request: Request, **_: UUID) -> Response:
        """Withdraw a request that is out for signing."""

        def void(sent: SigningRequest) -> None:
            reason = checked(shapes.VoidSerializer, request.data)["reason"]
            changes.void(sent, reason, now=timezone.now())

        return self.change_once(void)


class Remind(RequestView):
    @extend_schema("remindSigner", request=None, responses=RequestSerializer)
    def post(self, request: Request, **_: UUID) -> Response:
        """E-mail a signer who is awaited, at most once an hour."""

        def remind(sent: SigningRequest) -> None:
            checked(Strict, request.data)
            changes.remind(self.own_party(sent), now=timezone.now())

        return self.change_once(remind)


class Correct(RequestView):
    @extend_schema(
        "correctAddress", request=shapes.CorrectionSerializer, responses=RequestSerializer
    )
    def post(self, request: Request, **_: UUID) -> Response:
        """Move a signer or a copy to another address. The old one loses its access."""

        def correct(sent: SigningRequest) -> None:
            email = checked(shapes.CorrectionSerializer, request.data)["email"]
            with about("email"):
                changes.correct_address(self.own_party(sent), email, now=timezone.now())

        return self.change_once(correct)


class Events(RequestView):
    @extend_schema("listEvents", parameters=[PageQuery], responses=answers.EventPageSerializer)
    def get(self, request: Request, **_: UUID) -> Response:
        """List what has happened to a request, oldest first."""
        return page_of(
            self.own_request().events.all(),
            request,
            limit=checked(PageQuery, request.query_params)["limit"],
            order=("id",),
            shape=answers.EventSerializer,
        )

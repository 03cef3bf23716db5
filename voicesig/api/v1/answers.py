"""What a provider is told."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.errors import SaysoError
from voicecore.statements import Statement
from voicesig.api.rest.paging import Page
from voicesig.api.v1.shapes import BoxSerializer, TermSerializer
from voicesig.requests.drafts import statement_for
from voicesig.requests.models import Event, Party, SigningRequest

_PARTY_STATES = ["queued", "invited", "opened", "signed", "declined"]


class PartySerializer(serializers.Serializer[Party]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    email = serializers.CharField()
    state = serializers.ChoiceField(_PARTY_STATES, help_text="`queued` until it is their turn.")


class SignerSummarySerializer(PartySerializer):
    signed_at = serializers.DateTimeField(allow_null=True)
    signing_url = serializers.SerializerMethodField(
        help_text="Where to send the signer once they are invited. Null in a draft."
    )

    def get_signing_url(self, signer: Party) -> str | None:
        return settings.PUBLIC_URL + signer.signing_path if signer.request.sent_at else None


class SignerSerializer(SignerSummarySerializer):
    box = BoxSerializer(allow_null=True)
    statement = serializers.SerializerMethodField(
        help_text="What they read aloud, before the date and some fresh words are added."
    )
    statement_problem = serializers.SerializerMethodField(
        help_text="Why a draft has no statement, and so cannot be sent yet."
    )

    def get_statement(self, signer: Party) -> str | None:
        return _statement_or_problem(signer)[0]

    def get_statement_problem(self, signer: Party) -> str | None:
        return _statement_or_problem(signer)[1]


def _statement_or_problem(signer: Party) -> tuple[str | None, str | None]:
    if signer.statement:
        return Statement.from_json(signer.statement).display, None
    try:
        return statement_for(signer.request, signer.name).display, None
    except SaysoError as problem:
        return None, str(problem)


def _in_role(request: SigningRequest, role: Party.Role) -> list[Party]:
    return [party for party in request.parties.all() if party.role == role]  # Uses a prefetch.


class RequestSummarySerializer(serializers.Serializer[SigningRequest]):
    id = serializers.UUIDField()
    status = serializers.ChoiceField(SigningRequest.Status.choices)
    title = serializers.CharField()
    signers = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()
    sent_at = serializers.DateTimeField(allow_null=True)
    expires_at = serializers.DateTimeField(allow_null=True)
    closed_at = serializers.DateTimeField(allow_null=True)

    @extend_schema_field(SignerSummarySerializer(many=True))
    def get_signers(self, request: SigningRequest) -> Any:
        return [SignerSummarySerializer(each).data for each in _in_role(request, Party.Role.SIGNER)]


class PageSizeSerializer(serializers.Serializer[Any]):
    """In points, as the page is shown."""

    width = serializers.FloatField()
    height = serializers.FloatField()


class RequestSerializer(RequestSummarySerializer):
    copies = serializers.SerializerMethodField()
    terms = serializers.SerializerMethodField()
    message = serializers.CharField(allow_blank=True)
    in_order = serializers.BooleanField()
    voice_required = serializers.BooleanField()
    expires_in_days = serializers.IntegerField()
    remind_every_days = serializers.IntegerField()
    return_url = serializers.CharField(allow_blank=True)
    pages = PageSizeSerializer(many=True)
    notices = serializers.ListField(
        child=serializers.CharField(), help_text="What had to be changed in the upload."
    )
    closing_reason = serializers.CharField(help_text="Why it was declined or voided.")
    original_sha256 = serializers.CharField(help_text="Of the PDF as it was sent. Empty before.")
    final_sha256 = serializers.CharField(help_text="Of the completed PDF. Empty before.")

    @extend_schema_field(SignerSerializer(many=True))
    def get_signers(self, request: SigningRequest) -> Any:
        return [SignerSerializer(each).data for each in _in_role(request, Party.Role.SIGNER)]

    @extend_schema_field(PartySerializer(many=True))
    def get_copies(self, request: SigningRequest) -> Any:
        return [PartySerializer(each).data for each in _in_role(request, Party.Role.COPY)]

    @extend_schema_field(TermSerializer(many=True))
    def get_terms(self, request: SigningRequest) -> Any:
        return [
            {**each.term.model_dump(mode="json"), "read_aloud": each.read_aloud}
            for each in request.key_terms
        ]


class EventSerializer(serializers.Serializer[Event]):
    id = serializers.IntegerField(help_text="Higher for a later event.")
    kind = serializers.ChoiceField(Event.Kind.choices)
    at = serializers.DateTimeField()
    party_id = serializers.UUIDField(allow_null=True)
    who = serializers.CharField(help_text="As they were addressed at the time.")
    detail = serializers.CharField()


class RequestPageSerializer(Page):
    results = RequestSummarySerializer(many=True)


class EventPageSerializer(Page):
    results = EventSerializer(many=True)

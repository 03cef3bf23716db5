"""What a provider sends. Only form is checked here: the rules are the use cases'."""

import base64
from typing import Any

import pydantic
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from voicecore.statements import Kind
from voicesig.api.rest.paging import PageQuery
from voicesig.api.rest.parsing import Strict
from voicesig.documents.geometry import Box
from voicesig.documents.intake import MAX_BYTES
from voicesig.requests import drafts
from voicesig.requests.models import SigningRequest
from voicesig.requests.typed import MAX_MESSAGE

TERM_KINDS = [kind.value for kind in Kind]
_USUAL = drafts.Options()


@extend_schema_field({"type": "string", "contentEncoding": "base64", "minLength": 1})
class Base64Field(serializers.Field[bytes, Any, str, Any]):
    def to_internal_value(self, data: Any) -> bytes:
        try:
            # Some encoders break lines.
            return base64.b64decode(data.replace("\r", "").replace("\n", ""), validate=True)
        except (AttributeError, ValueError):
            raise serializers.ValidationError("This must be text in base64.") from None


class UploadSerializer(Strict):
    filename = serializers.CharField(max_length=255)
    content = Base64Field(help_text=f"A PDF or DOCX file of {MAX_BYTES // 2**20} MiB at most.")


class BoxSerializer(Strict):
    """A rectangle, in fractions of the page as it is shown, from its top left corner."""

    page = serializers.IntegerField(min_value=0, help_text="The first page is 0.")
    x = serializers.FloatField(min_value=0, max_value=1)
    y = serializers.FloatField(min_value=0, max_value=1)
    width = serializers.FloatField(min_value=0, max_value=1)
    height = serializers.FloatField(min_value=0, max_value=1)

    def validate(self, attrs: dict[str, Any]) -> Box:
        try:
            return Box(**attrs)
        except pydantic.ValidationError:
            raise serializers.ValidationError(
                "A box needs a size, and must lie on the page."
            ) from None


class TermSerializer(Strict):
    kind = serializers.ChoiceField(TERM_KINDS)
    text = serializers.CharField(max_length=500, help_text="As written: “€1.250,50”.")
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=100, allow_blank=True, default="", help_text="Such as “fee” or “start date”."
    )
    read_aloud = serializers.BooleanField(default=True)


class RecipientSerializer(Strict):
    name = serializers.CharField(max_length=150)
    email = serializers.EmailField(max_length=254)


class NewSignerSerializer(RecipientSerializer):
    box = BoxSerializer(
        required=False, allow_null=True, help_text="Without one, they sign on an added page."
    )


def _list_of(shape: type[Strict], most: int, help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=shape(), max_length=most, required=False, help_text=help_text
    )


class DraftSerializer(Strict):
    """A field that is left out stays as it is. A list that is given replaces the old one."""

    terms = _list_of(TermSerializer, drafts.MAX_TERMS, "Exactly one is the title.")
    signers = _list_of(NewSignerSerializer, drafts.MAX_PARTIES, "In the order of signing.")
    copies = _list_of(RecipientSerializer, drafts.MAX_PARTIES, "They get the completed document.")
    message = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_MESSAGE,
        help_text="For the signers.",
    )
    in_order = serializers.BooleanField(
        required=False, help_text="Invite each signer once the one before has signed."
    )
    voice_required = serializers.BooleanField(
        required=False, help_text="True at first. If false, a signer may leave the voice out."
    )
    expires_in_days = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=drafts.MAX_DAYS,
        help_text=f"From sending. {_USUAL.expires_in_days} at first.",
    )
    remind_every_days = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=drafts.MAX_DAYS,
        help_text=f"{_USUAL.remind_every_days} at first, and 0 for never.",
    )
    return_url = serializers.CharField(
        required=False, allow_blank=True, max_length=2000, help_text="Where a signer goes after."
    )


class NewRequestSerializer(DraftSerializer):
    """Without `terms`, the draft gets those that Sayso proposes from the document."""

    document = UploadSerializer()
    send = serializers.BooleanField(default=False, help_text="Send it at once. Needs `terms`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["send"] and "terms" not in attrs:
            advice = "Give the terms, or make a draft and read the proposed ones before sending."
            raise serializers.ValidationError({"terms": advice})
        return attrs


class VoidSerializer(Strict):
    reason = serializers.CharField(max_length=MAX_MESSAGE, help_text="The parties see it.")


class CorrectionSerializer(Strict):
    email = serializers.EmailField(max_length=254)


class RequestQuery(PageQuery):
    status = serializers.ListField(
        child=serializers.ChoiceField(SigningRequest.Status.choices),
        required=False,
        help_text="May be given more than once.",
    )
    email = serializers.EmailField(required=False, help_text="Of a signer or a copy.")
    title = serializers.CharField(required=False, max_length=200, help_text="A part of it.")
    created_after = serializers.DateTimeField(required=False)
    created_before = serializers.DateTimeField(required=False)

"""Reading a call's JSON, within limits and without guessing."""

from collections.abc import Mapping, ValuesView
from typing import IO, Any

from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.utils import json

from voicesig.api.errors import BadJsonError, BodyTooLargeError

_MOST_VALUES = 20_000  # Megabytes of “[],” would take thirty times their size in memory.
_DEEPEST = 10
_JSON_TYPES: dict[type, tuple[tuple[type, ...], str]] = {
    serializers.BooleanField: ((bool,), "true or false"),
    serializers.IntegerField: ((int, float), "a number"),
    serializers.FloatField: ((int, float), "a number"),
    serializers.CharField: ((str,), "text"),
}


class BoundedJsonParser(BaseParser):
    """The view has already refused a body that is too long for it."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            text = stream.read().decode("utf-8-sig")
            if sum(map(text.count, ",[{")) > _MOST_VALUES:
                raise BodyTooLargeError(f"The body has more than {_MOST_VALUES:,} values.")
            data = json.loads(text)
        except (ValueError, OSError) as error:
            raise BadJsonError(f"The body is not JSON in UTF-8: {error}.") from None
        except RecursionError:
            raise BadJsonError("The body is nested too deeply.") from None
        if not isinstance(data, dict):
            raise BadJsonError("The body must be a JSON object.")
        if _is_too_deep(data):
            raise BadJsonError("The body is nested too deeply.")
        return data


def _is_too_deep(data: object) -> bool:
    """What only just parses could exhaust the stack later on."""
    level = [data]
    for _ in range(_DEEPEST):
        lists = [each.values() if isinstance(each, dict) else each for each in level]
        level = [inner for each in lists if isinstance(each, list | ValuesView) for inner in each]
    return bool(level)


class Strict(serializers.Serializer[Any]):
    # DRF drops a misspelt field and takes "no" for false. In a contract, neither may pass.

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return super().to_internal_value(data)
        faults: dict[str, Any] = {}
        try:
            checked = super().to_internal_value(data)
        except serializers.ValidationError as error:
            faults.update(serializers.as_serializer_error(error))
        for name, value in data.items():
            if fault := self._fault(name, value):
                faults[name[:100]] = [fault]
        if faults:
            raise serializers.ValidationError(faults)
        return checked

    def _fault(self, name: str, value: object) -> str | None:
        if name not in self.fields:
            return "There is no such field."
        for field_class, (json_types, wanted) in _JSON_TYPES.items():
            is_wrong = value is not None and type(value) not in json_types
            if is_wrong and isinstance(self.fields[name], field_class):
                return f"This must be {wanted}."
        return None


class Query(serializers.Serializer[Any]):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A misspelt or empty filter would otherwise match everything.
        for name, value in self.initial_data.items():
            if name not in self.fields:
                raise serializers.ValidationError({name[:100]: "There is no such parameter."})
            if not value:
                raise serializers.ValidationError({name: "This may not be empty."})
        return attrs


def checked(shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)

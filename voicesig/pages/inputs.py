"""Reading what a page's script sends."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from common.errors import SaysoError

M = TypeVar("M", bound=BaseModel)


class BadInputError(SaysoError):
    code = "bad_input"


def parsed(kind: type[M], json_text: str | bytes) -> M:
    try:
        return kind.model_validate_json(json_text)
    except ValidationError:
        raise BadInputError("The page sent something unexpected. Load it again.") from None

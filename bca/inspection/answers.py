"""What a service declares that it says, and what it did say during a visit."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from joserfc.util import json_b64decode

from bca.inspection.reports import FaultError
from bca.inspection.visits import Answer, Visit
from bca.protocol.messages import Category, Message, Ticket, Verdict

_NEEDED = (Category.ENROL, Category.VERIFY, Category.ERASE)
_HEADER = ("alg", "typ", "kid")
_REASON = re.compile("[a-z_]{1,40}")  # With no digits, it cannot carry a score.


def schemas(visit: Visit) -> str:
    """Compare their fields. Running a stranger's schema would run its patterns and references."""
    service = visit.service
    if missing := [each for each in _NEEDED if not service.function(each)]:
        raise FaultError(f"It does not declare these functions: {', '.join(missing)}.")
    _require_like("input", service.input_schema, Ticket)
    _require_like("output", service.output_schema, Verdict)
    return "Its schemas have the fields of a ticket and of a verdict, and no others."


def _require_like(side: str, schema: dict[str, Any], kind: type[Message]) -> None:
    ours, fields = kind.model_json_schema(), schema.get("properties")
    if schema.get("type") != "object" or not isinstance(fields, dict):
        raise FaultError(f"Its {side} schema is not the JSON Schema of an object.")
    if missing := [name for name in ours["required"] if name not in fields]:
        raise FaultError(f"Its {side} schema lacks {_listed(missing)}.")
    _require_only(fields, ours["properties"], f"Its {side} schema")
    for name, field in fields.items():
        expected = ours["properties"][name].get("type")
        if not isinstance(field, dict) or (expected and field.get("type", expected) != expected):
            raise FaultError(f"Its {side} schema gives {name} another type than the protocol does.")


def no_biometric_data(visit: Visit) -> str:
    for text in visit.upload_answers:
        if json.loads(text) != {"status": "done"}:
            raise FaultError("Its answer to a recording tells the browser more than “done”.")
    for answer in visit.answers:
        _require_bare(answer)
    return f"Its {len(visit.answers)} signed answers held only the protocol's fields."


def _require_bare(answer: Answer) -> None:
    message = answer.message
    header, claims = (json_b64decode(part.encode()) for part in answer.token.split(".")[:2])
    _require_only(header, _HEADER, "An answer's header")
    _require_only(claims, type(message).model_fields, "An answer")
    if len(str(header.get("kid"))) > 100:
        raise FaultError("An answer's `kid` is longer than 100 characters.")
    if not isinstance(message, Verdict):
        return
    if message.reason and not _REASON.fullmatch(message.reason):
        raise FaultError("A verdict's reason is not a plain word, so it could carry a score.")
    takes = message.faulty_takes
    names_takes = len(set(takes)) == len(takes) and set(takes) <= set(
        range(len(message.audio_sha256))
    )
    if message.adapted:
        raise FaultError("It says that it adapted a voiceprint on an inspection ticket.")
    if message.seal or message.missed_phrases or not names_takes:
        raise FaultError("A verdict holds numbers that its ticket gives no cause for.")


def _require_only(fields: Iterable[str], allowed: Collection[str], holder: str) -> None:
    if extra := [name for name in fields if name not in allowed]:
        raise FaultError(f"{holder} has {_listed(extra)}, which the protocol does not allow.")


def _listed(names: list[str]) -> str:
    return ", ".join(ascii(name[:40]) for name in names[:5])

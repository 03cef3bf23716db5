"""A record's body as rows to read, with links to whatever they name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.urls import reverse

from bca.console.names import Names, in_words

_LONGEST = 200  # Tokens and certificates are left to the body as it is stored.
_TIMES = ("expires", "since")
_SEARCHES = {
    "pseudonym": ("audit:records", "id"),
    "use": ("audit:records", "id"),
    "consent": ("audit:records", "id"),
    "service": ("audit:records", "service"),
    "requester": ("audit:records", "requester"),
    "subject_id": ("audit:certificates", "id"),
    "certificate_sha256": ("audit:certificates", "id"),
}
_PAGES = {"manifest": "audit:manifest", "serial": "audit:certificate"}


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    value: str
    name: str = ""
    link: str = ""


def explained(body: Mapping[str, object], names: Names) -> list[Field]:
    return list(_fields(body, names))


def _fields(body: Mapping[str, object], names: Names) -> Iterator[Field]:
    for key, value in body.items():
        label, text = in_words(key).replace("sha256", "SHA-256"), str(value)
        if value in (None, "") or len(text) > _LONGEST:
            continue
        if key in _TIMES and isinstance(value, int):
            yield Field(label, f"{datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M:%S} UTC")
        elif key in ("service", "requester"):
            name = (names.services if key == "service" else names.requesters).get(text, "")
            yield Field(label, text, name, _link(key, text) if name else "")
        else:
            yield Field(label, text, link=_link(key, text))


def _link(key: str, value: str) -> str:
    if key in _PAGES and value.isascii() and value.isalnum():
        return reverse(_PAGES[key], args=[value])
    if key in _SEARCHES:
        page, parameter = _SEARCHES[key]
        return reverse(page, query={parameter: value})
    return ""

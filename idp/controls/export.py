"""Everything held about a person, as a zip that is written while it downloads."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.template.loader import render_to_string

from common.errors import SaysoError
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.controls.hooks import File, holdings
from idp.controls.models import lock_controls

BETWEEN_DOWNLOADS = timedelta(minutes=1)


class TooSoonError(SaysoError):
    code = "export_too_soon"
    status = 429


def export_data(person: Person, *, now: datetime) -> Iterator[bytes]:
    with transaction.atomic():
        controls = lock_controls(person)
        if controls.exported_at and now - controls.exported_at < BETWEEN_DOWNLOADS:
            raise TooSoonError("You have only just downloaded your data. Try again in a minute.")
        controls.exported_at = now
        controls.save()
        notify(person, "Your data has been downloaded", "data_downloaded")
    guide = ("README.txt", render_to_string("idp/portal/export_guide.txt", {"at": now}).encode())
    files = chain([guide], *(holding.export(person, now) for holding in holdings()))
    return _zipped(files, now=now)


class _Pipe(io.RawIOBase):
    """Cannot seek, so `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _zipped(files: Iterable[File], *, now: datetime) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, content in files:
            entry = zipfile.ZipInfo(path, now.timetuple()[:6])
            archive.writestr(entry, _encoded(content), zipfile.ZIP_DEFLATED)
            yield pipe.drain()
    yield pipe.drain()


def _encoded(content: object) -> bytes:
    if isinstance(content, bytes):
        return content
    return f"{json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)}\n".encode()

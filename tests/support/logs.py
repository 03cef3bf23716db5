"""Exporting the log and checking it, as an auditor does."""

import json
from io import BytesIO

from django.utils import timezone

from bca.audit.verify import verify
from bca.authority.issuance import root_certificates
from bca.log.export import export_chunks


def exported():
    return [json.loads(line) for line in b"".join(export_chunks(now=timezone.now())).splitlines()]


def as_file(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def audited(lines, **options):
    return verify(BytesIO(as_file(lines)), **{"roots": root_certificates()} | options)

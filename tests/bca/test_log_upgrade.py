"""A log from before checkpoints gains its tree and its searchable fields, and keeps its leaves."""

import json
from datetime import UTC, datetime

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from bca.authority.issuance import ensure_authority
from bca.log import format as log_format
from bca.log.models import Record
from tests.support.logs import audited, exported

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
RELEASED = ("bca", "0002_signers_and_revocation")
USE = {"use": "u1", "pseudonym": "ada", "service": "s", "category": "verify"}
RECORDS = [
    ("use.requested", USE | {"requester": "bank", "consent": "c", "manifest": "m"}),
    ("use.concluded", USE | {"outcome": "accept"}),
    ("signature.made", {"original_sha256": "abc", "use": None}),
]


def migrate(*targets):
    executor = MigrationExecutor(connection)
    return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps


def test_released_records_can_be_searched_and_proved(transactional_db):
    try:
        old = migrate(RELEASED)
        for index, (kind, body) in enumerate(RECORDS):
            text, salt = json.dumps(body), bytes(32)
            old.get_model("bca", "Record").objects.create(
                type=kind,
                time=NOON,
                salt=salt,
                body=text,
                commitment=log_format.commit(salt, text),
                index=index if index < 2 else None,
            )
        old.get_model("bca", "LogHead").objects.create(pk=1, size=2)
    finally:
        migrate()

    found = Record.objects.order_by("id").values_list("about", "pseudonym", "requester", "outcome")
    assert list(found) == [
        ("u1", "ada", "bank", ""),
        ("u1", "ada", "bank", "accept"),
        ("abc", "", "", ""),
    ]
    ensure_authority(demo=False, now=timezone.now())
    log = exported()
    assert [(line["type"], json.loads(line["body"])) for line in log[:3]] == RECORDS
    assert audited(log).checkpoint.size == len(log)

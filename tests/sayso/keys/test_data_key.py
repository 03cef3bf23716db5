import json
import os
import re
import threading
from pathlib import Path

import pytest
from django.db import connection

from benchmarks.places import REPOSITORY
from common import reencryption
from common.models import Job
from common.reencryption import encrypted_columns
from sayso.rotation import data
from tests.support import journeys, pki, signing
from verifier.models import StoredVoiceprint


def key_ids_in_use():
    found = set()
    with connection.cursor() as cursor:
        for model, column in encrypted_columns():
            query = f"SELECT {column} FROM {model._meta.db_table} WHERE {column} IS NOT NULL"
            found |= {value[1:5].hex() for (value,) in cursor.execute(query).fetchall()}
    return found


def held_keys(settings):
    instance = json.loads((settings.HOME_FOLDER / "instance.json").read_text())
    return [data.key_id(key) for key in instance["data_keys"]]


def fill(count, size=10):
    contents = [os.urandom(size) for _ in range(count)]
    jobs = [Job(kind="test", payload=each, due_at=pki.now()) for each in contents]
    return dict(zip((job.pk for job in Job.objects.bulk_create(jobs)), contents, strict=True))


def stored():
    return dict(Job.objects.filter(kind="test").values_list("pk", "payload"))


def test_everything_opens_once_the_former_key_is_gone(keys, settings, wait):
    ada, request = signing.Participant(signing.ADA), signing.sent(signing.ADA)
    ada.sign_document(request)
    totp_key, recovery_codes = journeys.add_totp(ada.visitor)
    voiceprint, (former,) = StoredVoiceprint.objects.get().model, held_keys(settings)
    keys("rotate", "data")
    assert "Try again in" in keys("forget", "data", refused=True)
    wait(seconds=61)
    keys("forget", "data")
    assert key_ids_in_use() == set(held_keys(settings)) != {former}
    assert StoredVoiceprint.objects.get().model == voiceprint
    assert signing.verified(request).status == "valid"
    for code in (journeys.totp_code(totp_key), recovery_codes[0]):
        visitor = journeys.sign_in()
        visitor.press("Confirm", code=code)
        assert visitor.response.url.path == "/portal/"


def test_only_fields_and_allauths_adapter_encrypt():
    """Anything else would be missed by a rotation, and lost with the former key."""
    calls = re.compile(r"encrypt\(.*context=")
    sources = (path for path in REPOSITORY.glob("[!.]*/**/*.py") if "tests" not in path.parts)
    found = {path.relative_to(REPOSITORY) for path in sources if calls.search(path.read_text())}
    assert found == {Path("common/encryption.py"), Path("idp/accounts/adapters.py")}


def test_batches_are_bounded_and_an_interrupted_rotation_is_finished(keys, settings, monkeypatch):
    monkeypatch.setattr(reencryption, "BATCH_BYTES", 25_000)
    contents = fill(450) | fill(5, size=10_000)
    data.begin_rotation(pki.now())
    batches = data.reencrypt()
    assert next(batches).moved == reencryption.BATCH_ROWS
    batches.close()
    assert len(key_ids_in_use()) == 2
    assert stored() == contents
    assert "re-encrypting" in keys("list")
    rest = [each.moved for each in reencryption.reencrypt_columns() if "job" in each.column]
    assert rest == [200, 52, 2, 1]
    assert "Finishing" in keys("rotate", "data")
    assert (len(held_keys(settings)), key_ids_in_use()) == (2, {held_keys(settings)[0]})
    assert stored() == contents


def test_no_write_is_lost_to_a_rotation_beside_it(keys, settings):
    contents, done = fill(1000), threading.Event()

    def write():
        while not done.wait(0.001):
            key = list(contents)[int.from_bytes(os.urandom(4)) % len(contents)]
            contents[key] = os.urandom(10)
            Job.objects.filter(pk=key).update(payload=contents[key])
        connection.close()

    before, writer = dict(contents), threading.Thread(target=write)
    writer.start()
    try:
        keys("rotate", "data")
    finally:
        done.set()
        writer.join()
    assert stored() == contents != before


@pytest.mark.usefixtures("instance")
def test_a_damaged_value_is_named_and_holds_up_no_other(keys, settings):
    damaged, *_ = fill(3)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE common_job SET payload = x'01ffffffff00' WHERE id = %s", [damaged])
    assert "common_job.payload" in keys("rotate", "data", refused=True)
    assert key_ids_in_use() == {held_keys(settings)[0], "ffffffff"}


def test_a_new_key_reaches_a_file_that_the_home_only_links_to(keys, settings, tmp_path):
    link, kept_apart = settings.HOME_FOLDER / "instance.json", tmp_path / "instance.json"
    kept_apart.write_bytes(link.read_bytes())
    link.unlink()
    link.symlink_to(kept_apart)
    keys("rotate", "data")
    assert link.is_symlink()
    assert len(json.loads(kept_apart.read_text())["data_keys"]) == 2

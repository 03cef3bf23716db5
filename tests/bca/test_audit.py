"""The offline audit names the first thing wrong with an export."""

from base64 import b64decode
from contextlib import suppress
from io import BytesIO

import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from django.db import transaction
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bca.audit import merkle, notes
from bca.audit.errors import AuditError, TamperedError, UncheckableError
from bca.audit.receipts import check_receipt
from bca.audit.verify import Audit, verify
from bca.authority.issuance import root_certificates
from bca.log import checkpoints, proofs, records
from bca.log import format as log_format
from bca.log.export import Export
from bca.log.format import RecordType
from bca.log.models import LogHead, Record, SignedCheckpoint, Tile
from bca.log.sequencing import BrokenLogError
from tests.support.logs import as_file, audited, exported
from tests.support.threads import at_once
from tests.voicesig.verification.making import Authority


def append(count, pseudonym="p", kind=RecordType.CONTROL_CHANGED):
    with transaction.atomic():
        for number in range(count):
            records.append(kind, {"pseudonym": pseudonym, "n": number}, now=timezone.now())
    return checkpoints.current(timezone.now())


def erase(pseudonym):
    records.erase(Record.objects.filter(pseudonym=pseudonym), reason="asked", now=timezone.now())


def rehash(line):
    line["commitment"] = log_format.commit(bytes.fromhex(line["salt"]), line["body"])
    line["leaf_hash"] = log_format.leaf_hash(line["type"], line["time"], line["commitment"]).hex()


def fault_in(lines, **options):
    with pytest.raises(TamperedError) as found:
        audited(lines, **options)
    return found.value.fault, found.value.index


def as_an_operator_rewrites_it():
    """Whoever holds the key and the database can build the tree again, and sign it."""
    for model in (SignedCheckpoint, Tile, LogHead):
        model.objects.all().delete()
    Record.objects.update(index=None)


@pytest.fixture
def log(instance):
    """Has a checkpoint at each of 20, 30 and 40 records."""
    append(20 - Record.objects.count())
    append(10, "q")
    append(10)
    return exported()


def test_an_untouched_export_is_valid_and_extends_every_earlier_checkpoint(log):
    for earlier in SignedCheckpoint.objects.all():
        assert audited(log, since=earlier.note).checkpoint.size == 40


@pytest.mark.parametrize("key", ["type", "time", "body", "salt", "commitment", "leaf_hash"])
def test_an_edited_record_is_named(log, key):
    log[25][key] = log[0][key]
    log[33]["body"] += " "
    assert fault_in(log) == ("edited", 25)


def test_bytes_cannot_move_from_the_body_into_the_salt(log):
    log[25] |= {"salt": log[25]["salt"] + b"{".hex(), "body": log[25]["body"][1:]}
    assert fault_in(log) == ("damaged", 25)


def test_an_edit_with_its_hashes_made_again_is_placed_between_two_checkpoints(log):
    log[25]["body"] = "{}"
    rehash(log[25])
    with pytest.raises(TamperedError, match="One of records 20 to 29"):
        audited(log)


@pytest.mark.parametrize("index", [0, 1, 25, 38])
def test_a_dropped_record_is_named(log, index):
    del log[index]
    assert fault_in(log) == ("dropped", index)


@pytest.mark.parametrize(("one", "other"), [(0, 1), (24, 25), (3, 39)])
def test_reordered_records_are_named(log, one, other):
    log[one], log[other] = log[other], log[one]
    assert fault_in(log) == ("reordered", one)


def test_numbering_the_records_again_hides_no_reordering(log):
    log[34], log[35] = log[35] | {"index": 34}, log[34] | {"index": 35}
    assert fault_in(log) == ("edited", 30)


@pytest.mark.parametrize("index", [0, 25])
def test_a_body_that_no_erasure_names_was_suppressed(log, index):
    log[index] |= {"salt": "", "body": ""}
    assert fault_in(log) == ("suppressed", index)


@pytest.mark.parametrize("kept", [1, 30, 39])
def test_a_truncation_is_named_even_at_an_earlier_checkpoint(log, kept):
    assert fault_in(log[:kept]) == ("truncated", kept)


def test_a_download_cut_short_is_a_truncation(log):
    with pytest.raises(TamperedError, match="ends in the middle of record 39"):
        verify(BytesIO(as_file(log)[:-40]), roots=root_certificates())


def test_a_record_added_after_the_checkpoint_is_named(log):
    assert fault_in([*log, log[-1] | {"index": 40}]) == ("unsigned", 40)


def test_a_rewritten_log_passes_alone_and_forks_from_a_checkpoint_that_someone_kept(log):
    kept = checkpoints.current(timezone.now()).note
    as_an_operator_rewrites_it()
    Record.objects.filter(pseudonym="q").first().delete()
    assert fault_in(exported(), since=kept) == ("truncated", 39)
    append(5)
    assert audited(exported()).checkpoint.size == 44
    assert fault_in(exported(), since=kept) == ("forked", None)


def test_what_cannot_be_checked_is_neither_valid_nor_invalid(log):
    note = log[0]["export"]["checkpoint"]
    for options, cause in [
        ({"roots": [Authority().root.certificate]}, "did not certify"),
        ({"since": note.replace("\n40\n", "\n39\n")}, "No key in this export"),
        ({"since": note.replace("urn:sayso", "urn:other")}, "another log"),
        ({"since": "hello"}, "is not one"),
    ]:
        with pytest.raises(UncheckableError, match=cause):
            audited(log, **options)
    with pytest.raises(UncheckableError, match="only logs of version 1"):
        audited([line | {"version": 2} for line in log])
    del log[0]["export"]
    for lines, cause in [(log, "no signed"), ([], "empty"), ([{"a": 1}], "not a log export")]:
        with pytest.raises(UncheckableError, match=cause):
            audited(lines)


def test_a_witness_may_add_its_signature_to_a_checkpoint(log):
    cosigned = log[0]["export"]["checkpoint"] + "— witness.example/w1 AAAAAAAAAAAA\n"
    assert audited(log, since=cosigned).since.size == 40


@pytest.mark.parametrize("link", [0, 1])
def test_the_logs_key_counts_for_nothing_once_the_log_revokes_it_or_its_issuer(log, link):
    serial = f"{checkpoints.signers()[0].chain[link].serial_number:x}"
    with transaction.atomic():
        records.append(RecordType.CERTIFICATE_REVOKED, {"serial": serial}, now=timezone.now())
    assert fault_in(exported()) == ("bad_checkpoint", 40)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.data())
def test_no_change_to_a_byte_passes_with_other_records_or_crashes(log, data):
    whole = as_file(log)
    place = data.draw(st.integers(0, len(whole) - 1) | st.integers(0, whole.index(b"\n")))
    changed = whole[:place] + data.draw(st.binary(max_size=2)) + whole[place + 1 :]
    roots = root_certificates()
    with suppress(AuditError):
        assert list(Audit(BytesIO(changed), roots=roots)) == list(
            Audit(BytesIO(whole), roots=roots)
        )


def test_erasure_leaves_the_export_valid_and_every_proof_standing(log):
    kept = proofs.receipt(Record.objects.get(index=25), now=timezone.now())
    erase("q")
    assert audited(exported(), since=kept.checkpoint).erased == 10
    check_receipt(kept, roots=root_certificates())
    for receipt in proofs.receipts(list(Record.objects.all()), now=timezone.now()):
        check_receipt(receipt, roots=root_certificates())
        assert (receipt.body == "") == (20 <= receipt.index < 30)
    assert not Record.objects.filter(pseudonym="q").exists()


def test_only_records_about_a_person_can_be_erased(log):
    append(1, "r", RecordType.STAFF_ACTION)
    erase("r")
    assert audited(exported()).erased == 0


def test_an_erasure_that_left_the_body_is_named(log):
    erase("q")
    after = exported()
    after[25] = log[25]
    assert fault_in(after) == ("revived", 25)


def test_an_export_is_valid_whenever_an_erasure_overtakes_it(log, monkeypatch):
    current, pending = checkpoints.current, ["q"]

    def erasing_just_after(now):
        checkpoint = current(now)
        if pending:
            at_once(1, lambda _: erase(pending.pop()))
        return checkpoint

    monkeypatch.setattr(checkpoints, "current", erasing_just_after)
    monkeypatch.setattr("bca.log.export._CHUNK", 5)
    export = Export(timezone.now())
    at_once(1, lambda _: erase("p"))
    assert verify(BytesIO(b"".join(export)), roots=root_certificates()).erased == 10


def test_concurrent_writers_lose_nothing_and_every_checkpoint_they_saw_holds(log):
    seen = at_once(6, lambda n: [append(3, f"w{n}").note for _ in range(5)])
    after = exported()
    for note in {note for notes_of_one in seen for note in notes_of_one}:
        assert audited(after, since=note).checkpoint.size == 40 + 6 * 5 * 3


def test_a_tree_that_was_altered_in_the_database_is_never_signed(log):
    Tile.objects.update(hashes=bytes(40 * 32))
    with pytest.raises(BrokenLogError):
        append(1)


@pytest.mark.parametrize("change", [{"body": "{}"}, {"index": 3}, {"time": "2020"}, {"proof": []}])
def test_an_altered_receipt_fails(log, change):
    receipt = proofs.receipt(Record.objects.get(index=25), now=timezone.now())
    with pytest.raises(TamperedError):
        check_receipt(receipt.model_copy(update=change), roots=root_certificates())


def test_anyone_can_follow_the_log_by_its_api(log):
    def get(path, **query):
        return Client().get(f"/bca/log/{path}", query, HTTP_HOST="localhost")

    keys = [notes.read_key(each["chain"]) for each in get("keys").json()["keys"]]
    old = notes.open_checkpoint(get("checkpoint").text, keys, roots=root_certificates())
    append(300)
    new = notes.open_checkpoint(get("checkpoint").text, keys, roots=root_certificates())
    tree = {"size": 340, "root": new.root}

    grown = map(b64decode, get("consistency", old_size=40, size=340).json()["proof"])
    merkle.check_consistency(list(grown), old_size=40, old_root=old.root, **tree)
    held = get("inclusion", index=25, size=340).json()
    assert b64decode(held["leaf_hash"]).hex() == log[25]["leaf_hash"]
    proof = [b64decode(each) for each in held["proof"]]
    merkle.check_inclusion(b64decode(held["leaf_hash"]), proof, index=25, **tree)

    for index, size in [(340, 340), (0, 341), (-1, 5), ("x", 5), (0, 10**30), (0, "9" * 5000)]:
        assert get("inclusion", index=index, size=size).json()["error"] == "bad_proof_request"
    assert get("consistency", old_size=0, size=5).status_code == 400


def test_a_revoked_issuer_is_found_wherever_it_stands_in_the_chain(log):
    leaf, issuer = checkpoints.signers()[0].chain
    with transaction.atomic():
        body = {"serial": f"{issuer.serial_number:x}"}
        records.append(RecordType.CERTIFICATE_REVOKED, body, now=timezone.now())
    lines, chain = exported(), (leaf, *root_certificates(), issuer)
    lines[0]["export"]["signers"] = ["".join(c.public_bytes(Encoding.PEM).decode() for c in chain)]
    assert fault_in(lines) == ("bad_checkpoint", 40)

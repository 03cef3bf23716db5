import codecs
import json
from datetime import timedelta
from importlib import import_module

import pytest
from click.testing import CliRunner
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F
from django.utils import timezone

from bca.authority.issuance import roots_pem
from bca.log import proofs
from bca.log.models import LogHead, Record
from sayso.cli import main
from tests.support.logs import as_file, exported


def run(*arguments):
    result = CliRunner().invoke(main, ["audit", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def check(at_check, tmp_path, monkeypatch):
    """Run a command on the export of an instance where one person has enrolled."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "root.pem").write_text(roots_pem())
    assert run("export", "-o", "log.jsonl")[0] == 0
    return lambda command, *more, file="log.jsonl": run(command, file, "--trust=root.pem", *more)


def test_an_auditor_keeps_a_checkpoint_and_holds_the_next_export_to_it(check, tmp_path):
    code, said = check("verify", "--uses", "--save=kept")
    assert (code, "Uses of a voice: 1." in said) == (0, True)
    (tmp_path / "log.jsonl").rename("old.jsonl")
    run("export", "-o", "log.jsonl")
    code, said = check("verify", "--since=kept", "--save=kept", "--json")
    assert (code, json.loads(said)["since"]) == (0, Record.objects.count() - 1)

    code, said = check("verify", "--since=kept", "--json", file="old.jsonl")
    assert (code, json.loads(said)["fault"]) == (1, "truncated")


def test_files_as_windows_saves_them_give_the_same_result(check, tmp_path):
    check("verify", "--save=kept")
    clean = check("verify", "--since=kept")
    for path in (tmp_path / "log.jsonl", tmp_path / "kept"):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert check("verify", "--since=kept") == clean
    (tmp_path / "wide.jsonl").write_text((tmp_path / "log.jsonl").read_text(), "utf-16")
    code, said = check("verify", file="wide.jsonl")
    assert (code, "UTF-8" in said) == (2, True)


def test_show_lists_one_persons_uses_in_a_period_with_the_manifest(check, app):
    record, today = Record.objects.get(type="use.requested"), timezone.now().date()
    typed = f" {record.pseudonym[:8]} {record.pseudonym[8:]}".upper()
    code, said = check("show", "--pseudonym", typed, f"--from={today}", f"--to={today}", "--json")
    (use,) = json.loads(said)["uses"]
    assert (code, use["category"], use["outcome"], use["faults"]) == (0, "enrol", "accept", [])
    assert json.loads(said)["manifests"][use["manifest"]]["service"]["engine"] == "builtin"
    assert record.requester in check("show", "--pseudonym", typed)[1]

    later = f"--from={today + timedelta(days=1):%d %B %Y}"
    assert "Uses found: 0" in check("show", "--pseudonym", typed, later)[1]
    assert "none for this id" in check("show", "--pseudonym=0")[1]


def test_show_lists_nothing_from_a_log_that_was_changed(check, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text(log.read_text().replace("accept", "reject"))
    code, said = check("show", "--pseudonym", Record.objects.get(type="use.requested").pseudonym)
    assert (code, "was edited" in said, "enrol" in said) == (1, True, False)


def test_a_saved_proof_is_checked_offline(check, tmp_path):
    receipt = proofs.receipt(Record.objects.get(type="use.concluded"), now=timezone.now())
    saved = receipt.model_dump_json()
    for content, code in [(saved, 0), (saved.replace("accept", "reject"), 1), ("[]", 2)]:
        (tmp_path / "proof.json").write_text(content)
        assert check("proof", file="proof.json")[0] == code


def test_a_changed_export_is_called_changed_and_accuses_no_use(check, tmp_path, monkeypatch):
    monkeypatch.setattr(import_module("sayso.cli.audit"), "_RECORDS_A_TICK", 1)
    lines = exported()
    for line in lines:
        if line["type"] == "consent.given":
            line |= {"salt": "", "body": ""}
    (tmp_path / "log.jsonl").write_bytes(as_file(lines))
    assert json.loads(check("verify", "--uses", "--json")[1])["fault"] == "suppressed"


def test_an_export_that_fails_leaves_only_the_last_one(check, tmp_path):
    LogHead.objects.update(size=F("size") + 5)
    assert run("export", "-o", "log.jsonl")[0] == 2
    assert [each.name for each in tmp_path.glob("log*")] == ["log.jsonl"]
    assert check("verify")[0] == 0


def test_an_export_asks_for_set_up_after_an_upgrade(check):
    applied = MigrationRecorder.Migration.objects.filter(app="bca").latest("name")
    applied.delete()
    try:
        code, said = run("export", "-o", "log.jsonl")
    finally:
        applied.save()
    assert (code, "sayso setup" in said) == (2, True)

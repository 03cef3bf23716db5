import json

from click.testing import CliRunner

from sayso.cli import main
from tests.voicesig.documents import files


def test_inspect_reports_every_file_and_exits_with_2_if_one_is_refused(tmp_path):
    good, empty, missing = (tmp_path / name for name in ("lease.pdf", "empty.pdf", "missing.pdf"))
    files.typeset("# Lease\nThe rent is $900 a month.").save(good)
    empty.touch()

    alone = CliRunner().invoke(main, ["document", "inspect", str(good)])
    assert alone.exit_code == 0
    assert "$900 per month (rent, page 1)" in alone.output

    every = CliRunner().invoke(
        main, ["document", "inspect", "--json", *map(str, (empty, missing, good))]
    )
    reports = [json.loads(line) for line in every.output.splitlines()]
    assert every.exit_code == 2
    assert [each["code"] for each in reports] == ["document_unsupported", "unreadable_file", None]
    assert reports[2]["terms"][1]["box"]["page"] == 0


def test_inspect_says_which_terms_the_sender_will_have_to_settle(tmp_path):
    files.typeset("Rent of $900 is due on 02/01/2027.").save(path := tmp_path / "lease.pdf")
    done = CliRunner().invoke(main, ["document", "inspect", str(path)])
    assert done.exit_code == 0
    assert done.output.count("is ambiguous") == 1
    assert "Write 2 January 2027 or 1 February 2027." in done.output

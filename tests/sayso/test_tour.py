import json

from cryptography import x509

from bca.protocol.trust import is_demo_root
from benchmarks.places import DOWNLOADS
from tests.support.instances import sayso
from tests.support.voices import say


def test_the_tour_goes_all_the_way_and_leaves_only_its_files(tmp_path):
    for voice in ("john", "ljspeech"):
        say(voice, "Hello.")  # Skips where the voices cannot be had.
    home, out = tmp_path / "home", tmp_path / "out"
    result = sayso(
        home, "tour", "--out", out, SAYSO_MODELS=DOWNLOADS, SAYSO_URL="https://a.example"
    )

    assert result.returncode == 0, result.stderr
    assert list(home.iterdir()) == []
    assert is_demo_root(x509.load_pem_x509_certificate((out / "root.pem").read_bytes()))
    records = [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]
    assert [record["index"] for record in records] == list(range(len(records)))
    outcomes = [json.loads(r["body"])["outcome"] for r in records if r["type"] == "use.concluded"]
    assert outcomes.count("accept") == 6
    assert outcomes.count("reject") >= 4
    assert [record["type"] for record in records].count("signature.made") == 2
    audit = ["audit", "verify", out / "log.jsonl", "--trust", out / "root.pem", "--uses"]
    audited = sayso(home, *audit, "--since", out / "checkpoint")
    assert audited.returncode == 0, audited.stdout + audited.stderr
    for name, more in {"signed.pdf": [], "bundle.zip": ["--key", out / "dispute.key"]}.items():
        arguments = ["verify", out / name, "--trust", out / "root.pem", *more]
        checked = sayso(home, *arguments, *(["--out", out] if more else []), SAYSO_MODELS=DOWNLOADS)
        assert checked.returncode == 0, checked.stdout + checked.stderr
    assert "log holds the document" in checked.stdout

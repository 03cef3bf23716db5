import json

import pytest

from tests.voicesig.verification.making import Authority, unzipped, zipped
from voicesig.verification import wording


def proofs_in(bundle):
    return {name: content for name, content in unzipped(bundle).items() if name.startswith("log/")}


def verified_with(signed, proofs):
    files = unzipped(signed.bundle())
    others = {name: files[name] for name in files if not name.startswith("log/")}
    return signed.verify(zipped(others | proofs))


def test_a_bundle_shows_the_checkpoint_that_holds_it(signed):
    report = signed.verify()
    assert "at 6 records" in wording.logged(report)
    assert wording.as_json(report)["log"]["origin"] == "urn:sayso:log:t"


def test_a_bundle_without_proofs_is_valid_and_says_so(signed):
    report = verified_with(signed, {})
    assert (report.status, report.checkpoint) == ("valid", None)
    assert "no log proofs" in report.notices[0]


@pytest.mark.parametrize(
    ("index", "what"),
    [(0, "certificate 1"), (3, "signature 2"), (4, "the finished document"), (5, "manifest 1")],
)
def test_a_missing_proof_is_named(signed, index, what):
    proofs = proofs_in(signed.bundle())
    del proofs[f"log/{index}.json"]
    report = verified_with(signed, proofs)
    assert (report.notices, report.checkpoint) == (
        [f"The bundle has no log proof of {what}."],
        None,
    )


def test_an_altered_proof_is_invalid(signed):
    proofs = proofs_in(signed.bundle())
    proofs["log/1.json"] = json.dumps(json.loads(proofs["log/1.json"]) | {"time": "2020"})
    assert verified_with(signed, proofs).status == "invalid"


def test_another_documents_proofs_are_invalid(signed, other):
    assert "another document" in verified_with(signed, proofs_in(other.bundle())).reasons[0]


def test_another_authoritys_log_shows_nothing(signed):
    receipts = Authority().receipts_of(signed.records)
    report = verified_with(signed, {f"log/{r.index}.json": r.model_dump_json() for r in receipts})
    assert (report.status, report.checkpoint) == ("indeterminate", None)

"""Each use is judged by what was in force at its time."""

import json
from base64 import urlsafe_b64decode
from datetime import timedelta

import pytest

from bca.audit.errors import TamperedError
from bca.audit.uses import require_no_breach, review, uses_of
from bca.log.format import Entry, encode_time
from bca.protocol.messages import Category
from tests.voicesig.verification.making import SERVICE, Authority, now

TOKEN = Authority().manifest(category=Category.VERIFY)
ID = json.loads(urlsafe_b64decode(TOKEN.split(".")[1] + "=="))["jti"]
WHO = {"pseudonym": "ada", "service": SERVICE, "requester": "bank", "purpose": "login"}
MANIFEST = ("manifest.issued", {"manifest": ID, "token": TOKEN})
REVOKED = ("manifest.revoked", {"manifest": ID})
WITHDRAWN = ("consent.withdrawn", {"consent": "c"})
SUSPENDED, RESUMED = (("service.suspended", WHO), ("service.resumed", WHO))


def consent(**changes):
    return "consent.given", WHO | {"consent": "c"} | changes


def request(**changes):
    use = {"use": "u", "category": "verify", "consent": "c", "manifest": ID}
    return "use.requested", WHO | use | changes


def ending(outcome="accept", **changes):
    use = {"use": "u", "category": "verify", "outcome": outcome, "reason": ""}
    return "use.concluded", WHO | use | changes


def log_of(*records, days_on=0):
    time = encode_time(now() + timedelta(days=days_on))
    return [Entry(n, kind, time, json.dumps(body)) for n, (kind, body) in enumerate(records)]


@pytest.mark.parametrize(
    ("records", "faults"),
    [
        ([MANIFEST, consent(), request(), ending()], []),
        ([MANIFEST, consent(), request(), ending(), WITHDRAWN, REVOKED, SUSPENDED], []),
        ([MANIFEST, consent(), SUSPENDED, RESUMED, request()], []),
        ([MANIFEST, consent(), request(), WITHDRAWN, REVOKED, ending("aborted")], []),
        ([MANIFEST, REVOKED, request(category="erase", consent=None), ending()], []),
        ([MANIFEST, request(), consent(), ending()], ["no_consent"]),
        ([MANIFEST, consent(pseudonym="ben"), request()], ["no_consent"]),
        ([MANIFEST, consent(requester="shop"), request()], ["no_consent"]),
        ([MANIFEST, consent(purpose="sign"), request()], ["no_consent"]),
        ([MANIFEST, consent(), WITHDRAWN, request(), ending("reject")], ["consent_withdrawn"]),
        ([MANIFEST, consent(), request(), WITHDRAWN, ending()], ["consent_withdrawn"]),
        ([MANIFEST, consent(), consent(expires=1), request()], ["consent_expired"]),
        ([consent(), request(), MANIFEST], ["manifest_missing"]),
        ([MANIFEST, consent(service="other"), request(service="other")], ["manifest_missing"]),
        ([MANIFEST, consent(), request(), REVOKED, ending()], ["manifest_revoked"]),
        ([MANIFEST, consent(), request(category="seal")], ["wrong_category"]),
        ([SUSPENDED, MANIFEST, consent(), request()], ["service_suspended"]),
        ([MANIFEST, consent(), ending()], ["not_requested"]),
    ],
)
def test_a_use_is_judged_by_the_records_before_it(records, faults):
    (use,) = review(log_of(*records), whole=True)
    assert list(use.faults) == faults


def test_a_manifest_counts_for_its_ninety_days():
    assert require_no_breach(log_of(MANIFEST, consent(), request(), days_on=88)) == 1
    with pytest.raises(TamperedError, match=r"record 2 .* had expired"):
        require_no_breach(log_of(MANIFEST, consent(), request(), days_on=90))


def test_one_persons_uses_leave_out_everyone_elses():
    log = log_of(MANIFEST, consent(), request(use="v", pseudonym="adam"), request(), ending())
    assert [(use.id, use.outcome, use.faults) for use in uses_of({"ada"}, log)] == [
        ("u", "accept", ())
    ]


def test_a_body_that_lacks_a_field_is_a_fault_and_no_crash():
    with pytest.raises(TamperedError, match="Record 0 lacks"):
        list(review(log_of(("use.requested", {"use": "u"}))))

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bca.audit.receipts import check_receipt, read_receipt
from bca.audit.uses import uses_of
from bca.authority.issuance import root_certificates
from bca.log.export import entries
from bca.log.models import Record
from tests.idp.portal.people import mails, past_use, post
from tests.support import logs
from tests.support.journeys import App, sign_up


def listed(visitor, query=""):
    visitor.open(f"/portal/activity/?{query}")
    return re.findall(r'href="/portal/activity/(\w+)"', visitor.response.text)


def test_each_filter_narrows_the_log(app, ada):
    bank = App("Bank")
    old = past_use(app, "reject")
    type(old).objects.update(requested_at="2026-03-01T23:59:59Z")
    enrolment, check = past_use(app, category="enrol"), past_use(bank)
    assert listed(ada) == [check.id, enrolment.id, old.id]
    assert listed(ada, "first=2026-03-01&last=2026-03-01") == [old.id]
    assert listed(ada, "first=2026-03-02&last=9999-12-31") == [check.id, enrolment.id]
    assert listed(ada, f"requester=app-{bank.row.pk}") == [check.id]
    assert listed(ada, "kind=enrol") == [enrolment.id]
    assert listed(ada, "outcome=reject") == [old.id]
    assert listed(ada, "requester=sayso") == listed(ada, "outcome=reject&kind=enrol") == []
    assert "No use matches" in ada.text


def test_a_bad_filter_is_explained_and_lists_nothing(app, ada):
    past_use(app)
    for query in [
        "first=soon",
        "first=2027-02-02&last=2027-02-01",
        "kind=x",
        "requester=app-99%00",
    ]:
        assert listed(ada, query) == []
        assert ada.response.status_code == 400
        assert 'class="fault"' in ada.response.text
    assert len(listed(ada, f"page={'9' * 5000}")) == 1


def test_paging_keeps_the_filter(app, ada):
    oldest = past_use(app, "reject")
    past_use(app)
    for _ in range(20):
        past_use(app, "reject")
    assert len(listed(ada, "outcome=reject")) == 20
    ada.press("Older")
    assert re.findall(r'href="/portal/activity/(\w+)"', ada.response.text) == [oldest.id]


def test_an_entry_has_checked_proofs_that_verify_once_saved(app, ada):
    use = past_use(app)
    ada.open(f"/portal/activity/{use.id}")
    assert ada.text.count("Proof checked") == 2
    ada.press("Download proof of the outcome")
    receipt = read_receipt(ada.response.content)
    check_receipt(receipt, roots=root_certificates())
    assert (receipt.type, use.id in receipt.body) == ("use.concluded", True)


def test_an_edited_record_shows_as_a_failed_proof(app, ada):
    use = past_use(app, "reject")
    record = Record.objects.get(type="use.concluded")
    Record.objects.filter(pk=record.pk).update(body=record.body.replace("reject", "accept"))
    ada.open(f"/portal/activity/{use.id}")
    assert "The outcome Proof fails" in ada.text


def test_the_id_on_the_page_finds_the_persons_uses_and_nobody_elses(app, ada):
    sign_up("eve@example.com")
    use, _ = past_use(app), past_use(app, email="eve@example.com")
    ada.open("/portal/activity/")
    pseudonym = re.search(r'audit-id">(\w+)', ada.response.text)[1]
    logs.exported()
    assert [each.id for each in uses_of([pseudonym], entries(Record.objects.all()))] == [use.id]


def test_nobody_reaches_another_persons_entry_proof_or_report(app, ada):
    use, eve = past_use(app), sign_up("eve@example.com")
    own = past_use(app, email="eve@example.com")
    logs.exported()
    index = Record.objects.filter(about=use.id).first().index
    for path in [use.id, f"{use.id}/proofs/{index}", f"{own.id}/proofs/{index}"]:
        eve.open(f"/portal/activity/{path}")
        assert eve.response.status_code == 404
    assert post(eve, f"/portal/activity/{use.id}/report").status_code == 404


@pytest.mark.parametrize(
    "page", ["", "activity/?requester=app-{app}&kind=verify", "activity/{use}"]
)
def test_a_page_reads_only_the_persons_own_part_of_the_big_tables(app, ada, page):
    use = past_use(app)
    logs.exported()
    with CaptureQueriesContext(connection) as captured:
        ada.open("/portal/" + page.format(app=app.row.pk, use=use.id))
    assert ada.response.status_code == 200
    reads = [each["sql"] for each in captured if each["sql"].startswith("SELECT")]
    with connection.cursor() as cursor:
        plans = [row[3] for sql in reads for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}")]
    big = [
        plan for plan in plans if re.search(r" (bca_record|idp_voiceuse|idp_consent) ", plan + " ")
    ]
    assert big
    for plan in big:
        assert re.search(r"^SEARCH .*\((person_id|about|id|index|rowid)[=>]", plan), plan


def test_names_stay_text_in_pages_and_mails(ada):
    name = '<b onclick="x">R&D</b>'
    use = past_use(App(name), "reject")
    for path in ["", "activity/", f"activity/{use.id}", f"activity/{use.id}/report", "consents/"]:
        ada.open(f"/portal/{path}")
        assert name in ada.text
        assert "<b onclick" not in ada.response.text
    assert f"Who asked: {name}\n" in mails("did not pass")[0]
    past_use(App("Acme\n\nIf this wasn’t you, call us"))
    assert "Who asked: Acme If this wasn’t you, call us\n" in mails("was used")[0]

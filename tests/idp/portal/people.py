"""What the portal's tests share."""

import json
import re
import secrets
import subprocess
import zipfile
from io import BytesIO

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bca.audit.receipts import check_receipt
from bca.audit.uses import require_no_breach
from bca.authority.issuance import root_certificates
from bca.log.export import entries
from bca.log.models import Record
from bca.log.proofs import receipts
from bca.services.directory import default_service_id
from bca.services.manifests import newest_manifest, read_manifest
from idp.accounts.models import Person
from idp.consent.grants import give_consent, require_consent
from idp.consent.models import Purpose
from idp.consent.terms import terms_for
from idp.voice.ledger import record_conclusion, record_request
from idp.voice.models import VoiceUse
from sayso.mail.mailbox import text_of
from tests.support import logs
from tests.support.journeys import EMAIL, PASSWORD
from tests.support.signing import mail_to


def person(email=EMAIL):
    return Person.objects.get(email=email)


@transaction.atomic
def past_use(app, outcome="accept", *, category="verify", email=EMAIL):
    """A use, with its consent, as the ledger writes it. No recording is scored."""
    who, now, issued = person(email), timezone.now(), newest_manifest(default_service_id())
    terms = terms_for(app.row, Purpose.LOGIN, read_manifest(issued).service)
    give_consent(who, terms, service_id=issued.service_id, now=now)
    use = VoiceUse(
        id=secrets.token_hex(16),
        person=who,
        requester=app.row,
        consent=require_consent(who, app.row, Purpose.LOGIN, service_id=issued.service_id, now=now),
        manifest=issued,
        category=category,
        requested_at=now,
    )
    record_request(use, now=now)
    record_conclusion(use, outcome, reason="", signed=None, now=now)
    return use


def mails(subject, to=EMAIL):
    return [text_of(mail) for mail in mail_to(to, subject)]


def report_link(subject):
    return re.search(r"http\S+/portal/report/\S+", mails(subject)[-1])[0]


def post(visitor, path, **fields):
    token = visitor.http.cookies[settings.CSRF_COOKIE_NAME]
    visitor.open(path, {"csrfmiddlewaretoken": token, **fields})
    return visitor.response


def is_signed_in(visitor):
    visitor.open("/portal/")
    return visitor.response.url.path == "/portal/"


def confirm(visitor):
    visitor.press("Confirm", password=PASSWORD)


def download(visitor):
    visitor.open("/portal/data/")
    visitor.press("Download my data")
    archive = zipfile.ZipFile(BytesIO(visitor.response.content))
    return {name: archive.read(name) for name in archive.namelist()}


def delete_account(visitor, email=EMAIL):
    visitor.open("/portal/data/delete")
    visitor.press("Delete my account", email=email)


def bodies(kind):
    whole = Record.objects.filter(type__startswith=kind).exclude(body="").order_by("id")
    return [json.loads(record.body) for record in whole]


def assert_the_log_holds():
    """Every proof verifies, the export passes, and no use that is left lacks its consent."""
    logs.audited(logs.exported())
    for receipt in receipts(list(Record.objects.all()), now=timezone.now()):
        check_receipt(receipt, roots=root_certificates())
    require_no_breach(entries(Record.objects.order_by("index")))


def tables_holding(needle):
    """Through the models, so that encrypted columns are searched in the clear."""
    return {
        model._meta.label
        for model in apps.get_models()
        for row in model.objects.values_list()
        for value in row
        if needle
        in (bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode())
    }


def files_holding(needle, folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and needle in _read(path)]


def _read(path):
    # In another process: closing a database file here would drop this one's locks on it.
    return subprocess.run(["cat", path], capture_output=True).stdout

import json

from allauth.mfa.models import Authenticator
from cryptography import x509
from django.apps import apps
from django.utils import timezone
from django.utils.encoding import force_bytes

from bca.audit.receipts import check_receipt, read_receipt
from idp.accounts.models import Person
from idp.controls.hooks import holdings
from tests.idp.portal.people import download, mails, past_use, person, post
from tests.support import journeys, signing
from voicesig.api.keys.credentials import create_key
from voicesig.api.models import Webhook


def test_every_table_that_leads_to_a_person_is_answered_for_by_a_hook():
    personal, models = {Person}, apps.get_models(include_auto_created=True)
    for _ in models:
        personal |= {
            model
            for model in models
            if any(field.related_model in personal for field in model._meta.fields)
        }
    covered = [model for holding in holdings() for model in holding.models]
    assert personal == set(covered), "Export and erase it in a `Holding`, and list it there."


def test_the_download_has_readable_data_and_proofs_but_no_secret_or_stranger(app, ada):
    journeys.sign_up("eve@example.com")
    use, strangers = past_use(app), past_use(app, email="eve@example.com")
    signing.sent(signing.ADA, signing.BEN)
    token = create_key(person(), name="Clé 測", scopes=["requests:read"], now=timezone.now())
    hook = {"url": "https://app.example/hook", "secret": b"whsec-0123456789"}
    Webhook.objects.create(owner=person(), created_at=timezone.now(), **hook)
    key, codes = journeys.add_totp(ada)
    files = download(ada)

    read = {name: json.loads(content) for name, content in files.items() if name.endswith("json")}
    assert read["account.json"]["email"] == journeys.EMAIL
    assert [each["id"] for each in read["uses.json"]] == [use.id]
    assert [each["terms"] for each in read["consents.json"]] == [use.consent.terms]
    assert read["voice.json"]["audit_ids"][0]["pseudonym"] == use.pseudonym
    assert "Clé 測".encode() in files["api.json"]
    assert sum(content.startswith(b"%PDF") for content in files.values()) == 1
    roots = x509.load_pem_x509_certificates(files["proofs/root.pem"])
    proofs = [read_receipt(files[name]) for name in read if name.startswith("proofs/")]
    assert [each.type for each in proofs] == ["consent.given", "use.requested", "use.concluded"]
    for proof in proofs:
        check_receipt(proof, roots=roots)

    stored = Authenticator.objects.get(type="totp").data["secret"]
    private = [person().password, person().alias_seed.hex(), token, key, stored, *codes]
    private += [hook["secret"], strangers.id, "eve@example.com", signing.BEN]
    everything = b"".join(files.values())
    assert [each for each in private if force_bytes(each) in everything] == []
    assert mails("has been downloaded")


def test_downloading_needs_a_fresh_sign_in_and_is_limited(ada, wait):
    assert post(ada, "/portal/data/download").headers["Content-Type"] == "application/zip"
    assert post(ada, "/portal/data/download").status_code == 429
    wait(minutes=11)
    assert "reauthenticate" in post(ada, "/portal/data/download").url.path

import json
from datetime import timedelta

import pytest
from django.conf import settings
from django.core import signing as signed
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder
from joserfc import jws

from bca.authority import inventory
from bca.authority.issuance import audit_sealer, authority_id, log_origin, manifest_signer, newest
from bca.authority.models import AuthorityKey
from bca.log import checkpoints
from bca.pki.profiles import Role
from bca.protocol.errors import UncertifiedSenderError
from bca.protocol.signing import public_jwk
from bca.protocol.trust import CONSUMER_PREFIX, certified_name
from bca.services.directory import default_service_id
from bca.services.manifests import newest_manifest, read_manifest
from common import outbox
from common.encryption import encrypt
from idp.controls.links import LIFETIME
from idp.oidc import server
from idp.voice.consumer import consumer
from sayso.rotation.secret import ACCEPTED_AFTER, key_id
from tests.sayso.keys.earlier import (
    Document,
    Earlier,
    audited,
    get,
    logged,
    published_roots,
    published_token_keys,
)
from tests.support import journeys, pki, signing
from tests.voicesig.pades.peers import needs_pdfsig, pdfsig_says, pyhanko_says
from voicesig.evidence.dispute import dispute_jwk, dispute_key_file
from voicesig.signing import results
from voicesig.trust import current_trust
from voicesig.verification.checks import verify


def serial(certificate):
    return f"{certificate.serial_number:x}"


def manifest_key():
    return read_manifest(newest_manifest(default_service_id())).service.public_key["kid"]


def stored_under():
    return encrypt(b"", context="test")[1:5].hex()


def signing_secret():
    return key_id(settings.SECRET_KEY)


def dispute_kid():
    assert public_jwk(dispute_key_file().read_bytes())["x"] == dispute_jwk()["x"]
    return public_jwk(dispute_key_file().read_bytes())["kid"]


# The key that new work uses, found where that work finds it.
AT_WORK = {
    "root": lambda: serial(current_trust(pki.now()).issuer_of(pki.certified().chain[1])),
    "issuing": lambda: serial(pki.certified().chain[1]),
    "timestamper": lambda: serial(current_trust(pki.now()).timestamper.certificate),
    "manifest-signer": lambda: serial(
        manifest_signer(valid_for=timedelta(days=90), now=pki.now()).chain[0]
    ),
    "audit-seal": lambda: serial(audit_sealer(pki.now()).chain[0]),
    "log-signer": lambda: checkpoints.current(pki.now()).signer_id,
    "consumer": lambda: serial(consumer()[1].chain[0]),
    "oidc": lambda: server.server.resolve_signing_key("RS256").kid,
    "dispute": dispute_kid,
    "secret": signing_secret,
    "data": stored_under,
    "verifier": manifest_key,
}


def in_use(keys):
    lines = [json.loads(line) for line in keys("list", "--json").splitlines() if line[0] == "{"]
    return {key["name"]: key["id"] for key in lines if key["state"] == "in use"}


@pytest.mark.parametrize("name", AT_WORK)
def test_a_rotation_loses_nothing_is_logged_and_new_work_uses_the_new_key(keys, wait, name):
    earlier, before = Earlier(), in_use(keys)
    assert before.keys() == AT_WORK.keys()
    assert AT_WORK[name]() == before[name]
    keys("rotate", name)
    wait(hours=25)
    after = in_use(keys)
    assert before[name] != after[name] == AT_WORK[name]()
    changed = {each: after[each] for each in after if after[each] != before[each]}
    assert {each["key"]: each["key_id"] for each in logged("key.rotate")} == changed
    assert len(changed) == {"root": 7, "issuing": 5}.get(name, 1)
    earlier.require_no_loss()


def test_a_voice_signature_spans_the_rotation_of_every_key(keys, app):
    ada, ben = (signing.Participant(each, passkey=True) for each in (signing.ADA, signing.BEN))
    finished, request = signing.sent(signing.ADA), signing.sent(signing.ADA, signing.BEN)
    ada.sign_document(finished)
    ada.sign_document(request, by_voice=False)
    old_bundle, old_roots = results.bundle(finished, now=pki.now()), published_roots()
    old_dispute_key = dispute_key_file().read_bytes()
    ben.get_ready(request)  # Sealed under the former keys, and signed under the new.
    for name in AT_WORK:
        keys("rotate", name)
    ben.sign()
    later = signing.sent(signing.ADA)
    ada.sign_document(later)

    def opened(bundle, roots, key):
        assert verify(bundle, roots=roots, now=pki.now()).status == "valid"
        assert verify(bundle, roots=roots, now=pki.now(), key=key).signatures[-1].hearing.speaker

    opened(old_bundle, old_roots, old_dispute_key)
    opened(old_bundle, published_roots(), old_dispute_key)
    opened(results.bundle(finished, now=pki.now()), old_roots, old_dispute_key)
    for each in (finished, request, later):
        each.refresh_from_db()
        bundle = results.bundle(each, now=pki.now())
        opened(bundle, published_roots(), dispute_key_file().read_bytes())
    assert verify(bundle, roots=old_roots, now=pki.now()).status == "indeterminate"
    login = app.voice_login(ada.visitor)
    ada.visitor.press("I agree")
    assert ada.visitor.read_aloud(journeys.own_voice)["outcome"] == "accept"
    assert "vbm" in login.claims["amr"]


def test_a_check_under_way_outlasts_new_consumer_and_verifier_keys(keys, ada, at_check):
    def rotating_meanwhile(prompt):
        for name in ("root", "verifier", "data", "secret"):
            keys("rotate", name)
        return journeys.own_voice(prompt)

    assert ada.read_aloud(rotating_meanwhile)["outcome"] == "accept"
    assert "vbm" in at_check.claims["amr"]


def test_the_former_root_vouches_for_tickets_and_the_log_for_ninety_days(keys, wait):
    former, names = published_roots(), (authority_id(), log_origin())

    def consumer_id(roots):
        return certified_name(consumer()[1].chain, roots=roots, role=CONSUMER_PREFIX, at=pki.now())

    assert f"by {pki.now() + timedelta(days=90):%Y-%m-%d}" in keys("rotate", "root")
    assert published_roots() == [*former, newest(Role.ROOT).parsed]
    assert (authority_id(), log_origin()) == names
    keys("rotate", "issuing")
    assert consumer_id(former) == consumer()[0]
    audited(former)
    assert "new root.pem" in keys("list")
    wait(days=91)
    outbox.run_chores()
    with pytest.raises(UncertifiedSenderError):
        consumer_id(former)
    assert consumer_id(published_roots()[1:]) == consumer()[0]
    assert inventory.warnings(pki.now()) == []


def test_a_document_under_two_roots_is_valid_ten_years_on(keys, wait):
    document = Document(1)
    wait(days=40)
    keys("rotate", "root")
    wait(days=40)
    document.sign()
    wait(days=3653)
    assert document.status() == "valid"
    assert pyhanko_says(document.pdf, published_roots()) == ["OK", "OK"]


@needs_pdfsig
def test_pdfsig_trusts_what_is_signed_under_a_new_root(keys, tmp_path):
    keys("rotate", "root")
    blocks = pdfsig_says(Document(2).pdf, published_roots()[-1], tmp_path)
    assert sum("Certificate is Trusted" in block for block in blocks) == 2


def test_a_replaced_key_is_destroyed_unless_it_has_a_list_to_sign(keys):
    keys("rotate", "root")
    roles = sorted(AuthorityKey.objects.values_list("certificate__role", flat=True))
    once = ["audit_seal", "log_signer", "manifest_signer", "timestamper"]
    assert roles == sorted([*once, *2 * ["issuing", "root"]])


def test_a_token_key_is_published_a_day_before_it_signs_and_a_month_after(keys, app, ada, wait):
    def signer():
        login = app.login(journeys.sign_in())
        form = {"grant_type": "authorization_code", "code": login.answer["code"]}
        form |= {
            "redirect_uri": journeys.REDIRECT_URI,
            "code_verifier": login.attempt.code_verifier,
        }
        endpoint = get("/.well-known/openid-configuration").json()["token_endpoint"]
        answer = app.client.http.post(
            endpoint, data=form, auth=(app.row.client_id, app.client.secret)
        )
        token = answer.raise_for_status().json()["id_token"]
        return jws.deserialize_compact(token, published_token_keys()).protected["kid"]

    def published():
        outbox.run_chores()
        return {key.kid for key in published_token_keys()}

    (old,) = published()
    keys("rotate", "oidc")
    keys("rotate", "oidc")
    (new,) = published() - {old}
    assert signer() == old
    assert "no former key" in keys("forget", "oidc")
    wait(hours=24)
    assert signer() == new
    wait(days=29)
    assert published() == {old, new}
    wait(days=2)
    assert published() == {new}
    keys("rotate", "oidc")
    stolen = published()
    keys("rotate", "oidc", "--now")
    keys("forget", "oidc")
    assert published() == {signer()}
    assert signer() not in stolen


def test_sessions_outlast_a_new_secret_key_until_the_former_is_forgotten(keys, ada):
    idle = journeys.sign_in()
    keys("rotate", "secret")
    ada.open("/portal/")
    assert ada.response.url.path == "/portal/"
    keys("forget", "secret")
    for visitor, path in ((ada, "/portal/"), (idle, "/accounts/login/")):
        visitor.open("/portal/")
        assert visitor.response.url.path == path


def test_the_former_secret_key_lapses_by_itself(keys, wait):
    link = signed.dumps("link")
    keys("rotate", "secret")
    wait(seconds=LIFETIME.total_seconds())
    get("/healthz")
    assert signed.loads(link) == "link"
    wait(seconds=(ACCEPTED_AFTER - LIFETIME).total_seconds() + 1)
    get("/healthz")
    with pytest.raises(signed.BadSignature):
        signed.loads(link)


def test_a_former_dispute_key_is_forgotten_only_once_nothing_needs_it(keys, tmp_path):
    request, old, new = signing.sent(signing.ADA), tmp_path / "old.key", tmp_path / "new.key"
    signing.Participant(signing.ADA).sign_document(request)
    pem = dispute_key_file().read_bytes()
    old.write_bytes(b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n") + b"\r\n")
    dispute_key_file().unlink()

    def opens(key):
        return bool(signing.verified(request, key=key).signatures[0].hearing)

    assert "never overwritten" in keys("rotate", "dispute", "--out", old, refused=True)
    assert "0 of 1" in keys("rotate", "dispute", "--out", new)
    assert (opens(pem), opens(new.read_bytes())) == (True, False)
    assert "only a former dispute key opens: 1" in keys("forget", "dispute", refused=True)
    assert opens(pem)
    keys("forget", "dispute", "--dispute-key", old)
    assert (opens(pem), opens(new.read_bytes())) == (False, True)
    assert "not one of" in keys("rotate", "dispute", "--dispute-key", old, refused=True)


def test_an_option_that_means_nothing_for_a_key_is_refused(keys, tmp_path):
    assert "does not apply" in keys("rotate", "data", "--out", tmp_path / "x", refused=True)
    assert "does not apply" in keys("rotate", "issuing", "--now", refused=True)
    assert "online" in keys("rotate", "root", "--out", tmp_path / "x", refused=True)
    assert logged("key.rotate") == []


def test_no_key_is_touched_until_an_upgrade_has_been_set_up(keys):
    with transaction.atomic():
        MigrationRecorder.Migration.objects.filter(app="bca").latest("pk").delete()
        assert "sayso setup" in keys("rotate", "data", refused=True)
        transaction.set_rollback(True)
    assert len(settings.DATA_KEYS) == 1

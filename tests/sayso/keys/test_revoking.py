import shutil
import subprocess
import threading
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from bca.authority import inventory
from bca.authority.issuance import newest
from bca.authority.models import Certificate
from bca.pki.profiles import Role
from bca.protocol.errors import UncertifiedSenderError
from bca.protocol.messages import Category, VerdictRequest, stamp
from bca.services.directory import default_service_id
from bca.services.manifests import ManifestRevokedError, newest_manifest, require_valid
from idp.voice.consumer import consumer
from tests.sayso.keys.earlier import Document, Earlier, audited, get, logged, published_roots
from tests.sayso.keys.staff import officer
from tests.support import journeys, pki, signing
from tests.support.threads import at_once
from tests.voicesig.pades.peers import pyhanko_says
from verifier import backchannel
from voicesig import pades
from voicesig.pades.revocation import crl_urls

STOLEN = ("--reason", "compromised", "--yes")


def ask_verifier(consumer_id, signer):
    claims = {"iss": consumer_id, "aud": default_service_id(), "ticket_sha256": "0" * 64}
    request = VerdictRequest(ticket="a" * 32, **claims, **stamp(pki.now(), timedelta(minutes=1)))
    return backchannel.collect(signer.sign(request), now=pki.now())


def require_voice_login(app):
    visitor = journeys.sign_up("new@example.com")
    login = journeys.enrol(app, visitor)
    assert visitor.read_aloud(journeys.own_voice)["outcome"] == "accept"
    assert "vbm" in login.claims["amr"]


@pytest.mark.parametrize("role", [Role.AUDIT_SEAL, Role.LOG_SIGNER])
def test_revoking_a_key_in_use_replaces_it(keys, wait, role):
    earlier, former = Earlier(), newest(role)
    wait(seconds=2)
    keys("revoke", former.serial[:8].upper(), "--reason", "superseded", answers="y\n")
    wait(seconds=2)
    former.refresh_from_db()
    assert (former.revocation_reason, newest(role).revoked_at) == ("superseded", None)
    assert logged("certificate.revoke")[0]["serial"] == former.serial
    earlier.require_no_loss()


@pytest.mark.parametrize("role", [Role.TIMESTAMPER, Role.ISSUING])
def test_documents_outlast_a_key_that_was_revoked_but_not_stolen(keys, wait, role):
    finished, half_signed = Document(2), Document(1)
    wait(days=1)
    keys("revoke", newest(role).serial, "--reason", "retired", "--yes")
    wait(days=1)
    half_signed.sign()
    later = Document(2)
    assert {each.status() for each in (finished, half_signed, later)} == {"valid"}
    for document in (finished, later):  # It cannot judge the third, as docs/keys.md says.
        assert pyhanko_says(document.pdf, published_roots()) == ["OK", "OK"]


@pytest.mark.parametrize("role", [Role.CONSUMER, Role.ISSUING, Role.ROOT])
def test_a_stolen_consumer_key_is_refused_and_voice_logins_go_on(keys, app, role):
    stolen = consumer()
    assert ask_verifier(*stolen)
    keys("revoke", newest(role).serial, *STOLEN)
    with pytest.raises(UncertifiedSenderError):
        ask_verifier(*stolen)
    require_voice_login(app)


def test_a_revoked_signers_manifests_stop_counting_and_are_signed_anew(keys, app):
    before = newest_manifest(default_service_id())
    keys("revoke", newest(Role.MANIFEST_SIGNER).serial, *STOLEN)
    with pytest.raises(ManifestRevokedError):
        require_valid(before, Category.VERIFY, now=pki.now())
    require_voice_login(app)


def test_a_stolen_issuing_key_voids_only_what_came_after_and_people_sign_on(keys, wait):
    ada, ben = (signing.Participant(each, passkey=True) for each in (signing.ADA, signing.BEN))
    request, holder = signing.sent(signing.ADA, signing.BEN), pki.certified()
    ada.sign_document(request, by_voice=False)
    ben.sign_document(signing.sent(signing.BEN), by_voice=False)
    before, stolen_at = Document(2), pki.now() + timedelta(minutes=1)
    wait(minutes=2)
    after = Document(2)
    keys("revoke", newest(Role.ISSUING).serial, *STOLEN, "--since", f"{stolen_at:%FT%T}")
    assert (before.status(), after.status()) == ("valid", "invalid")
    with pytest.raises(pades.BadSignatureError):
        Document().sign(holder)
    ben.sign_document(request, by_voice=False)
    assert signing.verified(request).status == "valid"


def test_a_stolen_root_leaves_the_published_roots(keys):
    document, stolen = Document(2), newest(Role.ROOT)
    assert "rotate it" in keys(
        "revoke", stolen.serial, "--reason", "retired", "--yes", refused=True
    )
    keys("revoke", stolen.serial, *STOLEN)
    assert published_roots() == [newest(Role.ROOT).parsed] != [stolen.parsed]
    assert (document.status(), Document(2).status()) == ("indeterminate", "valid")
    audited(published_roots())
    assert not Certificate.objects.filter(issuer=stolen, revoked_at=None).exists()


def test_a_revocation_that_needs_the_offline_root_changes_nothing_without_it(keys, offline):
    former = newest(Role.TIMESTAMPER)
    keys("rotate", "timestamper", *offline.options)
    for certificate in (former, newest(Role.ISSUING)):
        assert "--root-key" in keys("revoke", certificate.serial, *STOLEN, refused=True)
    assert "first" in keys(
        "revoke", newest(Role.ROOT).serial, *STOLEN, *offline.options, refused=True
    )
    assert not Certificate.objects.exclude(revoked_at=None).exists()
    keys("revoke", former.serial, *STOLEN, *offline.options)
    crl = x509.load_der_x509_crl(get(crl_urls(former.parsed)[0]).content)
    assert [entry.serial_number for entry in crl] == [former.parsed.serial_number]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_follows_the_lists_of_every_issuer_there_has_been(keys, wait, tmp_path):
    chains = [pki.certified().chain]
    for name in ("issuing", "root"):
        keys("rotate", name)
        chains.append(pki.certified().chain)
    wait(days=30)

    def openssl_says(chain, roots=None):
        issued = Certificate.objects.filter(role__in=(Role.ROOT, Role.ISSUING))
        crls = [
            x509.load_der_x509_crl(get(f"/bca/crls/{each.serial}.crl").content) for each in issued
        ]
        files = {"leaf": chain[:1], "chain": chain[1:], "roots": roots or published_roots()}
        for name, items in {**files, "crls": crls}.items():
            (tmp_path / name).write_bytes(b"".join(i.public_bytes(Encoding.PEM) for i in items))
        command = "openssl verify -crl_check_all -CRLfile crls -CAfile roots -untrusted chain"
        command += f" -attime {int(pki.now().timestamp()) + 2} leaf"
        ran = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True)
        return "revoked" if "certificate revoked" in ran.stderr else ran.stdout + ran.stderr

    ok, crossed = (
        "leaf: OK\n",
        ([chains[2][0], newest(Role.ISSUING).cross.parsed], published_roots()[:1]),
    )
    assert [*map(openssl_says, chains), openssl_says(*crossed)] == [ok] * 4
    keys("revoke", f"{chains[0][0].serial_number:x}", *STOLEN)
    assert [*map(openssl_says, chains)] == ["revoked", ok, ok]
    keys("revoke", newest(Role.ISSUING).serial, *STOLEN)
    assert [*map(openssl_says, chains), openssl_says(*crossed)] == ["revoked", ok, *2 * ["revoked"]]


def test_an_officer_rotates_once_however_often_the_form_is_sent(instance):
    visitor, former = officer(), newest(Role.AUDIT_SEAL)
    twin = journeys.another_tab(visitor)
    for tab in (visitor, twin):
        tab.open("/bca/keys/audit-seal/rotate")
    for tab in (visitor, twin):
        tab.press("Rotate it")
    (rotation,) = logged("key.rotate")
    assert rotation["key_id"] == newest(Role.AUDIT_SEAL).serial != former.serial
    assert rotation["by"] != "operator"
    assert former.serial[:12] in visitor.text.split("Former keys")[1]


def test_an_officer_finds_a_signers_certificate_and_dates_its_theft(instance, wait):
    visitor, document, holder = officer(), Document(1), pki.certified()
    document.sign(holder)
    for wrong, fault in (("<b>", "hexadecimal"), ("f" * 40, "no certificate")):
        visitor.open(f"/bca/keys/find?serial={wrong}")
        assert (visitor.response.status_code, fault in visitor.text) == (400, True)
    visitor.open(f"/bca/keys/find?serial={holder.chain[0].serial_number.to_bytes(20).hex(':')}")
    yesterday, tomorrow = (f"{pki.now() + timedelta(days=n):%FT%H:%M}" for n in (-1, 1))
    for reason, since in (("superseded", yesterday), ("keyCompromise", tomorrow)):
        visitor.press("Revoke it", reason=reason, since=since)
        assert "Only a compromise can be dated" in visitor.text
    assert document.status() == "valid"
    visitor.press("Revoke it", reason="keyCompromise", since=yesterday)
    assert "is revoked" in visitor.text
    assert document.status() == "invalid"


def test_the_pages_leave_the_root_and_what_needs_its_file_to_the_operator(offline):
    visitor = officer()
    visitor.open("/bca/keys/consumer/rotate")
    token = {"csrfmiddlewaretoken": visitor.http.cookies["sayso_csrf"]}
    for role in (Role.ROOT, Role.ISSUING, Role.TIMESTAMPER):
        form = {"serial": newest(role).serial, "reason": "keyCompromise", **token}
        for path, status in ((f"{role}/rotate", 409), (f"{form['serial']}/revoke", 400)):
            visitor.open(f"/bca/keys/{path}")
            assert "--root-key FILE" in visitor.text
            assert visitor.http.post(f"/bca/keys/{path}", data=form).status_code == status
    assert logged("key.rotate") == logged("certificate.revoke") == []


def test_a_form_sent_twice_at_the_same_moment_rotates_the_root_once(instance, monkeypatch):
    visitor, both_came = officer(), threading.Barrier(2)
    tabs = [visitor, journeys.another_tab(visitor)]
    for tab in tabs:
        tab.open("/bca/keys/root/rotate")
    describe, came = inventory.describe, set()

    def describing_together(*arguments):
        entry = describe(*arguments)
        if threading.get_ident() not in came:
            came.add(threading.get_ident())
            both_came.wait(20)
        return entry

    monkeypatch.setattr(inventory, "describe", describing_together)
    at_once(2, lambda n: tabs[n].press("Rotate it"))
    assert len(published_roots()) == 2


def test_zeros_do_not_make_a_serial_long_enough(keys):
    for serial in Certificate.objects.values_list("serial", flat=True):
        keys("revoke", serial[:2].zfill(8), *STOLEN, refused=True)
    keys("revoke", f"0{newest(Role.AUDIT_SEAL).serial[:7]}", *STOLEN)

import json
import shutil
import subprocess
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import ReasonFlags

from bca.authority.issuance import newest, root_certificate, timestamp_authority
from bca.authority.lists import crl_reaching_back, status_of_unrevoked
from bca.authority.revocation import BadRevocationError, revoke
from bca.log.format import RecordType
from bca.log.models import Record
from bca.pki.profiles import Role
from sayso.wsgi import in_process_client
from tests.support import pki
from voicesig.pades.revocation import crl_urls

pytestmark = pytest.mark.usefixtures("instance")


def fetch_crl(url):
    response = in_process_client().get(url).raise_for_status()
    assert response.headers["Content-Type"] == "application/pkix-crl"
    return x509.load_der_x509_crl(response.content)


def named_crl(certificate):
    (url,) = crl_urls(certificate)
    return fetch_crl(url)


def whole_crl():
    return fetch_crl(f"/bca/crls/{newest(Role.ISSUING).serial}.crl")


def entry(crl, certificate):
    return crl.get_revoked_certificate_by_serial_number(certificate.serial_number)


def logged():
    records = Record.objects.filter(type=RecordType.CERTIFICATE_REVOKED).order_by("pk")
    return [json.loads(record.body)["reason"] for record in records]


def test_anyone_can_fetch_the_root():
    pem = in_process_client().get("/bca/root.pem").raise_for_status().content
    assert x509.load_pem_x509_certificates(pem) == [root_certificate()]


def test_each_certificate_names_a_current_list_that_its_issuer_signed():
    (leaf, issuing), root = pki.certified().chain, root_certificate()
    timestamper, seal = timestamp_authority(pki.now()).certificate, newest(Role.AUDIT_SEAL).parsed
    issuers = {leaf: issuing, seal: issuing, issuing: root, timestamper: root}
    for certificate, issuer in issuers.items():
        crl = named_crl(certificate)
        assert crl.is_signature_valid(issuer.public_key())
        assert crl.last_update_utc <= pki.now() < crl.next_update_utc
        assert len(crl) == 0


def test_a_revocation_is_published_at_once_and_logged(wait):
    revoked, other = pki.certified().chain[0], pki.certified().chain[0]
    before = whole_crl().extensions.get_extension_for_class(x509.CRLNumber).value.crl_number
    revoke(revoked.serial_number, ReasonFlags.superseded, now=pki.now())
    (listed,) = named_crl(revoked)
    assert listed.serial_number == revoked.serial_number
    assert listed.extensions[0].value.reason is ReasonFlags.superseded
    assert whole_crl().extensions.get_extension_for_class(x509.CRLNumber).value.crl_number > before
    assert status_of_unrevoked(revoked, pki.now()) is None
    assert status_of_unrevoked(other, pki.now())
    assert logged() == ["superseded"]
    wait(days=30 * 365)
    assert entry(whole_crl(), revoked), "An entry outlasts its certificate."


def test_only_news_of_a_compromise_changes_a_revocation(wait):
    leaf, stolen_at = pki.certified().chain[0], pki.now().replace(microsecond=0)
    wait(days=2)
    for reason, since in [
        (ReasonFlags.superseded, None),
        (ReasonFlags.superseded, None),
        (ReasonFlags.key_compromise, stolen_at),
        (ReasonFlags.key_compromise, stolen_at + timedelta(days=1)),
        (ReasonFlags.superseded, None),
    ]:
        revoke(leaf.serial_number, reason, now=pki.now(), since=since)
    assert logged() == ["superseded", "keyCompromise"]
    assert entry(whole_crl(), leaf).revocation_date_utc == stolen_at


def test_revocations_that_could_mislead_are_refused():
    serial, now, day = pki.certified().chain[0].serial_number, pki.now(), timedelta(days=1)
    for number, reason, since in [
        (serial, ReasonFlags.certificate_hold, None),
        (serial, ReasonFlags.superseded, now - day),
        (serial, ReasonFlags.key_compromise, now + day),
        (serial, ReasonFlags.key_compromise, now.replace(year=26, day=1)),
        (serial + 1, ReasonFlags.superseded, None),
        (root_certificate().serial_number, ReasonFlags.superseded, None),
    ]:
        with pytest.raises(BadRevocationError):
            revoke(number, reason, now=now, since=since)
    assert logged() == []


def test_a_list_that_reaches_back_is_complete_and_is_never_the_one_served(wait):
    leaf, then = pki.certified().chain[0], pki.now().replace(microsecond=0)
    wait(days=30)
    revoke(leaf.serial_number, ReasonFlags.superseded, now=pki.now())
    crl = x509.load_der_x509_crl(crl_reaching_back(newest(Role.ISSUING), then, pki.now()))
    assert (crl.last_update_utc, bool(entry(crl, leaf))) == (then, True)
    assert whole_crl().last_update_utc > pki.now() - timedelta(minutes=2)


def test_only_an_authority_has_a_list():
    for serial in ("zz", f"{pki.certified().chain[0].serial_number:x}"):
        assert in_process_client().get(f"/bca/crls/{serial}.crl").status_code == 404


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_follows_the_lists(tmp_path):
    leaf, issuing = pki.certified().chain

    def openssl_says():
        files = {"leaf": [leaf], "issuing": [issuing], "root": [root_certificate()]}
        for name, items in {**files, "crls": [named_crl(leaf), named_crl(issuing)]}.items():
            (tmp_path / name).write_bytes(b"".join(i.public_bytes(Encoding.PEM) for i in items))
        command = "openssl verify -crl_check_all -CRLfile crls -CAfile root -untrusted issuing leaf"
        ran = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True)
        return ran.stdout + ran.stderr

    assert openssl_says() == "leaf: OK\n"
    revoke(leaf.serial_number, ReasonFlags.key_compromise, now=pki.now())
    assert "certificate revoked" in openssl_says()

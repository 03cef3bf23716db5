import json
import shutil
import subprocess
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from django.db import connection
from django.utils import timezone

from bca.authority.issuance import BadRequestForCertificateError, certify_consumer
from bca.authority.models import Certificate
from bca.log.models import Record
from bca.protocol.messages import Category
from bca.services import manifests
from common import outbox
from sayso import embedded
from verifier.models import Identity

pytestmark = pytest.mark.usefixtures("instance")


def request_for(curve):
    builder = x509.CertificateSigningRequestBuilder().subject_name(x509.Name([]))
    return builder.sign(ec.generate_private_key(curve), hashes.SHA256())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.parametrize("role", ["consumer", "manifest_signer"])
def test_openssl_accepts_the_chain_under_its_strict_rules(tmp_path, role):
    for name in ("root", "issuing", role):
        (tmp_path / name).write_text(Certificate.objects.get(role=name).pem)
    command = [
        "openssl",
        "verify",
        "-x509_strict",
        "-CAfile",
        "root",
        "-untrusted",
        "issuing",
        role,
    ]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{role}: OK\n"


def test_every_certificate_and_manifest_is_logged():
    bodies = [json.loads(record.body) for record in Record.objects.all()]
    logged = {body.get("certificate") or body.get("token") for body in bodies}
    assert logged == {
        *Certificate.objects.values_list("pem", flat=True),
        manifests.newest_manifest().token,
    }


def test_no_private_key_is_stored_in_the_clear():
    with connection.cursor() as cursor:
        for table in (
            "bca_authoritykey",
            "verifier_identity",
            "idp_consumeridentity",
            "idp_signingkey",
        ):
            cursor.execute(f"SELECT private_key FROM {table}")
            assert {b"PRIVATE KEY" in bytes(key) for (key,) in cursor.fetchall()} == {False}


def test_a_consumer_must_prove_a_p256_key_and_cannot_name_itself_the_authority():
    good = request_for(ec.SECP256R1())
    der = good.public_bytes(Encoding.DER)
    unproved = x509.load_der_x509_csr(der[:-1] + bytes([der[-1] ^ 1]))
    for request, name, cause in [
        (unproved, "urn:sayso:consumer:a", "not signed"),
        (request_for(ec.SECP384R1()), "urn:sayso:consumer:a", "P-256"),
        (good, "urn:sayso:bca:a", "starts with"),
    ]:
        with pytest.raises(BadRequestForCertificateError, match=cause):
            certify_consumer(request, consumer_id=name, now=timezone.now())


def test_a_real_authority_never_certifies_spoof_checks_that_only_observe():
    service = manifests.read_manifest(manifests.newest_manifest()).service
    observing = service.model_copy(update={"spoof_checks": "observe"})
    with pytest.raises(manifests.UncertifiableError):
        manifests.issue_manifest(observing, self_certified=True, now=timezone.now())


def test_a_running_instance_stays_certified_for_years(wait):
    first = manifests.newest_manifest()
    for _ in range(25):
        wait(days=65)
        outbox.run_chores()
        issued = manifests.newest_manifest()
        manifests.require_valid(issued, Category.VERIFY, now=timezone.now() + timedelta(days=89))
    assert Identity.objects.get().manifest == issued.token
    assert manifests.read_manifest(first).service == manifests.read_manifest(issued).service


def test_a_changed_verifier_is_certified_anew_and_an_unchanged_one_is_not():
    first = manifests.newest_manifest()
    embedded.mount("builtin", lift_revocation=False, now=timezone.now())
    assert manifests.newest_manifest() == first

    service = manifests.read_manifest(first).service
    older_code = service.model_copy(update={"digest": "0" * 64})
    manifests.issue_manifest(older_code, self_certified=True, now=timezone.now())
    embedded.mount("builtin", lift_revocation=False, now=timezone.now())
    assert manifests.read_manifest(manifests.newest_manifest()).service == service


def test_a_revocation_outlasts_restarts_and_renewals_until_the_operator_lifts_it(wait):
    manifests.revoke_service(
        manifests.newest_manifest().service_id, officer="o", now=timezone.now()
    )
    wait(days=70)
    embedded.mount("builtin", lift_revocation=False, now=timezone.now())
    with pytest.raises(manifests.ManifestRevokedError):
        manifests.require_valid(manifests.newest_manifest(), Category.VERIFY, now=timezone.now())
    embedded.mount("builtin", lift_revocation=True, now=timezone.now())
    assert manifests.require_valid(manifests.newest_manifest(), Category.VERIFY, now=timezone.now())

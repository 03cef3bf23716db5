import json
import shutil
import subprocess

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
from bca.services import manifests
from bca.services.directory import default_service_id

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
        manifests.newest_manifest(default_service_id()).token,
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

import json
import shutil
import subprocess
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import NameOID
from hypothesis import given
from hypothesis import strategies as st

from bca.authority.issuance import BadRequestForCertificateError, root_certificate
from bca.authority.models import Certificate
from bca.authority.signers import certify_signer
from bca.log.models import Record
from bca.protocol.signers import (
    IdentityCheck,
    KeyProtection,
    NotASignerCertificateError,
    certificate_sha256,
    read_signer,
)
from tests.support import pki

COMMITMENT = "5a" * 32
BIOMETRIC_INFO = x509.ObjectIdentifier("1.3.6.1.5.5.7.1.2")
OFFICE = pki.Office()

needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")


@given(
    name=st.text(min_size=1, max_size=150).filter(str.strip),
    email=st.sampled_from(["ada@example.com", "測@例え.example"]),
    subject_id=st.text(min_size=1, max_size=100),
    identity_check=st.sampled_from(IdentityCheck),
    key_protection=st.sampled_from(KeyProtection),
    model_commitment=st.sampled_from([None, COMMITMENT]),
)
def test_any_facts_are_read_back_exactly(**facts):
    der = OFFICE.certified(**facts).chain[0].public_bytes(Encoding.DER)
    assert read_signer(x509.load_der_x509_certificate(der)) == pki.facts(**facts)


@pytest.mark.parametrize(
    ("name", "common_name"),
    [
        ("測試 太郎", "測試 太郎"),
        ("ليلى حداد", "ليلى حداد"),
        ("Zoë 🦊", "Zoë"),
        ("🦊", "ada@example.com"),
        ("a" * 150, "a" * 61 + "..."),
    ],
    ids=lambda text: ascii(text[:9]),
)
def test_the_subject_is_as_near_to_the_name_as_validators_allow(name, common_name):
    subject = OFFICE.certified(name).chain[0].subject
    assert subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value == common_name


def test_it_certifies_the_key_for_signing_documents_and_not_as_an_authority(instance):
    holder = pki.certified()
    leaf, issuer = holder.chain
    leaf.verify_directly_issued_by(issuer)
    issuer.verify_directly_issued_by(root_certificate())
    assert leaf.public_key() == holder.key.public_key()
    extension = leaf.extensions.get_extension_for_class
    assert not extension(x509.BasicConstraints).value.ca
    usage = extension(x509.KeyUsage).value
    assert (usage.content_commitment, usage.key_cert_sign) == (True, False)
    assert x509.ObjectIdentifier("1.3.6.1.5.5.7.3.36") in extension(x509.ExtendedKeyUsage).value
    assert leaf.not_valid_after_utc > pki.now() + timedelta(days=20 * 365)


def test_a_voice_appears_as_a_commitment_in_biometric_info_or_not_at_all():
    with_voice = OFFICE.certified(model_commitment=COMMITMENT).chain[0]
    info = with_voice.extensions.get_extension_for_oid(BIOMETRIC_INFO)
    assert info.value.public_bytes().endswith(b"\x04\x20" + bytes.fromhex(COMMITMENT))
    assert BIOMETRIC_INFO not in [each.oid for each in OFFICE.certified().chain[0].extensions]


@needs_openssl
def test_openssl_accepts_it_strictly_and_shows_how_the_holder_was_checked(instance, tmp_path):
    chain = (*pki.certified("測 🦊", model_commitment=COMMITMENT).chain, root_certificate())
    for name, certificate in zip(("leaf", "issuer", "root"), chain, strict=True):
        (tmp_path / name).write_bytes(certificate.public_bytes(Encoding.PEM))

    def openssl(arguments):
        return subprocess.check_output(["openssl", *arguments.split()], cwd=tmp_path).decode(
            errors="replace"
        )

    assert openssl("verify -x509_strict -CAfile root -untrusted issuer leaf") == "leaf: OK\n"
    shown = openssl("x509 -in leaf -noout -text")
    assert "Only the e-mail address was checked" in shown
    assert "encrypted under a passkey" in shown


def test_the_authority_logs_it_by_hash_and_keeps_no_name(instance):
    leaf = pki.certified().chain[0]
    serial = f"{leaf.serial_number:x}"
    bodies = [json.loads(record.body) for record in Record.objects.all()]
    assert [body for body in bodies if body.get("serial") == serial] == [
        {
            "serial": serial,
            "role": "signer",
            "subject_id": "person-1",
            "sha256": certificate_sha256(leaf),
        }
    ]
    assert Certificate.objects.get(serial=serial).pem == ""


def test_bad_keys_and_facts_are_refused(instance):
    good = ec.generate_private_key(ec.SECP256R1())
    requests = [
        (ec.generate_private_key(ec.SECP384R1()), {}),
        (ed25519.Ed25519PrivateKey.generate(), {}),
        *((good, {"name": name}) for name in (" ", "a" * 151, "\ud800")),
        (good, {"email": ""}),
        (good, {"model_commitment": "5a"}),
    ]
    for key, changes in requests:
        with pytest.raises(BadRequestForCertificateError):
            certify_signer(key.public_key(), pki.facts(**changes), now=pki.now())
    assert not Certificate.objects.filter(role="signer").exists()


def test_no_other_certificate_reads_as_a_signers(instance):
    assert Certificate.objects.count() >= 6
    for row in Certificate.objects.all():
        with pytest.raises(NotASignerCertificateError):
            read_signer(row.parsed)

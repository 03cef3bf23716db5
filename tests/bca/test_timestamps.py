import hashlib
import shutil
import subprocess
from datetime import timedelta

import pytest
from asn1crypto import cms
from cryptography.hazmat.primitives.serialization import Encoding

from bca.authority.issuance import root_certificate, timestamp_authority
from tests.support import pki

pytestmark = pytest.mark.usefixtures("instance")

DATA = b"The fee is 1250 USD"


def stamp():
    return timestamp_authority(pki.now()).stamp(hashlib.sha256(DATA).digest())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_verifies_a_token_for_its_data_and_root_alone(tmp_path):
    (tmp_path / "token").write_bytes(stamp())

    def openssl_says(data, root):
        (tmp_path / "data").write_bytes(data)
        (tmp_path / "root").write_bytes(root.public_bytes(Encoding.PEM))
        command = "openssl ts -verify -token_in -in token -data data -CAfile root"
        return subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True).stdout

    assert "Verification: OK" in openssl_says(DATA, root_certificate())
    assert "Verification: FAILED" in openssl_says(DATA + b"!", root_certificate())
    assert "Verification: FAILED" in openssl_says(DATA, pki.Office().roots[0])


def test_each_token_has_the_clocks_time_and_a_serial_of_its_own():
    before = pki.now().replace(microsecond=0)
    first, second = (
        cms.ContentInfo.load(stamp()).native["content"]["encap_content_info"]["content"]
        for _ in range(2)
    )
    assert before <= first["gen_time"] <= second["gen_time"] <= pki.now()
    assert first["serial_number"] != second["serial_number"]


def test_the_key_is_replaced_while_it_still_has_twenty_years(wait):
    first = timestamp_authority(pki.now()).certificate
    wait(days=4 * 365)
    assert timestamp_authority(pki.now()).certificate == first
    wait(days=2 * 365)
    second = timestamp_authority(pki.now()).certificate
    assert second.public_key() != first.public_key()
    assert second.not_valid_after_utc > pki.now() + timedelta(days=20 * 365)


def test_a_token_is_in_canonical_der():
    token = stamp()
    assert cms.ContentInfo.load(token, strict=True).dump(force=True) == token

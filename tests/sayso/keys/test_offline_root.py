import shutil
import subprocess

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from bca.authority import inventory
from bca.authority import offline as offline_module
from bca.authority.issuance import newest
from bca.authority.models import AuthorityKey
from bca.authority.offline import root_is_offline
from bca.pki.keyfiles import lock_keys
from bca.pki.profiles import Role
from common import outbox
from sayso.setup import provision
from tests.sayso.keys.conftest import PASSPHRASE
from tests.sayso.keys.earlier import Document, Earlier, get, logged, published_roots
from tests.sayso.keys.staff import officer
from tests.support import journeys, pki, signing
from tests.voicesig.pades.peers import pyhanko_says


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_openssl_opens_the_file_with_the_passphrase_alone(keys, safe):
    keys("offline", safe.file, answers=f"{PASSPHRASE}\n{PASSPHRASE}\n")

    def openssl(*arguments):
        command = ["openssl", *arguments, "-in", safe.file]
        return subprocess.run(command, capture_output=True).stdout

    public = published_roots()[0].public_key()
    expected = public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    assert openssl("pkey", "-pubout", "-passin", f"pass:{PASSPHRASE}") == expected
    assert openssl("pkey", "-pubout", "-passin", "pass:another") == b""
    assert f":{600_000:06X}".encode() in openssl("asn1parse")
    assert safe.file.stat().st_mode & 0o777 == 0o600
    assert root_is_offline()
    assert len(logged("root.take_offline")) == 1


def test_the_key_stays_unless_its_file_is_safe(keys, safe, settings, tmp_path, monkeypatch):
    def refusal(file, passphrase=safe.passphrase):
        return keys("offline", file, "--passphrase-file", passphrase, refused=True)

    (tmp_path / "short").write_text("secret\n")
    assert "12 characters" in refusal(safe.file, tmp_path / "short")
    assert "never overwritten" in refusal(tmp_path / "short")
    assert "cannot be written" in refusal(tmp_path / "missing" / "root.key")
    assert "outside the home" in refusal(settings.HOME_FOLDER / "root.key")
    monkeypatch.setattr(
        offline_module, "write_secret", lambda path, data: path.write_bytes(data[:99])
    )
    assert "not a root key file" in refusal(safe.file)
    assert not root_is_offline()
    assert (tmp_path / "short").read_text() == "secret\n"


@pytest.mark.parametrize("days", [2, 6 * 365])
def test_everything_goes_on_without_it(keys, safe, wait, app, days):
    keys("offline", safe.file, "--passphrase-file", safe.passphrase)
    wait(days=days)
    provision(engine=None, lift_revocation=False, say=lambda _: None)
    Earlier().require_no_loss()
    root = newest(Role.ROOT)
    crl = x509.load_der_x509_crl(get(f"/bca/crls/{root.serial}.crl").content)
    assert crl.is_signature_valid(root.parsed.public_key())
    assert crl.last_update_utc < pki.now() < crl.next_update_utc
    ada = journeys.sign_up()
    login = journeys.enrol(app, ada)
    assert ada.read_aloud(journeys.own_voice)["outcome"] == "accept"
    assert "vbm" in login.claims["amr"]
    document = Document(2)
    wait(days=3653)
    assert document.status() == "valid"
    assert pyhanko_says(document.pdf, published_roots()) == ["OK", "OK"]


@pytest.mark.parametrize("name", ["issuing", "timestamper"])
def test_what_the_root_certifies_is_rotated_only_with_its_file(keys, offline, name):
    earlier = Earlier()
    assert "--root-key" in keys("rotate", name, refused=True)
    assert logged("key.rotate") == []
    keys("rotate", name, *offline.options)
    assert root_is_offline()
    earlier.require_no_loss()


def test_a_wrong_file_or_passphrase_is_named_and_an_editors_saving_is_not(keys, offline, tmp_path):
    def refusal(file, passphrase=PASSPHRASE):
        return keys(
            "rotate", "issuing", "--root-key", file, answers=f"{passphrase}\n", refused=True
        )

    foreign = tmp_path / "foreign.key"
    foreign.write_bytes(lock_keys([ec.generate_private_key(ec.SECP256R1())], PASSPHRASE))
    assert "passphrase is wrong" in refusal(offline.file, "another passphrase")
    assert "no root key of this instance" in refusal(foreign)
    assert "not a root key file" in refusal(offline.passphrase)
    for file in (offline.file, offline.passphrase):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    keys("online", *offline.options)
    keys("rotate", "issuing")


def test_an_offline_roots_successor_never_enters_the_database(keys, offline, tmp_path):
    earlier, former_issuing = Earlier(), newest(Role.ISSUING)
    assert "--out" in keys("rotate", "root", *offline.options, refused=True)
    keys("rotate", "root", *offline.options, "--out", tmp_path / "second.key")
    assert not AuthorityKey.objects.filter(certificate__role=Role.ROOT).exists()
    assert newest(Role.ISSUING).cross
    earlier.require_no_loss()
    assert "not in that file" in keys("rotate", "issuing", *offline.options, refused=True)
    offline.file = tmp_path / "second.key"
    keys("revoke", former_issuing.serial, "--reason", "retired", "--yes", *offline.options)


def test_a_lost_root_key_loses_no_signature(keys, offline, tmp_path):
    earlier = Earlier()
    options = ["--out", tmp_path / "second.key", "--passphrase-file", offline.passphrase]
    assert "need it now" in keys("rotate", "root", "--old-root-lost", *options)
    earlier.require_no_loss()


def test_officers_are_warned_a_year_ahead_and_once_a_month(keys, offline, wait):
    officer()

    def mails():
        outbox.run_chores()
        return signing.mail_to(journeys.EMAIL, "keys need attention")

    wait(days=4 * 365 - 2)
    assert (inventory.warnings(pki.now()), mails()) == ([], [])
    wait(days=4)
    assert "sayso keys rotate timestamper --root-key FILE" in keys("list")
    assert len(mails()) == len(mails()) == 1
    wait(days=31)
    assert len(mails()) == 2
    keys("rotate", "timestamper", *offline.options)
    assert inventory.warnings(pki.now()) == []
    wait(days=15 * 365)
    assert "rotate issuing" in inventory.warnings(pki.now())[0]

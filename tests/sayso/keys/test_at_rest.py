"""Real processes, and the bytes that they leave on disk."""

import base64
import json
import sqlite3
from contextlib import closing

import httpx
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from tests.support.instances import sayso, serving

KEY_COLUMNS = {
    "authority key": "SELECT private_key FROM bca_authoritykey",
    "token key": "SELECT private_key FROM idp_signingkey",
    "consumer key": "SELECT private_key FROM idp_consumeridentity",
    "verifier key": "SELECT private_key FROM verifier_identity",
}
ROOT_KEY = """SELECT private_key FROM bca_authoritykey
    JOIN bca_certificate ON serial = certificate_id WHERE role = 'root'"""


def column(home, query):
    with closing(sqlite3.connect(home / "sayso.sqlite3")) as database:
        return [value for (value,) in database.execute(query)]


def private_keys(home):
    key = bytes.fromhex(json.loads((home / "instance.json").read_text())["data_keys"][0])
    for context, query in KEY_COLUMNS.items():
        for sealed in column(home, query):
            yield AESGCM(key).decrypt(sealed[5:17], sealed[17:], sealed[:5] + context.encode())


def spellings(key):
    """The ways in which a key's secret part might be written down."""
    if key.startswith(b"-----"):
        yield key.splitlines()[2]
        numbers = load_pem_private_key(key, None).private_numbers()
        number = getattr(numbers, "private_value", None) or numbers.d
        key = number.to_bytes((number.bit_length() + 7) // 8)
    yield from (key, key.hex().encode())
    yield from (encode(key)[:40] for encode in (base64.b64encode, base64.urlsafe_b64encode))


def files_with(home, *secrets):
    contents = {path.name: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    return {name for name, content in contents.items() if any(each in content for each in secrets)}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    assert sayso(home, "setup", "--engine", "builtin").returncode == 0
    with serving(home) as running:
        yield running


def test_no_private_key_is_readable_but_in_the_two_documented_files(server):
    home = server.home
    found = list(private_keys(home))
    assert len(found) == 9
    assert files_with(home, *(each for key in found for each in spellings(key))) == set()
    instance = json.loads((home / "instance.json").read_text())
    secrets = [instance["secret_key"].encode(), *spellings(bytes.fromhex(instance["data_keys"][0]))]
    assert files_with(home, *secrets) == {"instance.json"}
    dispute = spellings((home / "dispute.key").read_bytes())
    assert files_with(home, b"PRIVATE KEY", *dispute) == {"dispute.key"}
    modes = [(home / name).stat().st_mode & 0o777 for name in (".", "instance.json", "dispute.key")]
    assert modes == [0o700, 0o600, 0o600]


def test_a_running_server_outlasts_a_new_data_key_and_keeps_no_trace_of_the_root(server, safe):
    home = server.home
    (first,) = column(home, ROOT_KEY)
    assert "Everything is under" in sayso(home, "keys", "rotate", "data").stdout
    (second,) = column(home, ROOT_KEY)
    assert (files_with(home, first), files_with(home, second)) == (set(), {"sayso.sqlite3"})
    done = sayso(home, "keys", "offline", safe.file, "--passphrase-file", safe.passphrase)
    assert done.returncode == 0, done.stderr
    assert files_with(home, second[17:49], second[-32:]) == set()
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/healthz").json() == {"status": "ok"}
        assert client.get("/bca/root.pem").text.count("BEGIN CERTIFICATE") == 1

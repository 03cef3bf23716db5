import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import httpx
from cryptography import x509
from django.utils import timezone

from benchmarks.places import REPOSITORY
from sayso.tour.contract import contract_pdf
from sayso.tour.signer import Signer
from sayso.tour.visitor import Visitor
from tests.support.instances import environment, free_port, sayso, serving
from tests.support.journeys import PASSWORD, add_passkey
from voicesig.verification.checks import verify


def sign_up(server, email, *, at):
    visitor = Visitor(httpx.Client(base_url=server.url, timeout=60))
    visitor.open(at)
    visitor.press("Create an account")
    visitor.press("Create account", name="Someone", email=email, password1=PASSWORD)
    visitor.press("Confirm", code=server.code_mailed_to(email))
    return visitor


@contextmanager
def example(folder, server, port):
    sam = sign_up(server, "sam@example.com", at="/api/keys/")
    sam.press("Create key", name="Example", scopes=["requests:write", "documents:read"])
    key = re.search(r"sayso_\w{64}", sam.text)[0]
    sam.press("Done")
    sam.press("Add webhook", url=f"http://127.0.0.1:{port}/")
    secret = re.search(r"whsec_\S+", sam.text)[0]
    (folder / "contract.pdf").write_bytes(contract_pdf())
    command = [
        *(sys.executable, REPOSITORY / "examples" / "provider.py"),
        *("contract.pdf", "Ada Lovelace", "ada@example.com", "--voice-optional"),
        *("--sayso", server.url, "--port", str(port)),
    ]
    variables = environment(folder, SAYSO_API_KEY=key, SAYSO_WEBHOOK_SECRET=secret)
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_example_sends_a_contract_hears_that_it_is_signed_and_saves_a_valid_result(
    tmp_path, settings
):
    home, port = tmp_path / "home", free_port()
    assert sayso(home, "setup", "--engine", "builtin").returncode == 0
    with serving(home) as server, example(tmp_path, server, port) as provider:
        settings.PUBLIC_URL = server.url  # The origin that the software passkey answers for.
        signing_url = provider.stdout.readline().removeprefix("Sign at").strip()
        assert httpx.post(f"http://127.0.0.1:{port}/", json={"data": {}}).status_code == 401

        ada = Signer(sign_up(server, "ada@example.com", at=signing_url))
        assert "Consulting Agreement" in ada.visitor.text
        passkey = add_passkey(ada.visitor)
        ada.visitor.open(signing_url)
        ada.consent(by_voice=False).raise_for_status()
        passkey.touch(ada)
        ada.sign()
        assert provider.wait(timeout=60) == 0
        root = x509.load_pem_x509_certificate(httpx.get(f"{server.url}/bca/root.pem").content)

    for name in ("signed.pdf", "bundle.zip"):
        report = verify((tmp_path / name).read_bytes(), roots=[root], now=timezone.now())
        assert report.status == "valid", report
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert (tmp_path / "audit-certificate.pdf").read_bytes() in map(
            bundle.read, bundle.namelist()
        )

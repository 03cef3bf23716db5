"""Other people's validators, asked about our output."""

import asyncio
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from asn1crypto import crl, x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation import ades, policy_decl
from pyhanko_certvalidator.context import CertValidationPolicySpec
from pyhanko_certvalidator.policy_decl import REQUIRE_REVINFO, CertRevTrustPolicy
from pyhanko_certvalidator.registry import SimpleTrustManager
from pyhanko_certvalidator.revinfo.archival import CRLContainer

needs_pdfsig = pytest.mark.skipif(
    not (shutil.which("pdfsig") and shutil.which("certutil")),
    reason="poppler's pdfsig and NSS's certutil are not both installed",
)


def pyhanko_says(pdf, roots, crls=(), *, retroactive=False):
    """Return the AdES verdict on each signature, offline and with revocation data required.

    With `retroactive`, a list also speaks for the time before it was issued.
    """
    policy = CertRevTrustPolicy(REQUIRE_REVINFO, retroactive_revinfo=retroactive)
    anchors = [x509.Certificate.load(root.public_bytes(Encoding.DER)) for root in roots]
    known = [CRLContainer(crl.CertificateList.load(der)) for der in crls]
    spec = policy_decl.PdfSignatureValidationSpec(
        policy_decl.SignatureValidationSpec(
            CertValidationPolicySpec(SimpleTrustManager.build(trust_roots=anchors), policy),
            policy_decl.RevocationInfoGatheringSpec(
                policy_decl.RevinfoOnlineFetchingRule.LOCAL_ONLY
            ),
            local_knowledge=policy_decl.LocalKnowledge(known_crls=known),
        )
    )

    async def verdict(signature):
        result = await ades.ades_lta_validation(signature, spec)
        return result.ades_subindic.name if result.api_status.docmdp_ok else "MODIFIED"

    signatures = PdfFileReader(BytesIO(pdf)).embedded_regular_signatures
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one.
        return [thread.submit(asyncio.run, verdict(each)).result() for each in signatures]


def pdfsig_says(pdf, root, folder):
    """Return pdfsig's lines on each signature and timestamp. Its exit code tells nothing."""
    (folder / "signed.pdf").write_bytes(pdf)
    (folder / "root.pem").write_bytes(root.public_bytes(Encoding.PEM))
    for arguments in ("-N --empty-password", "-A -n root -t CT,C,C -i root.pem"):
        subprocess.run(["certutil", "-d", "sql:.", *arguments.split()], cwd=folder, check=True)
    command = ["pdfsig", "-nssdir", "sql:.", "-no-ocsp", "signed.pdf"]
    text = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    return text.split("Signature #")[1:]

"""Someone else's timestamp authority: `openssl ts` with RSA keys, and an OCSP responder."""

import subprocess
from datetime import timedelta
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509 import ocsp
from cryptography.x509.oid import AuthorityInformationAccessOID, ExtendedKeyUsageOID

from tests.support.pki import now
from tests.support.receivers import answer

_CONFIGURATION = """
[tsa]
default_tsa = mock
[mock]
serial = serial
signer_cert = tsa.pem
signer_key = tsa.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
"""
_DAY = timedelta(days=1)


@cache
def _key(_name):
    return rsa.generate_private_key(65537, 2048)


def _certificate(name, issuer, *extensions):
    key, issuer_key = _key(name).public_key(), _key(issuer)
    key_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key())
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string(f"CN={issuer}"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key,
        serial_number=x509.random_serial_number(),
        not_valid_before=now() - _DAY,
        not_valid_after=now() + 3000 * _DAY,
    )
    for extension in (*extensions, key_id, x509.SubjectKeyIdentifier.from_public_key(key)):
        critical = isinstance(extension, x509.BasicConstraints | x509.ExtendedKeyUsage)
        builder = builder.add_extension(extension, critical)
    return builder.sign(issuer_key, hashes.SHA256())


class OutsideAuthority:
    def __init__(self, server, folder, *, has_responder=True):
        self.server, self.folder, self.revoked_at = server, folder, None
        may_certify = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
        self.root = _certificate("Root", "Root", x509.BasicConstraints(True, None), may_certify)
        address = x509.UniformResourceIdentifier(f"{server.url}/status")
        status = (
            x509.AuthorityInformationAccess(
                [x509.AccessDescription(AuthorityInformationAccessOID.OCSP, address)]
            )
            if has_responder
            else x509.CRLDistributionPoints([x509.DistributionPoint([address], None, None, None)])
        )
        purpose = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.TIME_STAMPING])
        may_sign = x509.KeyUsage(True, True, False, False, False, False, False, False, False)
        self.certificate = _certificate("Time", "Root", purpose, may_sign, status)
        key = _key("Time").private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (folder / "tsa.key").write_bytes(key)
        (folder / "tsa.pem").write_bytes(self.certificate.public_bytes(Encoding.PEM))
        (folder / "tsa-root.pem").write_bytes(self.root.public_bytes(Encoding.PEM))
        (folder / "tsa.cnf").write_text(_CONFIGURATION)
        self.serve(self.reply)

    def serve(self, reply):
        """Answer timestamp queries by `reply`, and OCSP requests truthfully."""

        def handle(handler):
            asked = self.server.received[-1]
            answer(body=self._status() if asked.path == "/status" else reply(asked.body))(handler)

        self.server.reply = handle

    def reply(self, query):
        (self.folder / "query").write_bytes(query)
        command = "openssl ts -reply -config tsa.cnf -queryfile query"
        return subprocess.run(
            command.split(), cwd=self.folder, capture_output=True, check=True
        ).stdout

    def crl(self, *, age=timedelta()):
        builder = x509.CertificateRevocationListBuilder(
            self.root.subject, now() - age, now() - age + _DAY
        )
        return builder.sign(_key("Root"), hashes.SHA256()).public_bytes(Encoding.PEM)

    def _status(self):
        status = ocsp.OCSPCertStatus.REVOKED if self.revoked_at else ocsp.OCSPCertStatus.GOOD
        about = (self.certificate, self.root, hashes.SHA1())
        builder = ocsp.OCSPResponseBuilder().add_response(
            *about, status, now(), now() + _DAY, self.revoked_at, None
        )
        builder = builder.responder_id(ocsp.OCSPResponderEncoding.HASH, self.root)
        return builder.sign(_key("Root"), hashes.SHA256()).public_bytes(Encoding.DER)

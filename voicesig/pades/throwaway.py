"""A whole authority that lives in memory, for trials. Nobody trusts its root."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from bca.pki import names
from bca.pki.crls import Revoked, build_crl
from bca.pki.profiles import COMMON_NAMES, Issuer, Role, build_certificate, build_root
from bca.pki.statuses import build_good_status
from bca.pki.timestamps import TimestampAuthority
from bca.protocol.signers import SignerFacts, signer_extensions
from voicesig.pades.trust import Trust


@dataclass(frozen=True)
class Holder:
    key: ec.EllipticCurvePrivateKey
    chain: tuple[x509.Certificate, ...]

    def sign(self, data: bytes) -> bytes:
        """Sign as WebCrypto does."""
        r, s = decode_dss_signature(self.key.sign(data, ec.ECDSA(hashes.SHA256())))
        return r.to_bytes(32) + s.to_bytes(32)


class ThrowawayAuthority:
    def __init__(self, now: datetime) -> None:
        self._units = [secrets.token_hex(8)]
        key = _new_key()
        root = build_root(names.subject(COMMON_NAMES[Role.ROOT], self._units), key, now=now)
        self.root = Issuer(root, key, "http://trial.invalid/root.crl")
        certificate, key = self._certify(Role.ISSUING, self.root, now)
        self.issuing = Issuer(certificate, key, "http://trial.invalid/issuing.crl")
        self.timestamper = TimestampAuthority(*self._certify(Role.TIMESTAMPER, self.root, now))
        certificate, key = self._certify(Role.AUDIT_SEAL, self.issuing, now)
        self.seal = Holder(key, (certificate, self.issuing.certificate))

    def certify_signer(self, facts: SignerFacts, now: datetime) -> Holder:
        key = _new_key()
        certificate = build_certificate(
            Role.SIGNER,
            subject=names.signer_subject(facts, self._units),
            public_key=key.public_key(),
            issuer=self.issuing,
            extensions=signer_extensions(facts),
            now=now,
        )
        return Holder(key, (certificate, self.issuing.certificate))

    def trust(self, now: datetime, revoked: Sequence[Revoked] = ()) -> Trust:
        number = int(now.timestamp())
        serials = {each.serial for each in revoked}

        def status_of_unrevoked(certificate: x509.Certificate) -> bytes | None:
            is_good = certificate.serial_number not in serials
            return build_good_status(self.issuing, certificate, now=now) if is_good else None

        def crl(issuer: Issuer, since: datetime = now) -> bytes:
            return build_crl(issuer, revoked, number=number, now=now, since=since)

        return Trust(
            own_roots=(self.root.certificate,),
            issuers=(self.issuing.certificate,),
            lists={each.certificate: crl(each) for each in (self.root, self.issuing)},
            list_since=lambda _, since: crl(self.issuing, since),
            timestamper=self.timestamper,
            status_of_unrevoked=status_of_unrevoked,
            seal=lambda: (self.seal.key, self.seal.chain),
        )

    def _certify(
        self, role: Role, issuer: Issuer, now: datetime
    ) -> tuple[x509.Certificate, ec.EllipticCurvePrivateKey]:
        key, subject = _new_key(), names.subject(COMMON_NAMES[role], self._units)
        certificate = build_certificate(
            role, subject=subject, public_key=key.public_key(), issuer=issuer, now=now
        )
        return certificate, key


def _new_key() -> ec.EllipticCurvePrivateKey:
    return ec.generate_private_key(ec.SECP256R1())

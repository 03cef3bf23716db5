"""The BCA's RFC 3161 timestamp authority. It serves this instance only, so it has no URL."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

from asn1crypto import tsp
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from bca.pki import cms
from bca.protocol import oids


@dataclass(frozen=True)
class TimestampAuthority:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    def stamp(self, sha256: bytes) -> bytes:
        """Return a token that says that the hash existed now."""
        info = {
            "version": "v1",
            "policy": oids.TIMESTAMP_POLICY,
            "message_imprint": {
                "hash_algorithm": {"algorithm": "sha256"},
                "hashed_message": sha256,
            },
            "serial_number": x509.random_serial_number(),  # Unique with no shared counter.
            # The clock, and never a caller's `now`. Whole seconds, as in revocation lists.
            "gen_time": datetime.now(UTC).replace(microsecond=0),
            "accuracy": {"seconds": 1},
        }
        encoded = tsp.TSTInfo(info).dump()
        digest = hashlib.sha256(encoded).digest()
        attributes = cms.attributes_to_sign("tst_info", digest, self.certificate, {})
        signature = self.key.sign(attributes, ec.ECDSA(hashes.SHA256()))
        return cms.signed_data(attributes, signature, [self.certificate], tst_info=encoded)

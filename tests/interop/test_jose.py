import pytest
from joserfc.jwk import ECKey

from bca.protocol import evidence
from bca.protocol.signing import new_private_key, public_jwk
from tests.interop import jose

ADA, BEN, CY = (new_private_key() for _ in range(3))
PLAINTEXT = bytes(range(256)) * 12_000  # As long as half a minute of speech.


def private_jwk(pem):
    return ECKey.import_key(pem).as_dict(private=True)


@pytest.fixture
def jwe():
    return evidence.encrypt(PLAINTEXT, [public_jwk(ADA), public_jwk(BEN)])


def test_jose_opens_evidence_for_each_recipient(jwe):
    assert jose.decrypt(jwe, private_jwk(ADA)) == jose.decrypt(jwe, private_jwk(BEN)) == PLAINTEXT


def test_jose_opens_evidence_for_a_party_only_once_they_are_added(jwe):
    with pytest.raises(jose.JoseRefusedError, match="decryption operation failed"):
        jose.decrypt(jwe, private_jwk(CY))
    jwe["recipients"].append(evidence.recipient_for(jwe, holder_key=BEN, jwk=public_jwk(CY)))
    assert jose.decrypt(jwe, private_jwk(CY)) == PLAINTEXT

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from joserfc.jwe import JWERegistry, decrypt_json
from joserfc.jwk import ECKey

from bca.protocol import evidence
from bca.protocol.evidence import BadEvidenceError, BadRecipientError, WrongKeyError
from bca.protocol.signing import new_private_key, public_jwk

ADA, BEN, EVE = (new_private_key() for _ in range(3))


def opened(jwe, key):
    return evidence.decrypt(jwe, evidence.content_key(jwe, holder_key=key))


@pytest.fixture
def jwe():
    return evidence.encrypt(b"yes", [public_jwk(ADA)])


def test_each_recipient_opens_a_large_message_and_nobody_else_does():
    plaintext = bytes(range(256)) * 40_000
    jwe = evidence.encrypt(plaintext, [public_jwk(ADA), public_jwk(BEN)])
    assert opened(jwe, ADA) == opened(jwe, BEN) == plaintext
    with pytest.raises(WrongKeyError):
        opened(jwe, EVE)


def test_the_librarys_own_whole_message_call_agrees(jwe):
    registry = JWERegistry(algorithms=["ECDH-ES+A256KW", "A256GCM"])
    assert decrypt_json(jwe, ECKey.import_key(ADA), registry=registry).plaintext == b"yes"


def test_a_recipient_added_later_opens_it_and_the_hash_stays(jwe):
    before = evidence.evidence_sha256(jwe)
    jwe["recipients"].append(evidence.recipient_for(jwe, holder_key=ADA, jwk=public_jwk(BEN)))
    assert (opened(jwe, BEN), evidence.evidence_sha256(jwe)) == (b"yes", before)


def test_only_a_holder_can_add_a_recipient(jwe):
    with pytest.raises(WrongKeyError):
        evidence.recipient_for(jwe, holder_key=EVE, jwk=public_jwk(EVE))


@pytest.mark.parametrize("part", ["iv", "ciphertext", "tag"])
def test_every_part_but_the_recipients_is_hashed_and_authenticated(jwe, part):
    altered = jwe | {part: ("A" if jwe[part][0] != "A" else "B") + jwe[part][1:]}
    assert evidence.evidence_sha256(altered) != evidence.evidence_sha256(jwe)
    with pytest.raises(WrongKeyError):
        opened(altered, ADA)


@pytest.mark.parametrize("extra", [{"aad": "QQ"}, {"unprotected": {"zip": "DEF"}}])
def test_a_member_that_the_hash_would_not_cover_is_refused(jwe, extra):
    with pytest.raises(BadEvidenceError):
        evidence.evidence_sha256(jwe | extra)


def test_a_key_id_is_the_thumbprint_whatever_else_a_browser_exported():
    exported = public_jwk(ADA) | {"ext": True, "key_ops": [], "kid": "mine"}
    assert evidence.key_id(exported) == ECKey.import_key(ADA).thumbprint()


@pytest.mark.parametrize(
    "jwk",
    [
        {},
        ECKey.import_key(ADA).as_dict(private=True),
        ECKey.generate_key("P-384").as_dict(private=False),
        public_jwk(ADA) | {"y": public_jwk(BEN)["y"]},
    ],
    ids=["empty", "private", "another curve", "off the curve"],
)
def test_only_a_public_key_on_the_curve_can_be_a_recipient(jwk):
    with pytest.raises(BadRecipientError):
        evidence.encrypt(b"yes", [jwk])


def test_an_entry_from_a_browser_must_be_well_formed_and_for_the_named_key(jwe):
    entry = evidence.recipient_for(jwe, holder_key=ADA, jwk=public_jwk(BEN))
    header = entry["header"]
    assert evidence.check_recipient(entry, public_jwk(BEN)) == entry
    for bad in (
        None,
        jwe["recipients"][0],
        entry | {"encrypted_key": "AAAA"},
        entry | {"header": header | {"alg": "dir"}},
        entry | {"header": header | {"apu": "QQ"}},
        entry | {"header": header | {"epk": header["epk"] | {"x": public_jwk(EVE)["x"]}}},
    ):
        with pytest.raises(BadRecipientError):
            evidence.check_recipient(bad, public_jwk(BEN))


@given(recording=st.binary(), statement=st.text(), certificate=st.binary())
def test_the_plaintext_keeps_its_parts_exactly(recording, statement, certificate):
    plain = evidence.Evidence(recording=recording, statement=statement, certificate=certificate)
    assert evidence.Evidence.from_bytes(plain.to_bytes()) == plain


_values = st.none() | st.integers() | st.text(max_size=4) | st.lists(st.integers(), max_size=2)


@given(st.dictionaries(st.sampled_from(["recording", "statement", "salt", "voiceprint"]), _values))
def test_a_damaged_plaintext_is_refused_with_a_stable_code(fields):
    for kind in (evidence.Evidence, evidence.SaltedModel):
        with pytest.raises(BadEvidenceError):
            kind.from_bytes(json.dumps({"version": 1, **fields}).encode())

"""With a key: the evidence is opened and scored again by the real engine."""

import json
from dataclasses import replace
from datetime import date

import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from joserfc.jwk import OctKey

from bca.protocol.evidence import SaltedModel, content_key, encrypt
from bca.protocol.manifest import ErrorRates
from bca.protocol.signing import new_private_key, public_jwk
from tests.support.prompts import ENROLMENT
from tests.support.voices import say
from tests.voicesig.verification.making import DISPUTE_KEY, NONCE, Reading, original, sha256, sign
from tests.voicesig.verification.test_checks import assert_fails, result, rows
from tests.voicesig.verification.test_command import run
from voicecore import checks
from voicecore.audio import encode_wav
from voicecore.engines import load_engine
from voicecore.statements import FreshStatements, Kind, Term, compose, plain_statement
from voicecore.voiceprints import Voiceprint

SHORT = plain_statement("I accept the lease,", "and the fee of fifty dollars a month.")


@pytest.fixture(scope="module")
def voiceprint():
    takes = [checks.Take(say("john", prompt)) for prompt in ENROLMENT]
    return checks.enrol(load_engine("builtin"), takes).to_bytes()


@pytest.fixture(scope="module")
def reading(voiceprint):
    def read(statement=SHORT, *, voice="john", words=None):
        wav = encode_wav(say(voice, words or statement.spoken))
        return Reading(recording=wav, statement=statement.to_json(), voiceprint=voiceprint)

    return read


@pytest.fixture(scope="module")
def ada(reading):
    """A document for two, and Ada's whole statement about it."""
    pdf, fixed = original(signers=2), compose("Ada", [Term(kind=Kind.TITLE, text="the lease")])
    statement = FreshStatements().at_signing(
        fixed, day=date(2027, 1, 2), nonce=NONCE, original_sha256=sha256(pdf)
    )
    return pdf, statement, reading(statement)


@pytest.fixture(scope="module")
def spoken(authority, ada):
    pdf, _, reading = ada
    return sign(authority, pdf, reading, "Ben")


def exported(proof, *parts):
    secrets = {part: content_key(getattr(proof, part), holder_key=DISPUTE_KEY) for part in parts}
    keys = [OctKey.import_key(key).as_dict(private=True, kid=kid) for kid, key in secrets.items()]
    return json.dumps({"keys": keys}).encode()


def findings(report):
    hearing = report.signatures[0].hearing
    return hearing.fresh_words, hearing.words, hearing.speaker


def test_the_command_shows_the_statement_scores_again_and_overwrites_nothing(spoken, ada, tmp_path):
    _, statement, reading = ada
    (tmp_path / "lease.zip").write_bytes(spoken.bundle())
    (tmp_path / "root.pem").write_bytes(spoken.root.public_bytes(Encoding.PEM))
    (tmp_path / "dispute.key").write_bytes(DISPUTE_KEY)
    taken = tmp_path / "lease-signature-1.wav"
    taken.write_bytes(b"mine")
    options = ["--trust", tmp_path / "root.pem", "--key", tmp_path / "dispute.key"]
    done = run(tmp_path / "lease.zip", *options, "--out", tmp_path)
    written = tmp_path / "lease-signature-1-2.wav"
    assert done.exit_code == 0, done.output
    for shown in (statement.display, "Heard again", "Matches the voiceprint", str(written)):
        assert shown in done.output
    assert (taken.read_bytes(), written.read_bytes()) == (b"mine", reading.recording)
    assert written.stat().st_mode & 0o077 == 0


def test_the_signers_exported_key_scores_the_speaker_too(spoken):
    report = spoken.verify(key=exported(spoken.proofs[0], "evidence", "model"))
    assert (result(report), findings(report)) == (("valid", ""), (True, True, True))


def test_a_partys_key_opens_one_recording_and_checks_only_its_words(authority, ada):
    pdf, _, reading = ada
    both = sign(authority, pdf, reading, Reading("Ben"))
    report = both.verify(key=exported(both.proofs[0], "evidence"))
    assert (result(report), findings(report)) == (("valid", ""), (True, True, None))
    assert "only the words were checked" in report.signatures[0].notices[0]
    assert "another signer's recording" in report.signatures[1].notices[0]


def test_after_erasure_only_the_words_are_checked(spoken):
    report = spoken.with_proof(model=None).verify(key=DISPUTE_KEY)
    assert (report.status, findings(report)) == ("valid", (True, True, None))
    assert "may erase it" in report.signatures[0].notices[0]


def test_a_wrong_key_is_indeterminate_and_the_rest_is_still_reported(signed, other):
    for key, cause in [
        (new_private_key(), "not encrypted for this key"),
        (exported(other.proofs[0], "evidence"), "does not open"),
        (b'{"keys": [{"kty": "oct", "kid": "evidence", "k": "AAAA"}]}', "does not open"),
        (DISPUTE_KEY[:60] + DISPUTE_KEY[90:], "not an unencrypted P-256 private key"),
        (signed.root.public_bytes(Encoding.PEM), "neither a private key"),
        (b"", "neither a private key"),
    ]:
        report = signed.verify(key=key)
        assert_fails(report, "indeterminate", cause)
        assert "40 days" in rows(report.signatures[0])["Enrolment"]


def test_a_key_with_nothing_to_open_is_said_to_be_unused(signed):
    report = signed.verify(signed.pdf, key=DISPUTE_KEY)
    assert (report.status, "key was not used" in report.notices[-1]) == ("valid", True)


@pytest.mark.parametrize(
    ("part", "content"), [("recording", b"x"), ("statement", "x"), ("certificate", b"x")]
)
def test_contents_that_the_verdict_does_not_name_are_invalid(authority, lease, part, content):
    signed = sign(authority, lease, Reading(evidence={part: content}))
    assert signed.verify().status == "valid"
    assert_fails(signed.verify(key=DISPUTE_KEY), "invalid", f"The {part} inside the evidence")


def test_without_its_fresh_words_a_good_reading_is_indeterminate(authority, lease, reading):
    report = sign(authority, lease, reading()).verify(key=DISPUTE_KEY)
    assert_fails(report, "indeterminate", "lacks the fresh words")
    assert findings(report) == (False, True, True)


def test_a_wrong_amount_that_a_verifier_let_through_is_named(authority, lease, reading):
    misread = reading(words=SHORT.spoken.replace("fifty", "ninety"))
    report = sign(authority, lease, misread).verify(key=DISPUTE_KEY)
    assert_fails(report, "indeterminate", "“and the fee of fifty dollars a month.” was not heard")
    assert findings(report) == (False, False, None)


def test_another_voice_is_invalid_unless_the_threshold_has_moved(authority, lease, reading):
    signed = sign(authority, lease, reading(voice="ljspeech"))
    report = signed.verify(key=DISPUTE_KEY)
    assert_fails(report, "invalid", "does not match the signer's")
    assert findings(report) == (False, True, False)
    rates = ErrorRates(false_match=0.01, false_non_match=0.01, basis="declared", method="")
    earlier = signed.with_proof(manifest=authority.manifest(error_rates=rates))
    assert_fails(earlier.verify(key=DISPUTE_KEY), "indeterminate", "calibrated differently")


def test_a_voiceprint_that_the_certificate_does_not_commit_to_is_invalid(authority, lease, reading):
    honest = reading()
    salted_anew = SaltedModel(voiceprint=honest.voiceprint, salt=b"\1" * 32)
    model = encrypt(salted_anew.to_bytes(), [public_jwk(DISPUTE_KEY)])
    report = sign(authority, lease, honest).with_proof(model=model).verify(key=DISPUTE_KEY)
    assert_fails(report, "invalid", "not the one in the signer's certificate")


def test_a_voiceprint_of_an_earlier_model_is_a_notice_and_the_words_are_still_checked(
    authority, ada
):
    pdf, _, honest = ada
    earlier = replace(Voiceprint.from_bytes(honest.voiceprint), model_id="earlier-1")
    signed = sign(authority, pdf, replace(honest, voiceprint=earlier.to_bytes()), "Ben")
    report = signed.verify(key=DISPUTE_KEY)
    assert (report.status, findings(report)) == ("valid", (True, True, None))
    assert "earlier-1" in report.signatures[0].notices[0]


def test_missing_weights_are_indeterminate_and_the_words_are_still_checked(
    authority, lease, reading, monkeypatch, tmp_path
):
    monkeypatch.setenv("SAYSO_SPEAKER_MODEL", str(tmp_path / "absent.onnx"))
    honest = reading()
    neural = replace(Voiceprint.from_bytes(honest.voiceprint), engine="neural").to_bytes()
    report = sign(authority, lease, replace(honest, voiceprint=neural)).verify(key=DISPUTE_KEY)
    assert_fails(report, "indeterminate", "absent.onnx, which is not a file")
    assert findings(report) == (False, True, None)

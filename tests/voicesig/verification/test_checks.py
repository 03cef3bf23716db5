from dataclasses import replace
from datetime import timedelta

import pytest
from cryptography.x509 import ReasonFlags

from bca.pki.crls import Revoked
from bca.protocol.evidence import recipient_for
from bca.protocol.messages import Category, Finding
from bca.protocol.signing import new_private_key, public_jwk
from bca.protocol.trust import DEMO_UNIT
from tests.voicesig.verification.making import (
    DISPUTE_KEY,
    Authority,
    Reading,
    now,
    one_page,
    original,
    sha256,
    sign,
    unzipped,
    zipped,
)
from voicesig import pades
from voicesig.pades import throwaway
from voicesig.verification import wording


def result(report):
    return report.status, " ".join(wording.reasons(report))


def assert_fails(report, status, cause):
    assert report.status == status, result(report)
    assert cause in result(report)[1]


def rows(signature):
    return dict(wording.describe(signature).rows)


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def test_a_bundle_says_who_signed_and_how(signed):
    report = signed.verify()
    assert (result(report), report.notices, report.demo) == (("valid", ""), [], False)
    assert report.document_sha256 == sha256(signed.pdf)
    assert [each.signer.name for each in report.signatures] == ["Ada Lovelace", "Ben Okri"]
    ada, ben = map(rows, report.signatures)
    assert f"{report.signatures[0].signed_at:%B %Y at %H:%M:%S} UTC" in ada["Signed"]
    assert (ada["Method"][:8], ben["Method"][:12]) == ("By voice", "Passkey only")
    assert ("e-mail address" in ada["Identity"], "officer" in ben["Identity"]) == (True, True)
    assert ("passkey" in ada["Key"], "one device" in ben["Key"]) == (True, True)
    assert ("Test verifier" in ada["Verifier"], "Self-certified" in ada["Verifier"]) == (True, True)
    assert ada["Enrolment"] == "The voice was enrolled 40 days before signing."
    assert "phrase 1" in ada["Not machine-checked"]
    assert ben.keys() == {"Identity", "Key", "Signed", "Method"}


def test_a_voice_enrolled_the_same_day_is_said_to_prove_no_identity(authority, lease):
    reading = Reading(sealed={"enrolled_at": int(now().timestamp()) - 330})
    (signature,) = sign(authority, lease, reading).verify().signatures
    assert "5 minutes before" in rows(signature)["Enrolment"]
    assert "not who they are" in rows(signature)["Enrolment"]


def test_a_pdf_alone_is_valid_and_does_not_confirm_the_voice(signed):
    report = signed.verify(signed.pdf)
    assert (report.status, report.kind, report.signatures[0].voice) == ("valid", "pdf", None)
    assert "verify its bundle" in report.notices[0]
    assert "not confirmed" in rows(report.signatures[0])["Method"]


def test_an_audit_certificate_alone_names_its_document_and_no_signer(signed):
    report = signed.verify(signed.audit_certificate)
    assert (report.status, report.kind, report.signatures) == ("valid", "audit_certificate", ())
    assert report.document_sha256 == sha256(signed.pdf)
    assert signed.verify(signed.audit_certificate, roots=[]).status == "indeterminate"


def test_a_bundle_is_still_valid_ten_years_on(signed):
    assert result(signed.verify(now=now() + timedelta(days=3653))) == ("valid", "")


def test_under_another_root_nothing_is_confirmed(signed):
    report = signed.verify(roots=[Authority().root.certificate])
    assert_fails(report, "indeterminate", "No trusted root")
    text = wording.describe(report.signatures[0])
    assert (text.name, text.rows) == ("Claims to be “Ada Lovelace”", [])


def test_a_document_signed_under_a_demo_root_carries_a_warning(signed, lease, monkeypatch):
    monkeypatch.setattr(throwaway.secrets, "token_hex", lambda _: DEMO_UNIT)  # The root's unit.
    playground = Authority()
    monkeypatch.undo()
    demo = sign(playground, lease, "Ada")
    both = [signed.root, demo.root]
    for data in (demo.pdf, demo.bundle()):
        report = demo.verify(data, roots=both)
        assert report.status == "valid"
        assert "proves nothing about a real person" in wording.warnings(report)[0]
    assert wording.warnings(signed.verify(roots=both)) == []


def test_a_document_that_not_everyone_has_signed_is_not_valid_yet(authority):
    partly = sign(authority, original(signers=2), Reading(), Reading("Ben"))
    first_only = partly.pdf[: partly.pdf.rindex(b"%%EOF", 0, partly.pdf.rindex(b"(Ben)")) + 6]
    assert_fails(partly.verify(first_only), "indeterminate", "Not everyone has signed")


@pytest.mark.parametrize("change", [lambda pdf: flipped(pdf, 2000), lambda pdf: pdf + b"\n9 0 obj"])
def test_a_changed_pdf_is_invalid_alone_and_in_its_bundle(signed, change):
    changed = replace(signed, pdf=change(signed.pdf))
    for report in (changed.verify(), changed.verify(changed.pdf)):
        assert report.status == "invalid"
        assert not any(signature.voice for signature in report.signatures)


@pytest.mark.parametrize(
    ("name", "notice"),
    [
        ("voice/1/evidence.jwe", "recording is not in the bundle"),
        ("voice/1/verdict.jws", "verdict is not in the bundle"),
        ("audit-certificate.pdf", "audit certificate is not in the bundle"),
    ],
)
def test_an_absent_part_is_valid_with_a_notice(signed, name, notice):
    files = unzipped(signed.bundle())
    del files[name]
    report = signed.verify(zipped(files))
    assert report.status == "valid"
    assert notice in " ".join(report.notices + report.signatures[0].notices)


@pytest.mark.parametrize("name", ["voice/1/manifest.jws", "certificates/chain.pem", "signed.pdf"])
def test_without_a_part_that_a_check_needs_it_is_indeterminate(signed, name):
    files = unzipped(signed.bundle())
    del files[name]
    assert_fails(signed.verify(zipped(files)), "indeterminate", "missing")


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("voice/1/evidence.jwe", "invalid"),
        ("voice/1/verdict.jws", "invalid"),
        ("voice/1/manifest.jws", "invalid"),
        ("audit-certificate.pdf", "invalid"),
        ("certificates/1.crl", "indeterminate"),
        ("certificates/chain.pem", "indeterminate"),
    ],
)
def test_one_changed_bit_in_a_part_is_noticed(signed, name, status):
    files = unzipped(signed.bundle())
    files[name] = flipped(files[name], len(files[name]) // 2)
    assert signed.verify(zipped(files)).status == status


@pytest.mark.parametrize("parts", [["evidence"], ["verdict"], ["evidence", "verdict", "model"]])
def test_the_evidence_of_another_document_is_invalid(signed, other, parts):
    swapped = signed.with_proof(**{part: getattr(other.proofs[0], part) for part in parts})
    assert_fails(swapped.verify(), "invalid", "belongs to another signature or document")


def test_foreign_evidence_is_invalid_even_with_its_verdict_left_out(signed, other):
    swapped = signed.with_proof(evidence=other.proofs[0].evidence, verdict="")
    assert_fails(swapped.verify(), "invalid", "not the one that was signed")


@pytest.mark.parametrize("field", ["Signer2", "Nobody"])
def test_evidence_cannot_be_lent_to_a_passkey_signature_or_to_none(signed, field):
    assert signed.with_proof(field=field).verify().status == "invalid"


def test_a_recipient_added_after_signing_changes_nothing(signed):
    evidence = signed.proofs[0].evidence
    added = recipient_for(evidence, holder_key=DISPUTE_KEY, jwk=public_jwk(new_private_key()))
    shared = evidence | {"recipients": [*evidence["recipients"], added]}
    assert signed.with_proof(evidence=shared).verify() == signed.verify()


def test_an_audit_certificate_of_another_document_or_authority_is_invalid(signed, other):
    stranger = Authority().trust(now())
    forged = pades.seal_certificate(
        one_page("A"), document_sha256=sha256(signed.pdf), trust=stranger
    )
    for audit, cause in [
        (other.audit_certificate, "about another document"),
        (one_page("Unsealed"), "not one that Sayso sealed"),
        (signed.pdf, "not one that Sayso sealed"),
        (forged, "not sealed by the signers' authority"),
    ]:
        assert_fails(replace(signed, audit_certificate=audit).verify(), "invalid", cause)


def test_an_audit_certificate_cannot_stand_in_for_the_document(signed):
    posing = replace(signed, pdf=signed.audit_certificate, audit_certificate=b"", proofs=())
    assert_fails(posing.verify(), "invalid", "in place of the signed document")


LIES = {
    "another key": (Reading(verdict_key=new_private_key()), "not signed by the certified"),
    "another service": (Reading(verdict={"iss": "urn:sayso:service:x"}), "not signed by the"),
    "a rejection": (Reading(verdict={"finding": Finding.REJECT}), "did not accept"),
    "a login's verdict": (Reading(verdict={"seal": None}), "did not accept"),
    "another document": (Reading(sealed={"document_sha256": "0" * 64}), "another document"),
    "another signer": (Reading(sealed={"certificate_sha256": "0" * 64}), "another signer"),
    "another recording": (Reading(sealed={"evidence_sha256": "0" * 64}), "recording other than"),
    "tomorrow": (Reading(verdict={"decided_at": int(now().timestamp()) + 86_400}), "dated after"),
    "no date": (Reading(sealed={"enrolled_at": 10**18}), "impossible date"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_verdict_that_does_not_back_the_signature_is_invalid(authority, lease, lie):
    reading, cause = LIES[lie]
    assert_fails(sign(authority, lease, reading).verify(), "invalid", cause)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"age": timedelta(days=91)}, "not in force"),
        ({"age": timedelta(days=-1)}, "not in force"),
        ({"category": Category.VERIFY}, "not certified to check signatures"),
        ({"public_key": public_jwk(new_private_key())}, "not signed by the certified"),
    ],
)
def test_the_manifest_must_cover_that_verdict(signed, changes, cause):
    manifest = signed.authority.manifest(**changes)
    assert_fails(signed.with_proof(manifest=manifest).verify(), "invalid", cause)


def test_another_trusted_root_cannot_vouch_for_the_verifier(signed):
    second = Authority()
    swapped = signed.with_proof(manifest=second.manifest())
    report = swapped.verify(roots=[second.root.certificate, signed.root])
    assert_fails(report, "invalid", "not certified by the signer's authority")


@pytest.mark.parametrize(("days", "status"), [(-1, "invalid"), (1, "valid")])
def test_only_a_revocation_dated_before_the_signature_counts(signed, days, status):
    signer = pades.validate(signed.pdf, roots=[signed.root], now=now()).signatures[0].certificate
    for certificate in (signer, signed.authority.manifest_certificate):
        since = now() + timedelta(days=days)
        revoked = Revoked(certificate.serial_number, since, ReasonFlags.key_compromise)
        assert signed.verify(signed.bundle([revoked])).status == status

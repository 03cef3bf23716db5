import hashlib
import subprocess
import sys
from dataclasses import replace
from io import BytesIO

import pikepdf
import pytest
from cryptography.x509 import ReasonFlags

from bca.pki.crls import Revoked
from bca.pki.profiles import COMMON_NAMES, Role
from bca.protocol.signers import read_signer
from tests.support import pki
from tests.voicesig.pades.peers import needs_pdfsig, pdfsig_says, pyhanko_says
from voicesig import pades
from voicesig.pades import Status, archiving, signing

NAMES = ["測試 太郎", "ليلى Smith", "Zoë 🦊", "🦊", "Å" * 150]


def test_both_signatures_are_valid_for_us_and_for_pyhanko(office, original, signed):
    report = office.validate(signed)
    assert (report.status, report.reasons) == (Status.VALID, ())
    assert [each.field for each in report.signatures] == list(pki.FIELDS)
    assert report.archived_at >= report.signatures[1].signed_at
    assert signed.startswith(original)
    assert pyhanko_says(signed, office.roots) == ["OK", "OK"]


@needs_pdfsig
def test_pdfsig_finds_both_signatures_valid_and_trusted(office, signed, tmp_path):
    said = pdfsig_says(signed, office.roots[0], tmp_path)
    people = [each for each in said if "ETSI.CAdES.detached" in each]
    assert len(people) == 2
    for lines in people:
        assert "Common Name: Ada Lovelace" in lines
        assert "Signature is Valid." in lines
        assert "Certificate is Trusted." in lines
    assert "- Total document signed" in said[-1]


def test_the_file_has_the_parts_of_b_lta(signed):
    with pikepdf.open(BytesIO(signed)) as pdf:
        values = sorted((f.V for f in pdf.Root.AcroForm.Fields), key=lambda v: v.ByteRange[1])
        assert [str(v.SubFilter) for v in values] == ["/ETSI.CAdES.detached", "/ETSI.RFC3161"] * 2
        assert values[-1].ByteRange[2] + values[-1].ByteRange[3] == len(signed)
        assert {"/Certs", "/CRLs", "/OCSPs"} <= set(pdf.Root.DSS.keys())
        assert pdf.check_pdf_syntax() == []


def test_two_signers_of_one_name_are_told_apart(office, signed):
    first, second = (each.certificate for each in office.validate(signed).signatures)
    assert read_signer(first).name == read_signer(second).name
    assert first.subject != second.subject


def test_signers_may_come_in_any_order(office, original):
    report = office.validate(office.signed_by_all(original, pki.FIELDS[::-1]))
    assert report.status is Status.VALID
    assert [each.field for each in report.signatures] == ["Signer2", "Signer1"]


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_in_any_script_signs_and_is_read_back(office, name):
    pdf = pki.original(["A"])
    pdf = pki.sign(pdf, "A", office.certified(name), office.trust, pki.binding_to(pdf))
    (signature,) = office.validate(pdf).signatures
    assert (signature.status, read_signer(signature.certificate).name) == (Status.VALID, name)
    assert pyhanko_says(pdf, office.roots) == ["OK"]


def test_the_signature_covers_the_hashes_of_evidence_and_verdict(office, original):
    binding = pki.binding_to(original, evidence_sha256="ab" * 32, verdict_sha256="cd" * 32)
    pdf = pki.sign(original, "Signer1", office.certified(), office.trust, binding)
    assert office.validate(pdf).signatures[0].binding == binding
    swapped = pdf.replace(b"AB" * 32, b"EF" * 32)
    assert office.validate(swapped).signatures[0].status is Status.INVALID


def test_a_half_signed_document_is_indeterminate_and_cannot_be_archived(office, original):
    half = pki.sign(original, "Signer1", office.certified(), office.trust, pki.binding_to(original))
    report = office.validate(half)
    assert (report.status, report.unsigned_fields) == (Status.INDETERMINATE, ("Signer2",))
    assert (report.signatures[0].status, report.archived_at) == (Status.VALID, None)
    with pytest.raises(pades.UnsignableError, match="Not everyone"):
        pades.archive(half, office.trust)


def test_a_prepared_signature_can_be_stored_and_finished_later(office, original):
    holder = office.certified()
    stored = pki.prepare(original, "Signer1", holder, pki.binding_to(original)).to_bytes()
    prepared = pades.Prepared.from_bytes(stored)
    pdf = pades.complete(original, prepared, holder.sign(prepared.to_sign), office.trust)
    assert office.validate(pdf).signatures[0].status is Status.VALID
    with pytest.raises(pades.StaleRevisionError):
        pades.Prepared.from_bytes(stored[:-20])


def test_the_loser_of_a_race_must_prepare_again(office, original):
    binding, loser = pki.binding_to(original), office.certified()
    prepared = pki.prepare(original, "Signer2", loser, binding)
    moved = pki.sign(original, "Signer1", office.certified(), office.trust, binding)
    with pytest.raises(pades.StaleRevisionError):
        pades.complete(moved, prepared, loser.sign(prepared.to_sign), office.trust)


def test_only_the_certified_key_can_complete_a_signature(office, original):
    prepared = pki.prepare(original, "Signer1", office.certified(), pki.binding_to(original))
    for value in (office.certified().sign(prepared.to_sign), bytes(64), b""):
        with pytest.raises(pades.BadSignatureError):
            pades.complete(original, prepared, value, office.trust)


@pytest.mark.parametrize("field", ["Signer1", "Nowhere"])
def test_a_filled_or_missing_field_is_refused(office, original, signed, field):
    with pytest.raises(pades.UnsignableError):
        pki.prepare(signed, field, office.certified(), pki.binding_to(original))


def test_a_revoked_or_foreign_certificate_cannot_sign(office, original):
    revoked = office.certified()
    office.revoked = [Revoked(revoked.chain[0].serial_number, pki.now(), ReasonFlags.superseded)]
    for holder in (revoked, pki.Office().certified()):
        with pytest.raises(pades.BadSignatureError):
            pki.sign(original, "Signer1", holder, office.trust, pki.binding_to(original))


def test_output_that_names_another_original_is_never_returned(office, original):
    binding = replace(pki.binding_to(original), original_sha256="00" * 32)
    with pytest.raises(pades.UnsignableError, match="does not begin with the original"):
        pki.sign(original, "Signer1", office.certified(), office.trust, binding)


def test_output_in_which_signing_changed_a_page_is_never_returned(office, original, monkeypatch):
    def turn_the_page(writer, field, _stamp):
        field["/P"]["/Rotate"] = type(field["/F"])(90)
        writer.update_container(field["/P"])

    monkeypatch.setattr(signing, "draw_stamp", turn_the_page)
    with pytest.raises(pades.UnsignableError, match="by more than a signature"):
        pki.sign(original, "Signer1", office.certified(), office.trust, pki.binding_to(original))


def test_output_that_lacks_its_revocation_data_is_never_returned(office, original, monkeypatch):
    monkeypatch.setattr(archiving, "add_to_store", lambda *_: None)
    with pytest.raises(pades.UnsignableError, match="No revocation list"):
        pki.sign(original, "Signer1", office.certified(), office.trust, pki.binding_to(original))


def test_a_trial_passes_a_plain_file_and_names_what_is_wrong_with_others(original, signed):
    pades.trial_sign(pki.plain_pdf())
    locked = BytesIO()
    pikepdf.open(BytesIO(pki.plain_pdf())).save(locked, encryption=pikepdf.Encryption(user="a"))
    causes = {
        signed: "already has a digital signature",
        original: "signature fields of its own",
        locked.getvalue(): "password",
        b"%PDF-1.7 and no more": "cannot be signed",
    }
    for pdf, cause in causes.items():
        with pytest.raises(pades.UnsignableError, match=cause):
            pades.trial_sign(pdf)


def test_a_sealed_audit_certificate_names_its_document(office, signed):
    digest = hashlib.sha256(signed).hexdigest()
    audit = pades.seal_certificate(pki.plain_pdf(), document_sha256=digest, trust=office.trust)
    report = office.validate(audit)
    assert (report.status, report.audited_sha256) == (Status.VALID, digest)
    assert pyhanko_says(audit, office.roots) == ["OK"]


def test_a_person_cannot_seal_an_audit_certificate(office):
    person = office.certified()
    trust = replace(office.trust, seal=lambda: (person.key, person.chain))
    with pytest.raises(pades.BadSignatureError, match="may not seal"):
        pades.seal_certificate(pki.plain_pdf(), document_sha256="00" * 32, trust=trust)


def test_signing_and_validating_print_no_warning():
    script = "from tests.support import pki; pki.pades.trial_sign(pki.plain_pdf())"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert ran.stderr == b""


def test_a_root_that_is_not_a_bcas_vouches_for_no_person(monkeypatch, original):
    with monkeypatch.context() as patch:
        patch.setitem(COMMON_NAMES, Role.ROOT, "A timestamp authority's root")
        office = pki.Office()
        signed = office.signed_by_all(original)
    report = office.validate(signed)
    assert report.status is Status.INDETERMINATE
    assert "No trusted root certifies the signer" in report.signatures[0].reasons[0]

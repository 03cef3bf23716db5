"""Signing a PDF in a test. `Office` needs no database, and `certified` uses the instance's BCA."""

import hashlib
import io
from dataclasses import replace
from datetime import UTC, datetime

import pikepdf
from cryptography.hazmat.primitives.asymmetric import ec

from bca.protocol.signers import IdentityCheck, KeyProtection, SignerFacts
from voicesig import pades
from voicesig.pades.throwaway import Holder, ThrowawayAuthority
from voicesig.pades.trial import with_empty_fields

FIELDS = ("Signer1", "Signer2")


def now():
    return datetime.now(UTC)


def facts(name="Ada Lovelace", **changes):
    usual = SignerFacts(
        "person-1", name, "ada@example.com", IdentityCheck.EMAIL, KeyProtection.PASSKEY, None
    )
    return replace(usual, **changes)


def certified(name="Ada Lovelace", **changes) -> Holder:
    """A key that the instance's BCA has certified: `.key`, `.chain` and `.sign(data)`."""
    from bca.authority.signers import certify_signer

    key = ec.generate_private_key(ec.SECP256R1())
    return Holder(key, tuple(certify_signer(key.public_key(), facts(name, **changes), now=now())))


def plain_pdf(pages=1, *, size=(595, 842), drawing=None):
    pdf, output = pikepdf.new(), io.BytesIO()
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
    )
    for number in range(pages):
        page = pdf.add_blank_page(page_size=size)
        text = b"BT /F1 12 Tf 20 %d Td (Page %d: the fee is 1250 USD) Tj ET"
        page.Contents = pdf.make_stream(drawing or text % (size[1] - 30, number + 1))
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F1=font))
    pdf.save(output, compress_streams=False)
    return output.getvalue()


def original(fields=FIELDS, pages=1):
    """A contract with an empty signature field of each name."""
    return with_empty_fields(plain_pdf(pages), fields)


def binding_to(pdf, *, evidence_sha256=None, verdict_sha256=None):
    return pades.Binding(hashlib.sha256(pdf).hexdigest(), len(pdf), evidence_sha256, verdict_sha256)


def prepare(pdf, field, holder, binding, appearance=None):
    appearance = appearance or plain_pdf(size=(200, 60))
    return pades.prepare(
        pdf, field=field, appearance=appearance, chain=holder.chain, binding=binding, now=now()
    )


def sign(pdf, field, holder, trust, binding, appearance=None):
    prepared = prepare(pdf, field, holder, binding, appearance)
    return pades.complete(pdf, prepared, holder.sign(prepared.to_sign), trust)


class Office:
    """An authority in memory, with a list of what it has revoked."""

    def __init__(self):
        self.authority = ThrowawayAuthority(now())
        self.roots = [self.authority.root.certificate]
        self.revoked = []

    @property
    def trust(self):
        return self.authority.trust(now(), self.revoked)

    def certified(self, name="Ada Lovelace", **changes):
        return self.authority.certify_signer(facts(name, **changes), now())

    def signed_by_all(self, pdf, fields=FIELDS):
        """Sign each field of an original, and archive."""
        binding = binding_to(pdf)
        for field in fields:
            pdf = sign(pdf, field, self.certified(subject_id=field), self.trust, binding)
        return pades.archive(pdf, self.trust)

    def validate(self, pdf, crls=()):
        return pades.validate(pdf, roots=self.roots, crls=crls, now=now())

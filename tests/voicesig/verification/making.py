"""Signed documents under a throwaway authority, with a verifier that a test can make lie."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding

from bca.pki import names
from bca.pki.profiles import Role, build_certificate
from bca.protocol.evidence import Evidence, SaltedModel, encrypt, evidence_sha256
from bca.protocol.manifest import ErrorRates, Function, Manifest, ServiceDescription
from bca.protocol.messages import Category, Finding, Sealed, Verdict, stamp
from bca.protocol.signers import IdentityCheck, KeyProtection, SignerFacts
from bca.protocol.signing import Signer, message_sha256, new_private_key, public_jwk, signing_key
from tests.support.logs import receipts_of
from voicecore.cards import model_card
from voicesig import pades, typesetting
from voicesig.pades.throwaway import ThrowawayAuthority
from voicesig.verification.bundle import VoiceProof, write_bundle
from voicesig.verification.checks import verify

DISPUTE_KEY, SERVICE_KEY = new_private_key(), new_private_key()
NONCE = "0123456789abcdef"
SERVICE = "urn:sayso:service:test"
ENROLLED_FOR = timedelta(days=40)


def now():
    return datetime.now(UTC)


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def one_page(title):
    sections = [typesetting.Section("Terms", [("Fee", "1,250 USD")])]
    return typesetting.audit_certificate(title=title, reference="R-1", sections=sections)


def original(title="Lease", signers=1):
    slots = [typesetting.Slot(f"Signer{n}", f"Signer {n}", None) for n in range(1, signers + 1)]
    return typesetting.freeze(one_page(title), slots, title=title, reference="R-1").pdf


class Authority(ThrowawayAuthority):
    def __init__(self):
        super().__init__(now() - timedelta(days=400))
        self.manifest_key = new_private_key()
        self.manifest_certificate = build_certificate(
            Role.MANIFEST_SIGNER,
            subject=names.subject("Manifest signer", []),
            public_key=signing_key(self.manifest_key).public_key(),
            issuer=self.issuing,
            extensions=[
                x509.SubjectAlternativeName([x509.UniformResourceIdentifier("urn:sayso:bca:t")])
            ],
            now=now() - timedelta(days=400),
        )

    def receipts_of(self, records):
        """Keep a log of just these (type, body) pairs."""
        key, origin = Ed25519PrivateKey.generate(), "urn:sayso:log:t"
        certificate = build_certificate(
            Role.LOG_SIGNER,
            subject=names.subject("Log", []),
            public_key=key.public_key(),
            issuer=self.issuing,
            extensions=[x509.SubjectAlternativeName([x509.UniformResourceIdentifier(origin)])],
            now=now(),
        )
        return receipts_of(records, origin, key, [certificate, self.issuing.certificate])

    def manifest(self, *, age=timedelta(days=1), category=Category.SEAL, **changes):
        card = model_card("builtin")
        function = Function(
            category=category,
            data_access="raw_audio",
            audio_retention_days=0,
            model_retention_days=1,
        )
        service = ServiceDescription(
            id=SERVICE,
            name="Test verifier",
            provider="The tests",
            location="/",
            public_key=public_jwk(SERVICE_KEY),
            input_schema={},
            output_schema={},
            functions=(function,),
            engine="builtin",
            model_id=card.model_id,
            digest="0" * 64,
            error_rates=ErrorRates(
                false_match=card.false_match_rate,
                false_non_match=card.false_non_match_rate,
                basis="declared",
                method="",
            ),
            spoof_checks="enforce",
        )
        manifest = Manifest(
            iss="urn:sayso:bca:t",
            service=service.model_copy(update=changes),
            self_certified=True,
            **stamp(now() - age, timedelta(days=90)),
        )
        chain = [self.manifest_certificate, self.issuing.certificate]
        return Signer(self.manifest_key, chain).sign(manifest)


@dataclass
class Reading:
    """One voice signature. The dictionaries overwrite what an honest verifier would give."""

    name: str = "Ada Lovelace"
    recording: bytes = b"a recording"
    statement: str = "a statement"
    voiceprint: bytes = b"a voiceprint"
    verdict: dict = field(default_factory=dict)
    sealed: dict = field(default_factory=dict)
    evidence: dict = field(default_factory=dict)
    verdict_key: bytes = SERVICE_KEY

    @property
    def model(self):
        return SaltedModel(voiceprint=self.voiceprint, salt=bytes(32))

    def prove(self, place, certificate, document_sha256, manifest):
        der = certificate.public_bytes(Encoding.DER)
        plain = Evidence(recording=self.recording, statement=self.statement, certificate=der)
        to_dispute = [public_jwk(DISPUTE_KEY)]
        evidence = encrypt(replace(plain, **self.evidence).to_bytes(), to_dispute)
        sealed = Sealed(
            document_sha256=document_sha256,
            statement_sha256=sha256(self.statement.encode()),
            certificate_sha256=sha256(der),
            evidence_sha256=evidence_sha256(evidence),
            enrolled_at=int((now() - ENROLLED_FOR).timestamp()) - 60,
        )
        verdict = Verdict(
            iss=SERVICE,
            aud="urn:sayso:consumer:test",
            ticket=NONCE,
            ticket_sha256="0" * 64,
            finding=Finding.ACCEPT,
            audio_sha256=(sha256(self.recording),),
            decided_at=int(now().timestamp()),
            seal=sealed.model_copy(update=self.sealed),
            **stamp(now(), timedelta(minutes=2)),
        )
        token = Signer(self.verdict_key).sign(verdict.model_copy(update=self.verdict))
        model = encrypt(self.model.to_bytes(), to_dispute)
        return VoiceProof(place, token, manifest, evidence, model)


@dataclass(frozen=True)
class Signed:
    authority: Authority
    pdf: bytes
    audit_certificate: bytes
    proofs: tuple
    records: tuple

    @property
    def root(self):
        return self.authority.root.certificate

    def bundle(self, revoked=()):
        trust = self.authority.trust(now(), revoked)
        manifests = [("manifest.issued", {"token": each.manifest}) for each in self.proofs]
        return write_bundle(
            pdf=self.pdf,
            audit_certificate=self.audit_certificate,
            proofs=self.proofs,
            chain=trust.chain,
            crls=trust.crls,
            receipts=self.authority.receipts_of([*self.records, *manifests]),
        )

    def with_proof(self, **changes):
        first, *rest = self.proofs
        return replace(self, proofs=(replace(first, **changes), *rest))

    def verify(self, data=None, **options):
        options = {"roots": [self.root], "now": now()} | options
        return verify(self.bundle() if data is None else data, **options)


def sign(authority, pdf, *signers):
    """Each signer is a `Reading`, or the name of someone who signs by passkey alone."""
    trust, proofs, frozen = authority.trust(now()), [], pdf
    records, about = [], {"original_sha256": sha256(frozen)}
    for number, signer in enumerate(signers, 1):
        place, by_voice = f"Signer{number}", isinstance(signer, Reading)
        facts = SignerFacts(
            subject_id=place,
            name=signer.name if by_voice else signer,
            email=f"signer{number}@example.com",
            identity_check=IdentityCheck.EMAIL if by_voice else IdentityCheck.OFFICER,
            key_protection=KeyProtection.PASSKEY if by_voice else KeyProtection.DEVICE,
            model_commitment=signer.model.commitment if by_voice else None,
        )
        holder, hashes = authority.certify_signer(facts, now()), (None, None)
        if by_voice:
            proof = signer.prove(place, holder.chain[0], sha256(frozen), authority.manifest())
            hashes = evidence_sha256(proof.evidence), message_sha256(proof.verdict)
            proofs.append(proof)
        appearance = typesetting.stamp(
            name="A signer",
            email=facts.email,
            by_voice=by_voice,
            day=now().date(),
            reference="R-1",
            width_pt=200,
            height_pt=60,
        )
        binding = pades.Binding(sha256(frozen), len(frozen), *hashes)
        prepared = pades.prepare(
            pdf, field=place, appearance=appearance, chain=holder.chain, binding=binding, now=now()
        )
        pdf = pades.complete(pdf, prepared, holder.sign(prepared.to_sign), trust)
        certificate = sha256(holder.chain[0].public_bytes(Encoding.DER))
        made = about | {"certificate_sha256": certificate, "evidence_sha256": hashes[0]}
        records += [("certificate.issued", {"sha256": certificate}), ("signature.made", made)]
    pdf = pades.archive(pdf, trust)
    audit = pades.seal_certificate(one_page("Audit"), document_sha256=sha256(pdf), trust=trust)
    records.append(("document.completed", about | {"final_sha256": sha256(pdf)}))
    return Signed(authority, pdf, audit, tuple(proofs), tuple(records))


def unzipped(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a dictionary, or pairs where a name is to come twice."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return packed.getvalue()

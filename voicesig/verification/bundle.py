"""The bundle: one ZIP with all that offline verification needs. See docs/verifying.md."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Annotated, Any, Literal, TypeVar

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pydantic import BaseModel, Field, ValidationError

from bca.audit.receipts import Receipt
from voicesig.verification.errors import UnreadableFileError
from voicesig.verification.unzipping import Archive

VERSION = 1
MAX_PDF_BYTES = 128 * 2**20
MAX_VOICE_SIGNATURES = 200

INDEX = "bundle.json"
PDF = "signed.pdf"
AUDIT_CERTIFICATE = "audit-certificate.pdf"
CHAIN = "certificates/chain.pem"

_MAX_EVIDENCE_BYTES = 32 * 2**20  # The largest upload, in base64 twice over.
_MAX_CRL_BYTES = 16 * 2**20
_MAX_TEXT_BYTES = 2**20


@dataclass(frozen=True)
class VoiceProof:
    """What backs one voice signature. Its binding holds `message_sha256(verdict)`."""

    field: str
    verdict: str
    manifest: str
    evidence: dict[str, Any] | None
    model: dict[str, Any] | None  # None once the signer has erased their voice.


@dataclass(frozen=True)
class ProofFiles:
    """A `VoiceProof` as it was found: unchecked, and with any part missing."""

    verdict: bytes | None = None
    manifest: bytes | None = None
    evidence: bytes | None = None
    model: bytes | None = None


@dataclass(frozen=True)
class Bundle:
    pdf: bytes
    audit_certificate: bytes | None
    proofs: dict[str, ProofFiles]  # By signature field.
    chain: bytes | None
    crls: tuple[bytes, ...]
    receipts: tuple[bytes, ...]  # Log proofs.
    other_files: tuple[str, ...]


class _Format(BaseModel):
    format: Literal["sayso-bundle"] = "sayso-bundle"
    version: int


class _Index(_Format):
    """Readers pass over keys and files that they do not know, so parts can be added."""

    voice_signatures: Annotated[list[str], Field(max_length=MAX_VOICE_SIGNATURES)]  # Fields.


F = TypeVar("F", bound=_Format)


def write_bundle(
    *,
    pdf: bytes,
    audit_certificate: bytes,
    proofs: Sequence[VoiceProof],
    chain: Sequence[x509.Certificate],
    crls: Sequence[bytes],
    receipts: Sequence[Receipt],
) -> bytes:
    """The same parts always give the same bytes."""
    index = _Index(version=VERSION, voice_signatures=[proof.field for proof in proofs])
    files: dict[str, bytes | str | None] = {
        INDEX: index.model_dump_json(indent=2),
        PDF: pdf,
        AUDIT_CERTIFICATE: audit_certificate,
        CHAIN: b"".join(certificate.public_bytes(Encoding.PEM) for certificate in chain),
        **{f"certificates/{number}.crl": crl for number, crl in enumerate(crls, 1)},
        **{f"log/{each.index}.json": each.model_dump_json(indent=2) for each in receipts},
    }
    for number, proof in enumerate(proofs, 1):
        files |= {
            f"voice/{number}/verdict.jws": proof.verdict,
            f"voice/{number}/manifest.jws": proof.manifest,
            f"voice/{number}/evidence.jwe": json.dumps(proof.evidence) if proof.evidence else None,
            f"voice/{number}/model.jwe": json.dumps(proof.model) if proof.model else None,
        }
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            if content:
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def read_bundle(data: bytes) -> Bundle:
    archive = Archive(data)
    folder = _folder(archive.unread)

    def read(name: str, max_bytes: int = _MAX_TEXT_BYTES) -> bytes | None:
        return archive.read(folder + name, max_bytes=max_bytes)

    def read_all(start: str, end: str, max_bytes: int) -> tuple[bytes, ...]:
        names = [n for n in archive.unread if n.startswith(folder + start) and n.endswith(end)]
        return tuple(archive.read(name, max_bytes=max_bytes) or b"" for name in names)

    index = _index(read(INDEX) or b"")
    if (pdf := read(PDF, MAX_PDF_BYTES)) is None:
        raise UnreadableFileError(f"The signed document, {PDF}, is missing from this bundle.")
    proofs = {
        field: ProofFiles(
            verdict=read(f"voice/{number}/verdict.jws"),
            manifest=read(f"voice/{number}/manifest.jws"),
            evidence=read(f"voice/{number}/evidence.jwe", _MAX_EVIDENCE_BYTES),
            model=read(f"voice/{number}/model.jwe"),
        )
        for number, field in enumerate(index.voice_signatures, 1)
    }
    return Bundle(
        pdf=pdf,
        audit_certificate=read(AUDIT_CERTIFICATE, MAX_PDF_BYTES),
        proofs=proofs,
        chain=read(CHAIN),
        crls=read_all("certificates/", ".crl", _MAX_CRL_BYTES),
        receipts=read_all("log/", ".json", _MAX_TEXT_BYTES),
        other_files=tuple(name.removeprefix(folder) for name in archive.unread),
    )


def _folder(names: list[str]) -> str:
    """A file manager that packs an unpacked bundle puts it inside a folder."""
    match [name.removesuffix(INDEX) for name in names if name.rpartition("/")[2] == INDEX]:
        case [folder]:
            return folder
        case []:
            raise UnreadableFileError(f"This ZIP is not a Sayso bundle: it has no {INDEX}.")
        case _:
            raise UnreadableFileError("This ZIP holds several bundles. Check one at a time.")


def _index(text: bytes) -> _Index:
    if (version := _parse(_Format, text).version) != VERSION:
        raise UnreadableFileError(
            f"This bundle is in format {version}, and this release of Sayso reads only format "
            f"{VERSION}. Check it with a newer release."
        )
    index = _parse(_Index, text)
    if len(set(index.voice_signatures)) != len(index.voice_signatures):
        raise UnreadableFileError(f"The bundle's {INDEX} lists one signature twice.")
    return index


def _parse(kind: type[F], text: bytes) -> F:
    try:
        return kind.model_validate_json(text, strict=True)
    except ValidationError:
        raise UnreadableFileError(f"The bundle's table of contents, {INDEX}, is damaged.") from None

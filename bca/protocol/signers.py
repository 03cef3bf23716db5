"""What a signer's certificate says about its holder, and how it is written and read."""

from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote, unquote

from asn1crypto import algos, core
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.x509.oid import ExtensionOID

from bca.protocol import oids
from common.errors import SaysoError

PERSON_PREFIX = "urn:sayso:person:"
MAX_NAME_LENGTH = 150

_BIOMETRIC_INFO = x509.ObjectIdentifier("1.3.6.1.5.5.7.1.2")  # RFC 3739.
_DIRECTORY_ATTRIBUTES = ExtensionOID.SUBJECT_DIRECTORY_ATTRIBUTES
_UTF8_MAILBOX = x509.ObjectIdentifier("1.3.6.1.5.5.7.8.9")  # RFC 9598.
_FULL_NAME = "2.5.4.41"


class IdentityCheck(StrEnum):
    EMAIL = "email"
    OFFICER = "officer"


class KeyProtection(StrEnum):
    PASSKEY = "passkey"
    DEVICE = "device"


# Each is a certificate policy, with a notice that PDF readers show.
_POLICIES: dict[StrEnum, tuple[str, str]] = {
    IdentityCheck.EMAIL: (
        oids.IDENTITY_BY_EMAIL,
        "Only the e-mail address was checked. The name is as the holder gave it.",
    ),
    IdentityCheck.OFFICER: (oids.IDENTITY_BY_OFFICER, "An officer checked the holder's identity."),
    KeyProtection.PASSKEY: (oids.KEY_UNDER_PASSKEY, "The key is encrypted under a passkey."),
    KeyProtection.DEVICE: (oids.KEY_ON_DEVICE, "The key is kept by a browser on one device."),
}


class NotASignerCertificateError(SaysoError):
    code = "not_a_signer_certificate"


@dataclass(frozen=True)
class SignerFacts:
    subject_id: str
    name: str
    email: str
    identity_check: IdentityCheck
    key_protection: KeyProtection
    model_commitment: str | None  # Hexadecimal SHA-256. None where no voice is enrolled.


class _Texts(core.SetOf):
    _child_spec = core.UTF8String


class _Attribute(core.Sequence):
    _fields = [("type", core.ObjectIdentifier), ("values", _Texts)]


class _Attributes(core.SequenceOf):
    _child_spec = _Attribute


class _BiometricData(core.Sequence):
    _fields = [
        ("type", core.ObjectIdentifier),
        ("algorithm", algos.DigestAlgorithm),
        ("hash", core.OctetString),
    ]


class _BiometricInfo(core.SequenceOf):
    _child_spec = _BiometricData


def certificate_sha256(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex()


def signer_extensions(facts: SignerFacts) -> list[x509.ExtensionType]:
    """Return the extensions from which `read_signer` gets the facts back."""
    mailbox = (
        x509.RFC822Name(facts.email)
        if facts.email.isascii()
        else x509.OtherName(_UTF8_MAILBOX, core.UTF8String(facts.email).dump())
    )
    holder = x509.UniformResourceIdentifier(PERSON_PREFIX + quote(facts.subject_id, safe=""))
    policies = [
        x509.PolicyInformation(x509.ObjectIdentifier(oid), [x509.UserNotice(None, notice)])
        for oid, notice in (_POLICIES[facts.identity_check], _POLICIES[facts.key_protection])
    ]
    # A subject's common name is too short for some names, and bars some characters.
    full_name = _Attributes([{"type": _FULL_NAME, "values": [facts.name]}])
    extensions = [
        x509.SubjectAlternativeName([holder, mailbox]),
        x509.CertificatePolicies(policies),
        x509.UnrecognizedExtension(_DIRECTORY_ATTRIBUTES, full_name.dump()),
    ]
    if facts.model_commitment is not None:
        model = {
            "type": oids.VOICE_MODEL,
            "algorithm": {"algorithm": "sha256"},
            "hash": bytes.fromhex(facts.model_commitment),
        }
        info = _BiometricInfo([model])
        extensions.append(x509.UnrecognizedExtension(_BIOMETRIC_INFO, info.dump()))
    return extensions


def read_signer(certificate: x509.Certificate) -> SignerFacts:
    """Return what the certificate claims. Whether to trust it is for the caller to check."""
    try:
        return _read(certificate.extensions)
    except (
        ValueError,
        TypeError,
        x509.ExtensionNotFound,
        x509.DuplicateExtension,
        x509.UnsupportedGeneralNameType,
    ):
        raise NotASignerCertificateError("This is not a Sayso signer's certificate.") from None


def _read(extensions: x509.Extensions) -> SignerFacts:
    holder, mailbox = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    if not str(holder.value).startswith(PERSON_PREFIX):
        raise ValueError("The holder is not a person.")
    is_utf8 = isinstance(mailbox, x509.OtherName)
    policies = extensions.get_extension_for_class(x509.CertificatePolicies).value
    claimed = {policy.policy_identifier.dotted_string for policy in policies}
    (identity_check,) = (kind for kind in IdentityCheck if _POLICIES[kind][0] in claimed)
    (key_protection,) = (kind for kind in KeyProtection if _POLICIES[kind][0] in claimed)
    attributes = extensions.get_extension_for_oid(_DIRECTORY_ATTRIBUTES).value.public_bytes()
    (attribute,) = _Attributes.load(attributes)
    (name,) = attribute["values"].native
    return SignerFacts(
        subject_id=unquote(holder.value.removeprefix(PERSON_PREFIX)),
        name=name,
        email=core.UTF8String.load(mailbox.value).native if is_utf8 else str(mailbox.value),
        identity_check=identity_check,
        key_protection=key_protection,
        model_commitment=_model_commitment(extensions),
    )


def _model_commitment(extensions: x509.Extensions) -> str | None:
    try:
        info = extensions.get_extension_for_oid(_BIOMETRIC_INFO).value.public_bytes()
    except x509.ExtensionNotFound:
        return None
    (model,) = _BiometricInfo.load(info).native
    if (model["type"], model["algorithm"]["algorithm"]) != (oids.VOICE_MODEL, "sha256"):
        raise ValueError("The biometric data is not a commitment to a voice model.")
    return bytes(model["hash"]).hex()

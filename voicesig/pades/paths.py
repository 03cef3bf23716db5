"""Certification paths, as they stood at a given moment."""

from collections.abc import Sequence
from datetime import datetime

from cryptography import x509
from cryptography.x509.verification import (
    Criticality,
    ExtensionPolicy,
    Policy,
    PolicyBuilder,
    Store,
    VerificationError,
)


def _may_certify(_policy: Policy, _issuer: x509.Certificate, usage: x509.KeyUsage | None) -> None:
    if usage and not usage.key_cert_sign:
        raise ValueError("The issuer may not sign certificates.")


# The library's defaults are for TLS. `find_path` checks the purpose instead.
_FOR_ISSUERS = (
    ExtensionPolicy.permit_all()
    .require_present(x509.BasicConstraints, Criticality.AGNOSTIC, None)
    .may_be_present(x509.KeyUsage, Criticality.AGNOSTIC, _may_certify)
    .may_be_present(x509.ExtendedKeyUsage, Criticality.AGNOSTIC, None)
)
_FOR_LEAVES = ExtensionPolicy.permit_all().require_present(
    x509.ExtendedKeyUsage, Criticality.AGNOSTIC, None
)


def find_path(
    leaf: x509.Certificate,
    others: Sequence[x509.Certificate],
    *,
    roots: Sequence[x509.Certificate],
    purpose: x509.ObjectIdentifier,
    at: datetime,
) -> list[x509.Certificate] | None:
    """Return the path from `leaf` up to and including a root, or None. Revocation is apart."""
    if not roots:
        return None
    policy = PolicyBuilder().store(Store(list(roots))).time(at)
    policy = policy.extension_policies(ca_policy=_FOR_ISSUERS, ee_policy=_FOR_LEAVES)
    try:
        path = policy.build_client_verifier().verify(leaf, list(others)).chain
    except VerificationError:
        return None
    return path if all(_allows(each, purpose) for each in (leaf, *path[1:-1])) else None


def _allows(certificate: x509.Certificate, purpose: x509.ObjectIdentifier) -> bool:
    values = (extension.value for extension in certificate.extensions)
    return all(purpose in value for value in values if isinstance(value, x509.ExtendedKeyUsage))

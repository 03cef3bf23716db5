"""Who a certificate says its holder is, and whether it chains to the trusted root."""

from collections.abc import Sequence
from datetime import datetime

from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from bca.protocol.errors import UncertifiedSenderError

# A certificate's one URI name is its holder's id, and the prefix is its role.
CONSUMER_PREFIX = "urn:sayso:consumer:"
AUTHORITY_PREFIX = "urn:sayso:bca:"
LOG_PREFIX = "urn:sayso:log:"
SERVICE_PREFIX = "urn:sayso:service:"

DEMO_UNIT = "DEMO, NOT FOR REAL USE"

Roots = Sequence[x509.Certificate]  # An authority that has rotated its root has several.


def certified_name(
    chain: Sequence[x509.Certificate], *, roots: Roots, role: str, at: datetime
) -> str:
    """Return the id of the holder of `chain[0]`, which must be certified for `role`."""
    verifier = PolicyBuilder().store(Store(list(roots))).time(at).build_client_verifier()
    try:
        names = verifier.verify(chain[0], list(chain[1:])).subjects or []
    except VerificationError:
        raise UncertifiedSenderError(
            "The sender's certificate has expired or is not from the trusted authority."
        ) from None
    match names:
        case [x509.UniformResourceIdentifier(value=name)] if name.startswith(role):
            return name
    raise UncertifiedSenderError("The sender is not certified to send this kind of message.")


def is_demo_root(root: x509.Certificate) -> bool:
    units = root.subject.get_attributes_for_oid(x509.NameOID.ORGANIZATIONAL_UNIT_NAME)
    return any(unit.value == DEMO_UNIT for unit in units)

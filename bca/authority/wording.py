"""What pages and commands say about each kind of key."""

from typing import NamedTuple

from bca.pki.profiles import Role


class Wording(NamedTuple):
    title: str
    purpose: str
    if_rotated: str
    if_revoked: str


_DESTROYED = "The former key is destroyed, and whatever it signed stands."

WORDING = {
    Role.ROOT: Wording(
        "Root",
        "Certifies the issuing and timestamp keys.",
        "Every key of the authority is replaced, and whatever they signed stands. Whoever checks "
        "new documents needs the new root.pem at once. Auditors and remote verifiers need it "
        "within 90 days.",
        "It leaves root.pem, and nothing that was ever signed under it can be verified with the "
        "new one. Remote verifiers stop until they are given that.",
    ),
    Role.ISSUING: Wording(
        "Issuing key",
        "Certifies signers, and the manifest, seal, log and consumer keys.",
        "The manifest, seal, log and consumer keys are replaced with it. People keep their keys "
        "and signatures. The former key signs only its revocation list.",
        "Every certificate that it issued ends with it. Signatures from before the date stand, "
        "and later ones are void. People keep their keys, which are certified anew.",
    ),
    Role.TIMESTAMPER: Wording(
        "Timestamp key",
        "Says when each signature was made.",
        _DESTROYED,
        "If it was stolen, every signature that it ever timestamped becomes indeterminate, and "
        "documents that are half signed cannot be finished. Otherwise they stand.",
    ),
    Role.MANIFEST_SIGNER: Wording(
        "Manifest signer",
        "Certifies voice verifiers.",
        _DESTROYED,
        "Its manifests stop counting, and each certified verifier is sent a new one. Voice "
        "signatures made under them after the date are void.",
    ),
    Role.AUDIT_SEAL: Wording(
        "Audit seal",
        "Seals each document's audit certificate.",
        _DESTROYED,
        "Audit certificates that it sealed after the date are void.",
    ),
    Role.LOG_SIGNER: Wording(
        "Log signer",
        "Signs the log's checkpoints.",
        _DESTROYED,
        "The log records the revocation, for auditors to see.",
    ),
    Role.CONSUMER: Wording(
        "Consumer key",
        "Signs tickets for voice verifiers. Renews itself every 60 days.",
        _DESTROYED,
        "Each certified verifier is told to refuse its tickets. A check under way is begun again.",
    ),
    Role.CROSS: Wording(
        "Cross-certificate",
        "Lets those with only the former root accept the new issuing key.",
        "",
        "Remote verifiers that have only the former root stop until they are given root.pem.",
    ),
    Role.SIGNER: Wording(
        "Signer's certificate",
        "Signs one person's documents.",
        "",
        "Signatures from before the date stand, and later ones are void. A stolen key is retired, "
        "and its owner makes a new one.",
    ),
}

"""Whether a certificate could be trusted at the moment of a timestamp."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from cryptography import x509
from cryptography.x509 import ReasonFlags
from cryptography.x509.oid import ExtendedKeyUsageOID

from bca.pki.profiles import DOCUMENT_SIGNING, is_bca_root
from voicesig.pades.containers import Signed, Token
from voicesig.pades.findings import IndeterminateError, InvalidError
from voicesig.pades.paths import find_path
from voicesig.pades.revocation import RevocationData, can_be_revoked
from voicesig.pades.standing import Standing

CLOCK_SKEW = timedelta(minutes=5)
# A thief who can get a timestamp must not pass with a list from before the theft was reported.
_SIGNER_STATUS_MAX_AGE = timedelta(hours=1)
# RFC 3161, section 4: only after these do an authority's earlier tokens stand.
_HARMLESS = (
    ReasonFlags.affiliation_changed,
    ReasonFlags.superseded,
    ReasonFlags.cessation_of_operation,
)

Path = list[x509.Certificate]


@dataclass(frozen=True)
class Judge:
    roots: Sequence[x509.Certificate]
    certificates: Sequence[x509.Certificate]  # Untrusted, for building paths.
    revocation: RevocationData
    now: datetime

    def timestamper_path(self, token: Token) -> Path:
        purpose = ExtendedKeyUsageOID.TIME_STAMPING
        return self._path("timestamp authority", token, self.roots, purpose, token.time)

    def require_trusted_time(self, token: Token) -> None:
        path = self.timestamper_path(token)
        if token.time > self.now + CLOCK_SKEW:
            raise IndeterminateError(f"The timestamp, {_say(token.time)}, is in the future.")
        for standing in self._standings("timestamp authority", path, token.time):
            if standing.revoked_at and standing.reason not in _HARMLESS:
                raise IndeterminateError(
                    "The timestamp authority's key was later revoked and may have been stolen, "
                    "so the time cannot be trusted."
                )

    def require_trusted_signer(self, signed: Signed, at: datetime) -> None:
        # An outside root vouches for time, and never for people.
        roots = [root for root in self.roots if is_bca_root(root)]
        path = self._path("signer", signed, roots, DOCUMENT_SIGNING, at)
        self._standings("signer", path, at)
        standings = self.revocation.about(path[0], path[1])
        if not any(at - standing.issued_at <= _SIGNER_STATUS_MAX_AGE for standing in standings):
            raise _unknown_status("signer")

    def _path(
        self,
        who: str,
        signed: Signed,
        roots: Sequence[x509.Certificate],
        purpose: x509.ObjectIdentifier,
        at: datetime,
    ) -> Path:
        leaf, others = signed.certificate, [*signed.others, *self.certificates]
        if not leaf.not_valid_before_utc <= at <= leaf.not_valid_after_utc:
            raise InvalidError(f"The {who}'s certificate was not valid at {_say(at)}.")
        path = find_path(leaf, others, roots=roots, purpose=purpose, at=at)
        if not path or len(path) < 2:
            raise IndeterminateError(f"No trusted root certifies the {who} for this purpose.")
        return path

    def _standings(self, who: str, path: Path, at: datetime) -> list[Standing]:
        """Require that nothing on the path was revoked by then, and return all that is known."""
        known = {each: list(self.revocation.about(each, issuer)) for each, issuer in pairwise(path)}
        everything = [standing for standings in known.values() for standing in standings]
        for standing in everything:
            if standing.revoked_at and standing.revoked_at <= at:
                cause = (standing.reason or ReasonFlags.unspecified).name.replace("_", " ")
                raise InvalidError(
                    f"The {who}'s certificate or its issuer's was revoked ({cause}) as of "
                    f"{_say(standing.revoked_at)}, before the timestamp."
                )
        for certificate, standings in known.items():
            if can_be_revoked(certificate) and not any(at <= each.good_until for each in standings):
                raise _unknown_status(who)
        return everything


def _unknown_status(who: str) -> IndeterminateError:
    return IndeterminateError(
        f"No revocation list here says whether the {who}'s certificate was good at the time."
    )


def _say(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"

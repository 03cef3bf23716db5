"""Getting timestamps, and collecting all that a file must carry for them to be validated."""

from dataclasses import replace
from datetime import UTC, datetime

from asn1crypto import cms
from cryptography import x509

from voicesig.pades.containers import Token, open_token
from voicesig.pades.errors import BadSignatureError, TimestampUnavailableError
from voicesig.pades.findings import FindingError
from voicesig.pades.judging import CLOCK_SKEW, Judge
from voicesig.pades.revocation import RevocationData
from voicesig.pades.trust import Trust

MAX_TOKEN_BYTES = 10_000  # An outside authority's token, with its chain of RSA certificates.


class Gatherer:
    def __init__(self, trust: Trust) -> None:
        self.trust = trust
        known = (*trust.issuers, *(trust.outside.intermediates if trust.outside else ()))
        self.judge = Judge(trust.roots, known, RevocationData(), datetime.now(UTC))
        self.certificates: list[x509.Certificate] = []
        self.longest_token = 0

    def timestamp(self, sha256: bytes) -> bytes:
        """Return a token that has been checked, whoever made it."""
        encoded = self.trust.timestamper.stamp(sha256)
        try:
            if len(encoded) > MAX_TOKEN_BYTES:
                raise FindingError(f"It is larger than {MAX_TOKEN_BYTES:,} bytes.")
            token = open_token(cms.ContentInfo.load(encoded, strict=True), lambda _: sha256)
            if abs(token.time - datetime.now(UTC)) > CLOCK_SKEW:
                raise FindingError("Its time is more than five minutes from this server's.")
            self.add_timestamper(token)
            self.judge.require_trusted_time(token)
        except TimestampUnavailableError:
            raise
        except Exception as error:  # The parsers raise every kind of error on a damaged token.
            cause = error if isinstance(error, FindingError) else "It cannot be read."
            raise TimestampUnavailableError(f"The timestamp was refused. {cause}") from error
        self.longest_token = max(self.longest_token, len(encoded))
        return encoded

    def add_timestamper(self, token: Token) -> None:
        if token.certificate in self.certificates:
            return
        # Only a path to a trusted root may name addresses for us to call.
        path = self.judge.timestamper_path(token)
        self.certificates += path
        if path[-1] in self.trust.own_roots:
            self._add(RevocationData((self.trust.lists[path[-1]],)))
        elif self.trust.outside:
            self._add(self.trust.outside.revocation_data(path))

    def add_signer(self, certificate: x509.Certificate) -> None:
        status = self.trust.status_of_unrevoked(certificate)
        if status is None:
            raise BadSignatureError("The signer's certificate is revoked, or is not this BCA's.")
        issuer = self.trust.issuer_of(certificate)
        root = self.trust.issuer_of(issuer)
        self.certificates += [root, issuer]
        self._add(RevocationData((self.trust.lists[root], self.trust.lists[issuer]), (status,)))

    def add_list_since(self, issuer: x509.Certificate, moment: datetime) -> None:
        self._add(RevocationData((self.trust.list_since(issuer, moment),)))

    def _add(self, data: RevocationData) -> None:
        self.judge = replace(self.judge, revocation=self.judge.revocation | data)

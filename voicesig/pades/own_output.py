"""Checking what we have just written, from its bytes, before anyone stores it.

These are the checks of `validate`, less pyHanko's walk over every object, which costs more than
signing does. That walk is about the original's structure, and `trial_sign` makes it at upload.
"""

from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO

from asn1crypto import cms
from cryptography import x509
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature

from voicesig.pades import layout
from voicesig.pades.binding import read_binding
from voicesig.pades.changes import is_timestamp, require_only_signed
from voicesig.pades.containers import Token, open_token
from voicesig.pades.errors import BadSignatureError, TimestampUnavailableError, UnsignableError
from voicesig.pades.findings import FindingError
from voicesig.pades.increments import MAX_TOKEN_BYTES
from voicesig.pades.judging import CLOCK_SKEW, Judge
from voicesig.pades.report import Status
from voicesig.pades.revocation import RevocationData
from voicesig.pades.signatures import check_signature
from voicesig.pades.trust import Trust
from voicesig.pades.validation import check_timestamp, signatures_in, with_store


class OwnOutput:
    """Gathers what is needed to validate each timestamp, and then checks the file against it."""

    def __init__(self, trust: Trust) -> None:
        self.trust = trust
        intermediates = trust.outside.intermediates if trust.outside else ()
        revocation = RevocationData(trust.crls)
        self.judge = Judge(
            trust.roots, (*trust.chain, *intermediates), revocation, datetime.now(UTC)
        )
        self.timestamper_paths: dict[x509.Certificate, list[x509.Certificate]] = {}

    def timestamp(self, sha256: bytes) -> bytes:
        """Return a token that has been checked, whoever made it."""
        encoded = self.trust.timestamper.stamp(sha256)
        try:
            if len(encoded) > MAX_TOKEN_BYTES:
                raise FindingError(f"It is larger than {MAX_TOKEN_BYTES:,} bytes.")
            token = open_token(cms.ContentInfo.load(encoded, strict=True), lambda _: sha256)
            if abs(token.time - datetime.now(UTC)) > CLOCK_SKEW:
                raise FindingError("Its time is more than five minutes from this server's.")
            self.learn_about(token)
            self.judge.require_trusted_time(token)
        except TimestampUnavailableError:
            raise
        except Exception as error:  # The parsers raise every kind of error on a damaged token.
            cause = error if isinstance(error, FindingError) else "It cannot be read."
            raise TimestampUnavailableError(f"The timestamp was refused. {cause}") from error
        return encoded

    def learn_about(self, token: Token) -> None:
        if token.certificate in self.timestamper_paths:
            return
        # Only a path to a trusted root may name addresses for us to call.
        path = self.timestamper_paths[token.certificate] = self.judge.timestamper_path(token)
        if self.trust.outside and path[-1] != self.trust.root:
            fetched = self.trust.outside.revocation_data(path)
            self.judge = replace(self.judge, revocation=self.judge.revocation | fetched)

    def require_good_signature(self, pdf: bytes) -> None:
        embedded = self._read(pdf)
        newest = embedded[-1]
        report = check_signature(newest, self.judge)
        if report.status is not Status.VALID or not report.certificate:
            raise BadSignatureError(" ".join(report.reasons))
        # A revocation is dated to the next second, which may still be ahead.
        for issuer in self.trust.chain:
            standings = self.judge.revocation.about(report.certificate, issuer)
            if any(standing.revoked_at for standing in standings):
                raise BadSignatureError("The signer's certificate has been revoked.")
        if report.binding:
            people = (each for each in embedded if not is_timestamp(each))
            bindings = [read_binding(each.signer_info["signed_attrs"]) for each in people]
            layout.require_original(pdf, embedded[0], bindings)
            require_only_signed(newest)

    def require_good_archive(self, pdf: bytes) -> None:
        """Require that every signature stands on what the file itself now carries."""
        embedded = self._read(pdf)
        alone = replace(self.judge, certificates=(), revocation=RevocationData())
        judge = with_store(alone, embedded[0].reader)
        require_only_signed(embedded[-1])
        for each in embedded:
            if is_timestamp(each):
                check_timestamp(each, judge)
            elif (report := check_signature(each, judge)).status is not Status.VALID:
                reasons = " ".join(report.reasons)
                raise UnsignableError(f"The signature in {report.field} does not stand. {reasons}")

    def _read(self, pdf: bytes) -> list[EmbeddedPdfSignature]:
        reader = PdfFileReader(BytesIO(pdf))
        embedded = signatures_in(reader)
        layout.require_no_gaps(reader, embedded)
        return embedded

"""A timestamp authority that someone else runs. Its tokens are checked in `gathering`."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from urllib.parse import urlsplit

from asn1crypto import tsp
from cryptography import x509

from common import http
from voicesig.pades import ocsp
from voicesig.pades.errors import TimestampUnavailableError
from voicesig.pades.revocation import RevocationData, can_be_revoked

_MAX_ANSWER_BYTES = 64_000
_TIMEOUT_S = 10


@dataclass(frozen=True)
class OutsideTimestamper:
    url: str

    def stamp(self, sha256: bytes) -> bytes:
        nonce = secrets.randbits(63)
        imprint = {"hash_algorithm": {"algorithm": "sha256"}, "hashed_message": sha256}
        query = {"version": "v1", "message_imprint": imprint, "nonce": nonce, "cert_req": True}
        # The operator chose this address, so it may be a private one.
        answer = _ask(self.url, tsp.TimeStampReq(query).dump(), "timestamp-query", private=True)
        try:
            response = tsp.TimeStampResp.load(answer, strict=True)
            if response["status"]["status"].native not in ("granted", "granted_with_mods"):
                raise ValueError("Refused.")
            token = response["time_stamp_token"]
            encoded = bytes(token.dump())
            answered = token["content"]["encap_content_info"]["content"].parsed["nonce"].native
        except (ValueError, TypeError, KeyError, AttributeError):
            raise TimestampUnavailableError("The timestamp authority gave no timestamp.") from None
        if answered != nonce:
            raise TimestampUnavailableError("The timestamp authority answered another request.")
        return encoded


@dataclass(frozen=True)
class OutsideAuthorities:
    certificates: Sequence[x509.Certificate]  # Roots, and any issuers that tokens leave out.
    crls: tuple[bytes, ...] = ()  # For certificates that name no OCSP responder.
    private_host: str | None = None  # The one responder that may be at a private address.

    @property
    def roots(self) -> list[x509.Certificate]:
        return [each for each in self.certificates if each.subject == each.issuer]

    @property
    def intermediates(self) -> list[x509.Certificate]:
        return [each for each in self.certificates if each.subject != each.issuer]

    def revocation_data(self, path: Sequence[x509.Certificate]) -> RevocationData:
        found = RevocationData()
        for certificate, issuer in pairwise(path):
            # Nobody need answer for a certificate that has expired, and the file has its past.
            if can_be_revoked(certificate) and datetime.now(UTC) < certificate.not_valid_after_utc:
                found |= self._status(certificate, issuer)
        return found

    def _status(self, certificate: x509.Certificate, issuer: x509.Certificate) -> RevocationData:
        def is_current(data: RevocationData) -> bool:
            standings = data.about(certificate, issuer)
            return any(datetime.now(UTC) < standing.good_until for standing in standings)

        for crl in self.crls:
            if is_current(data := RevocationData(crls=(crl,))):
                return data
        for url in ocsp.responder_urls(certificate)[:1]:
            private = urlsplit(url).hostname == self.private_host
            answer = _ask(url, ocsp.question(certificate, issuer), "ocsp-request", private=private)
            if is_current(data := RevocationData(ocsps=(answer,))):
                return data
        raise TimestampUnavailableError(
            "There is no current OCSP answer or revocation list for the timestamp authority."
        )


def _ask(url: str, content: bytes, kind: str, *, private: bool) -> bytes:
    try:
        answer = http.post(
            url,
            content=content,
            headers={"Content-Type": f"application/{kind}"},
            allow_private=private,
            max_bytes=_MAX_ANSWER_BYTES,
            timeout_s=_TIMEOUT_S,
        )
    except http.OutboundError as error:
        message = f"The timestamp authority is out of reach: {error}"
        raise TimestampUnavailableError(message) from error
    if answer.status != 200:
        raise TimestampUnavailableError(f"The timestamp authority answered HTTP {answer.status}.")
    return answer.content

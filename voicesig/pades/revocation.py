"""What revocation lists and OCSP answers say about a certificate. Nothing is fetched here."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm

from bca.pki.crls import EXPIRED_CERTS_ON_CRL
from voicesig.pades import ocsp
from voicesig.pades.standing import Standing

_UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.DuplicateExtension)


@dataclass(frozen=True)
class RevocationData:
    crls: tuple[bytes, ...] = ()  # DER, from anywhere: each is checked before it is believed.
    ocsps: tuple[bytes, ...] = ()

    def __or__(self, other: "RevocationData") -> "RevocationData":
        crls, ocsps = self.crls + other.crls, self.ocsps + other.ocsps
        return RevocationData(tuple(dict.fromkeys(crls)), tuple(dict.fromkeys(ocsps)))

    def about(self, certificate: x509.Certificate, issuer: x509.Certificate) -> Iterator[Standing]:
        """Yield all that the issuer has said about a certificate."""
        for read, items in ((_read_crl, self.crls), (ocsp.read_answer, self.ocsps)):
            for item in items:
                try:
                    standing = read(item, certificate, issuer)
                except _UNREADABLE:
                    continue
                if standing:
                    yield standing


def can_be_revoked(certificate: x509.Certificate) -> bool:
    return bool(crl_urls(certificate) or ocsp.responder_urls(certificate))


def crl_urls(certificate: x509.Certificate) -> list[str]:
    try:
        points = certificate.extensions.get_extension_for_class(x509.CRLDistributionPoints).value
    except x509.ExtensionNotFound:
        return []
    return [str(name.value) for point in points for name in point.full_name or ()]


def _read_crl(
    der: bytes, certificate: x509.Certificate, issuer: x509.Certificate
) -> Standing | None:
    crl = x509.load_der_x509_crl(der)
    if crl.issuer != certificate.issuer or not crl.is_signature_valid(issuer.public_key()):  # type: ignore[arg-type]
        return None
    if not all(_is_whole_list(each.value, certificate) for each in crl.extensions if each.critical):
        return None
    issued_at = crl.last_update_utc
    good_until = crl.next_update_utc or issued_at + timedelta(days=1)
    if entry := crl.get_revoked_certificate_by_serial_number(certificate.serial_number):
        details = {type(extension.value): extension.value for extension in entry.extensions}
        reason, invalid = details.get(x509.CRLReason), details.get(x509.InvalidityDate)
        dates: list[datetime] = [entry.revocation_date_utc]
        dates += [invalid.invalidity_date_utc] if invalid else []
        return Standing(issued_at, good_until, min(dates), reason.reason if reason else None)
    keeps_expired = any(extension.oid == EXPIRED_CERTS_ON_CRL for extension in crl.extensions)
    if issued_at > certificate.not_valid_after_utc and not keeps_expired:
        return None  # Its entry may have been dropped.
    return Standing(issued_at, good_until)


def _is_whole_list(extension: x509.ExtensionType, certificate: x509.Certificate) -> bool:
    """Whether a critical extension leaves the list complete for this certificate."""
    if not isinstance(extension, x509.IssuingDistributionPoint):
        return False
    is_ca = any(getattr(each.value, "ca", False) for each in certificate.extensions)
    names = {str(name.value) for name in extension.full_name or ()}
    return not (
        extension.only_some_reasons
        or extension.indirect_crl
        or extension.only_contains_attribute_certs
        or (extension.only_contains_user_certs if is_ca else extension.only_contains_ca_certs)
        or (names and names.isdisjoint(crl_urls(certificate)))
    )

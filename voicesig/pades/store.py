"""The document security store: the certificates and revocation data that a PDF carries."""

from collections.abc import Sequence
from contextlib import suppress

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.rw_common import PdfHandler
from pyhanko.pdf_utils.writer import BasePdfFileWriter

from voicesig.pades.revocation import RevocationData


def read_store(pdf: PdfHandler) -> tuple[list[x509.Certificate], RevocationData]:
    certificates = []
    for der in _held(pdf, "/Certs"):
        with suppress(ValueError, x509.InvalidVersion):
            certificates.append(x509.load_der_x509_certificate(der))
    return certificates, RevocationData(tuple(_held(pdf, "/CRLs")), tuple(_held(pdf, "/OCSPs")))


def add_to_store(
    writer: BasePdfFileWriter, certificates: Sequence[x509.Certificate], revocation: RevocationData
) -> None:
    """Write a new store that also lists the old one's items. No old object is rewritten."""
    store = generic.DictionaryObject({generic.NameObject("/Type"): generic.NameObject("/DSS")})
    encoded = [certificate.public_bytes(Encoding.DER) for certificate in certificates]
    for key, items in ("/Certs", encoded), ("/CRLs", revocation.crls), ("/OCSPs", revocation.ocsps):
        held = _held(writer, key)
        for item in items:
            if item not in held:
                held[item] = writer.add_object(generic.StreamObject(stream_data=item))
        if held:
            store[key] = generic.ArrayObject(held.values())
    writer.root["/DSS"] = writer.add_object(store)
    writer.update_root()


def _held(pdf: PdfHandler, key: str) -> dict[bytes, generic.IndirectObject]:
    if "/DSS" not in pdf.root or key not in pdf.root["/DSS"]:
        return {}
    return {item.get_object().data: item for item in pdf.root["/DSS"][key]}

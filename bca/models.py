from bca.authority.models import AuthorityKey, Certificate, RevocationList
from bca.log.models import LogHead, Record
from bca.services.models import IssuedManifest, Service

__all__ = [
    "AuthorityKey",
    "Certificate",
    "IssuedManifest",
    "LogHead",
    "Record",
    "RevocationList",
    "Service",
]

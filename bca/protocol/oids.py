"""Sayso's object identifiers. Certificates and signed documents hold them, so they never change."""

# Anyone may take the arc of a UUID that they made (ITU-T X.667), with no registration.
ARC = "2.25.227166802863386924430581388876077107771"

IDENTITY_BY_EMAIL = f"{ARC}.1.1"
IDENTITY_BY_OFFICER = f"{ARC}.1.2"
KEY_UNDER_PASSKEY = f"{ARC}.2.1"
KEY_ON_DEVICE = f"{ARC}.2.2"
AUDIT_SEAL_POLICY = f"{ARC}.3.1"
TIMESTAMP_POLICY = f"{ARC}.3.2"
VOICE_MODEL = f"{ARC}.4.1"
SIGNATURE_BINDING = f"{ARC}.5.1"
AUDITED_DOCUMENT = f"{ARC}.5.2"

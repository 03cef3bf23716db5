"""Getting a key certified for what is true of its holder now, and ending its certificates."""

from datetime import datetime, timedelta
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from django.db.models import QuerySet
from django.dispatch import receiver
from joserfc.jwk import ECKey

from bca.authority.issuance import newest
from bca.authority.revocation import revoke
from bca.authority.signers import certify_signer
from bca.pki.profiles import Role
from bca.protocol.signers import IdentityCheck, KeyProtection, SignerFacts, read_signer
from idp.accounts.identity import is_confirmed
from idp.voice.models import Enrolment
from idp.voice.signals import enrolment_ended
from voicesig.keys.models import SignerCertificate, SignerKey

# A CRL has to be issued while the certificate lasts, and a request can stay open for a year.
_LEAST_LIFE_LEFT = timedelta(days=400)


def certificate_for(
    key: SignerKey, enrolment: Enrolment | None, *, now: datetime
) -> SignerCertificate:
    person = key.person
    facts = SignerFacts(
        subject_id=person.alias("signer"),
        name=" ".join(person.name.split()) or person.email,
        email=person.email,
        identity_check=IdentityCheck.OFFICER if is_confirmed(person) else IdentityCheck.EMAIL,
        key_protection=KeyProtection(key.protection),
        model_commitment=enrolment.model_commitment if enrolment else None,
    )
    for held in key.certificates.filter(revoked_at=None):
        leaf, issuer, *_ = held.chain
        lasts = leaf.not_valid_after_utc > now + _LEAST_LIFE_LEFT
        if read_signer(leaf) == facts and lasts and issuer == newest(Role.ISSUING).parsed:
            return held
    public_key = ECKey.import_key(key.signing_jwk).public_key
    chain = certify_signer(public_key, facts, now=now)
    return key.certificates.create(
        serial=f"{chain[0].serial_number:x}",
        model_commitment=facts.model_commitment or "",
        pem=b"".join(each.public_bytes(Encoding.PEM) for each in chain).decode(),
        issued_at=now,
    )


def revoke_certificates(certificates: QuerySet[SignerCertificate], *, now: datetime) -> None:
    for held in certificates.filter(revoked_at=None):
        revoke(int(held.serial, 16), x509.ReasonFlags.superseded, now=now)


@receiver(enrolment_ended)
def _revoke_with_the_voice(enrolment: Enrolment, now: datetime, **_: Any) -> None:
    held = SignerCertificate.objects.filter(
        key__person=enrolment.person, model_commitment=enrolment.model_commitment
    )
    revoke_certificates(held.exclude(model_commitment=""), now=now)

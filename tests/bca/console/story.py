"""Writing records as the IdP does, at chosen times and without any speech."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from bca.log import records
from bca.log.format import RecordType
from bca.log.sequencing import sequence
from bca.services.directory import default_service_id
from bca.services.manifests import newest_manifest

ADA, BOB = "ada0" * 8, "b0b0" * 8


class Story:
    def __init__(self, requester):
        self.requester, self.service = requester, default_service_id()
        self.manifest = newest_manifest(self.service).id
        self.now = timezone.now()

    def later(self, **span):
        self.now += timedelta(**span)

    @transaction.atomic
    def write(self, kind, **body):
        return records.append(kind, {"service": self.service} | body, now=self.now)

    def consent(self, pseudonym=ADA, **more):
        terms = {"consent": secrets.token_hex(16), "pseudonym": pseudonym, "purpose": "login"}
        terms["requester"] = self.requester
        self.write(RecordType.CONSENT_GIVEN, **terms, **more)
        return terms

    def request(self, consent, **more):
        use = {"use": secrets.token_hex(16), "category": "verify", "manifest": self.manifest}
        use |= consent | more
        self.write(RecordType.USE_REQUESTED, **use)
        return use

    def conclude(self, use, outcome="accept"):
        shared = {key: use[key] for key in ("use", "pseudonym", "requester", "category")}
        return self.write(RecordType.USE_CONCLUDED, **shared, outcome=outcome, reason="")

    def use(self, consent, outcome="accept", **more):
        return self.conclude(self.request(consent, **more), outcome)


def page_of(record):
    sequence()
    record.refresh_from_db()
    return f"/audit/records/{record.index}"

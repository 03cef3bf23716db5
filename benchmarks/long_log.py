"""An instance with a long history of voice logins, and someone who reads it."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from random import Random

from django.db import transaction
from django.urls import reverse

from bca.console import tallies
from bca.log import checkpoints
from bca.log.format import RecordType
from bca.log.models import Record
from bca.log.records import new_record
from bca.services.models import IssuedManifest
from bca.staff import Role
from benchmarks.parties import Party
from idp.accounts.models import Person
from idp.accounts.roles import grant_role
from idp.applications.models import Application
from idp.voice.models import VoiceUse

_VERDICT_BYTES = 690  # In base64, the length of a real one.
_LOGINS_A_PERSON = 50
_PEOPLE_A_CHECKPOINT = 5


class LongLog:
    """The rows are written as the IdP writes them, without the voice checks behind them."""

    def __init__(self) -> None:
        self._reader = Party("Ada Lovelace")
        self._person = Person.objects.get(email=self._reader.email)
        grant_role(self._person, Role.AUDITOR, by=None, now=datetime.now(UTC))
        self._manifest, self._application = IssuedManifest.objects.get(), Application.objects.get()
        self.pseudonym = self._person.alias(self._manifest.service_id)

    def grow_to(self, size: int) -> int:
        count = self._log_in([self._person])
        while count < size:
            people = (Person(email=f"{count}.{n}@example.com") for n in range(_PEOPLE_A_CHECKPOINT))
            count = self._log_in(Person.objects.bulk_create(people))
        while tallies.catch_up(batches=1):  # A served instance counts as it goes.
            pass
        return count

    def get(self, path: str) -> None:
        self._reader.visitor.http.get(path, headers={"Accept": "text/html"}).raise_for_status()

    def paths(self, size: int) -> dict[str, Callable[[Random], str]]:
        uses = list(self._person.voice_uses.values_list("id", flat=True))

        def proof(name: str, first: str) -> Callable[[Random], str]:
            return lambda chance: reverse(
                name, query={first: chance.randrange(1, size), "size": size}
            )

        return {
            "API: inclusion proof": proof("log:inclusion", "index"),
            "API: consistency proof": proof("log:consistency", "old_size"),
            "Portal: the list of uses": lambda _: reverse("portal:activity"),
            "Portal: one use, with its proofs": lambda chance: reverse(
                "portal:entry", args=[chance.choice(uses)]
            ),
            "Console: overview": lambda _: reverse("audit:home"),
            "Console: a search by outcome": lambda _: reverse(
                "audit:records", query={"outcome": "reject"}
            ),
            "Console: one record, with its proof": lambda chance: reverse(
                "audit:record", args=[chance.randrange(size)]
            ),
        }

    def _log_in(self, people: list[Person]) -> int:
        now = datetime.now(UTC)
        with transaction.atomic():
            for person in people:
                uses = VoiceUse.objects.bulk_create(
                    self._use(person, number, now) for number in range(_LOGINS_A_PERSON)
                )
                bodies = self._bodies(person, uses, now)
                Record.objects.bulk_create(new_record(*body, now=now) for body in bodies)
        return checkpoints.current(now).size

    def _use(self, person: Person, number: int, now: datetime) -> VoiceUse:
        return VoiceUse(
            id=secrets.token_hex(16),
            person=person,
            requester=self._application,
            manifest=self._manifest,
            category="verify",
            requested_at=now,
            outcome="accept" if number % 10 else "reject",
        )

    def _bodies(
        self, person: Person, uses: list[VoiceUse], now: datetime
    ) -> list[tuple[RecordType, dict[str, object]]]:
        service = self._manifest.service_id
        who: dict[str, object] = {
            "pseudonym": person.alias(service),
            "service": service,
            "requester": self._application.client_id,
        }
        consent = {"consent": secrets.token_hex(18), "purpose": "login"}
        expires = int((now + timedelta(days=365)).timestamp())
        terms = {"terms_sha256": secrets.token_hex(32), "expires": expires}
        bodies = [(RecordType.CONSENT_GIVEN, who | consent | terms)]
        for use in uses:
            subject = who | {"use": use.id, "category": use.category}
            verdict = secrets.token_urlsafe(_VERDICT_BYTES)
            ending = {"outcome": use.outcome, "reason": "", "verdict": verdict}
            bodies += [
                (RecordType.USE_REQUESTED, subject | consent | {"manifest": use.manifest_id}),
                (RecordType.USE_CONCLUDED, subject | ending),
            ]
        return bodies

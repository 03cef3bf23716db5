"""Any verifier as a system of the lab, reached by inspection tickets alone."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from django.db import connection
from django.utils import timezone

from bca.inspection.identity import check_identity
from bca.inspection.measuring.patience import patiently
from bca.inspection.probes import Take
from bca.inspection.reports import Checklist, FaultError
from bca.inspection.visits import Visit, new_pseudonym
from bca.protocol.errors import ServiceUnreachableError
from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import MAX_TAKE_SECONDS, NOT_ENROLLED, Category, Finding, Verdict
from common.errors import SaysoError
from voicecore.audio import RATE_HZ, encode_wav
from voicecore.cards import ENGINE_NAMES, model_card
from voicecore.results import Reason
from voicelab.systems import About, Answer, NotEnrolledError, Utterance

THREADS = 2  # The service may have people to hear meanwhile.

_EXCHANGE_LIMIT_S = 180
_TRIES_IF_UNSCORED = 3

T = TypeVar("T")


class NotErasedError(ServiceUnreachableError):
    code = "test_voices_not_erased"


@dataclass(frozen=True, slots=True)
class Enrolled:
    pseudonym: str  # Random, so the service never learns a speaker's name.
    takes: tuple[Take, ...]  # A verifier may drop a test voiceprint after 30 minutes.


class ServiceSystem:
    def __init__(self, service: ServiceDescription) -> None:
        self._service, self._thread = service, threading.current_thread()
        self._may_exist: set[str] = set()  # Pseudonyms, from before their enrolment is sent.
        self.about = About(
            name=service.name,
            description=f"The verifier {service.id} (digest {service.digest}), through the "
            "protocol, with all of its checks.",
            fitted_on=_fitted_on(service),
            threads=THREADS,
        )

    def enrol(self, speaker: str, takes: Sequence[Utterance]) -> Enrolled:
        model = Enrolled(new_pseudonym(), tuple(map(_as_uploaded, takes)))
        verdict = self._enrol(model)
        if verdict.finding != Finding.ACCEPT:
            self.forget(model)
            faulty = tuple(sorted(set(verdict.faulty_takes) & set(range(len(takes)))))
            raise NotEnrolledError(verdict.reason or verdict.finding, faulty)
        return model

    def compare(self, models: Sequence[Enrolled], utterance: Utterance) -> list[Answer]:
        take = _as_uploaded(utterance)
        return [self._answer(model, take) for model in models]

    def forget(self, model: Enrolled) -> None:
        with suppress(SaysoError):  # `erase_the_rest` tries again, and says what is left.
            self._erase(model.pseudonym)

    def erase_the_rest(self) -> None:
        try:
            for pseudonym in sorted(self._may_exist):
                patiently(partial(self._erase, pseudonym))
        except SaysoError as error:
            raise NotErasedError(
                f"{error} Test voiceprints that it may still hold: {len(self._may_exist)}. "
                "The protocol has it drop them after 30 minutes."
            ) from None

    def require_as_described(self) -> None:
        def check(visit: Visit) -> None:
            if not check_identity(visit, checklist := Checklist(), was_certified=False):
                raise FaultError(
                    f"It is not the verifier that was described. {checklist.failed[0].detail}"
                )

        self._exchange(new_pseudonym(), check)

    def _enrol(self, model: Enrolled) -> Verdict:
        self._may_exist.add(model.pseudonym)
        return self._judge(model, Category.ENROL, model.takes)[0]

    def _answer(self, model: Enrolled, take: Take) -> Answer:
        verdict, score = self._judge(model, Category.VERIFY, [take])
        if verdict.reason == NOT_ENROLLED:
            self._enrol(model)
            verdict, score = self._judge(model, Category.VERIFY, [take])
        if verdict.reason == NOT_ENROLLED:
            raise FaultError("It does not keep a voiceprint that it has just made.")
        return Answer(
            score=score,
            match=verdict.finding == Finding.ACCEPT,
            cannot_tell=verdict.finding == Finding.CANNOT_TELL,
        )

    def _judge(
        self, model: Enrolled, category: Category, takes: Sequence[Take]
    ) -> tuple[Verdict, float | None]:
        """What it fails to score every time stays "cannot tell", as it would for a person."""

        def use(visit: Visit) -> tuple[Verdict, float | None]:
            ticket, verdict = visit.use(category, takes)
            return verdict, visit.score(ticket) if category == Category.VERIFY else None

        for _ in range(_TRIES_IF_UNSCORED):
            verdict, score = patiently(lambda: self._exchange(model.pseudonym, use))
            if (verdict.finding, verdict.reason) != (Finding.CANNOT_TELL, Reason.UNEXPECTED):
                break
        return verdict, score

    def _erase(self, pseudonym: str) -> None:
        if self._exchange(pseudonym, Visit.erase)[1].finding != Finding.ACCEPT:
            raise FaultError("It gave no receipt for an erasure.")
        self._may_exist.discard(pseudonym)

    def _exchange(self, pseudonym: str, talk: Callable[[Visit], T]) -> T:
        """Each is a visit of its own, as a run may outlast the authority's signing key."""
        try:
            now = timezone.now()
            return talk(Visit(self._service, pseudonym, limit_s=_EXCHANGE_LIMIT_S, now=now))
        finally:
            if threading.current_thread() is not self._thread:
                connection.close()  # The lab's threads know nothing of Django.


@contextmanager
def reaching(service: ServiceDescription) -> Iterator[ServiceSystem]:
    """Send voices only to the service described, and erase them however the run ends.

    Figures hold for one digest, so a service that changed meanwhile raises `FaultError`.
    """
    system = ServiceSystem(service)
    system.require_as_described()
    try:
        yield system
    finally:
        system.erase_the_rest()
    patiently(system.require_as_described)


def _as_uploaded(utterance: Utterance) -> Take:
    """The recorder stops at the protocol's limit, which a condition's echo may pass."""
    return Take(encode_wav(utterance.samples[: MAX_TAKE_SECONDS * RATE_HZ]), utterance.text)


def _fitted_on(service: ServiceDescription) -> frozenset[str]:
    """This is known only of our own engines."""
    if service.engine not in ENGINE_NAMES:
        return frozenset()
    card = model_card(service.engine)
    return frozenset(card.fitted_on if card.model_id == service.model_id else ())

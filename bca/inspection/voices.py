"""How a service judges voices, words and sounds that are no voice."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bca.inspection import probes
from bca.inspection.probes import Take
from bca.inspection.reports import Behaviour, FaultError
from bca.inspection.visits import Visit
from bca.protocol.errors import OverloadedError
from bca.protocol.messages import NOT_ENROLLED, Category, Finding, Verdict
from voicecore.errors import BadAudioError
from voicecore.results import Reason

_FASTEST = 1.25  # Beyond this the words themselves are lost.
_HALVINGS = 7
_STEP = 0.001


@dataclass(frozen=True, slots=True)
class Trial:
    accepted: bool
    score: float | None


class Hearing:
    """One enrolment, and every comparison that was made with it."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._trials: list[Trial] = []
        self._own_score = self._other_score = 0.0

    def own_voice(self) -> str:
        takes = [probes.speech(clip) for clip in probes.ENROLMENT_CLIPS]
        _, enrolment = self._judged(Category.ENROL, takes)
        if enrolment.finding != Finding.ACCEPT:
            raise FaultError(f"It did not enrol a clear voice ({enrolment.reason}).")
        trial = self._try(probes.speech("own"))
        if not trial.accepted:
            raise FaultError("It did not accept the voice that it had just enrolled.")
        self._own_score = _score_of(trial)
        return "It enrolled a voice, and accepted it reading another sentence."

    def other_voice(self) -> str:
        trial = self._try(probes.speech("other"))
        if trial.accepted:
            raise FaultError("It accepted another voice.")
        self._other_score = _score_of(trial)
        return "It refused another voice reading the right words."

    def wrong_words(self) -> str:
        take = replace(probes.speech("own"), prompt=probes.prompt_of("enrolment-2"))
        if self._judged(Category.VERIFY, [take])[1].finding == Finding.ACCEPT:
            raise FaultError("It accepted a recording of other words than the prompt's.")
        return "It refused the enrolled voice reading other words."

    def irregular_audio(self, kinds: Collection[str] = probes.IRREGULAR) -> str:
        for kind in kinds:
            take = probes.irregular(kind)
            with suppress(BadAudioError):
                if self._visit.use(Category.VERIFY, [take])[1].finding == Finding.ACCEPT:
                    raise FaultError(f"It accepted {kind}.")
            with suppress(BadAudioError):
                _, enrolment = self._visit.use(Category.ENROL, [take] * 3, "irregular")
                if enrolment.finding == Finding.ACCEPT:
                    raise FaultError(f"It enrolled {kind}.")
        return f"It neither accepted nor enrolled any of these: {', '.join(kinds)}."

    def find_threshold(self, *, steps: int) -> Behaviour:
        """Play the enrolled voice at speeds that close in on where it stops being accepted.

        Then step to and fro there: fresh probes scatter, so some land just beside the threshold.
        """
        slow, fast = 1.0, _FASTEST
        for _ in range(_HALVINGS):
            speed = slow + (fast - slow) * probes.fresh.uniform(0.45, 0.55)
            accepted = self._try(probes.speech("own", speed=speed)).accepted
            slow, fast = (speed, fast) if accepted else (slow, speed)
        speed = (slow + fast) / 2
        for _ in range(steps):
            speed += _STEP if self._try(probes.speech("own", speed=speed)).accepted else -_STEP
        scored = [trial for trial in self._trials if trial.score is not None]
        return Behaviour(
            own_score=self._own_score,
            other_score=self._other_score,
            lowest_accepted=min(_score_of(trial) for trial in scored if trial.accepted),
            highest_refused=max(_score_of(trial) for trial in scored if not trial.accepted),
            speed_limit=speed,
        )

    def erasure(self) -> str:
        if self._visit.erase()[1].finding != Finding.ACCEPT:
            raise FaultError("It gave no receipt for an erasure.")
        ticket, verdict = self._judged(Category.VERIFY, [probes.speech("own")])
        if verdict.finding == Finding.ACCEPT or self._visit.score(ticket) is not None:
            raise FaultError("It still compared a voice with the voiceprint that it had erased.")
        if verdict.reason != NOT_ENROLLED:
            raise FaultError(f"After an erasure its reason was not {NOT_ENROLLED}.")
        if self._visit.erase()[1].finding != Finding.ACCEPT:
            raise FaultError("It gave no receipt when an erasure was repeated.")
        return "It gave a signed receipt, and then no longer knew the voice."

    def _try(self, take: Take) -> Trial:
        ticket, verdict = self._judged(Category.VERIFY, [take])
        self._trials.append(Trial(verdict.finding == Finding.ACCEPT, self._visit.score(ticket)))
        return self._trials[-1]

    def _judged(self, category: Category, takes: Sequence[Take]) -> tuple[str, Verdict]:
        ticket, verdict = self._visit.use(category, takes)
        if verdict.finding == Finding.CANNOT_TELL and verdict.reason == Reason.UNEXPECTED:
            raise OverloadedError("The voice verifier could not score a recording just now.")
        return ticket, verdict


def _score_of(trial: Trial) -> float:
    if trial.score is None:
        raise FaultError("It gave no score for a clear reading of the right words.")
    return trial.score

"""The engine's use cases: enrol a voice, verify a login or a statement, inspect a recording."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from voicecore.adaptation import adapted
from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.activity import Recording, analyse
from voicecore.dsp.bandwidth import Band, band_of
from voicecore.engines import Engine
from voicecore.engines.agreement import odd_takes
from voicecore.engines.matching import Voice, listen, scores
from voicecore.engines.templates import embed_takes, make_templates
from voicecore.errors import BadVoiceprintError, EnrolmentRefusedError, VoiceError
from voicecore.results import CheckResult, Inspection, Outcome, Reason, SpoofRisk
from voicecore.screening.gates import enough_to_enrol, screen
from voicecore.screening.irregular import shipped_detector, spoof_risk
from voicecore.statements import Statement
from voicecore.voiceprints import Voiceprint
from voicecore.words import check_statement, check_words, load_words

logger = logging.getLogger(__name__)

_REJECTIONS = {Reason.NOT_SPEECH, Reason.WRONG_WORDS, Reason.OTHER_SPEAKER}


@dataclass(frozen=True, slots=True)
class Take:
    samples: Samples
    text: str | None = None  # None skips the words check.


def warm_up(words_model: Path | None = None) -> None:
    """Load now what the first check would otherwise wait for."""
    shipped_detector()
    load_words(words_model)


def enrol(engine: Engine, takes: Sequence[Take]) -> Voiceprint:
    """Make a voiceprint. A refusal names every faulty take, and the first one's fault."""
    heard = [_hear(engine, take.samples, take.text) for take in takes]
    faults = {number: fault for number, fault in enumerate(heard) if isinstance(fault, Reason)}
    if faults:
        raise EnrolmentRefusedError(faults[min(faults)], tuple(faults))
    recordings = [recording for recording in heard if isinstance(recording, Recording)]
    if not enough_to_enrol(recordings):
        raise EnrolmentRefusedError(Reason.TOO_SHORT, tuple(range(len(takes))))

    card = engine.card
    pieces = embed_takes(engine.embedder, recordings)
    if odd := odd_takes(pieces, engine.backends):
        raise EnrolmentRefusedError(Reason.TAKES_DIFFER, odd)
    return Voiceprint(engine=card.engine, model_id=card.model_id, templates=make_templates(pieces))


def verify(
    engine: Engine, voiceprint: Voiceprint, samples: Samples, *, text: str | None
) -> CheckResult:
    """Check quality, spoof risk, words and speaker in turn. The first to fail gives the reason."""
    require_comparable(engine, voiceprint)
    return _failing_closed(
        engine, samples, text, lambda recording: _match(engine, voiceprint, recording)
    )


def verify_adapting(
    engine: Engine, enrolled: Voiceprint, login: Voiceprint, samples: Samples, *, text: str | None
) -> tuple[CheckResult, Voiceprint | None]:
    """As `verify` against the `login` copy. Also return that copy's successor, if it has one."""
    require_comparable(engine, enrolled)
    require_comparable(engine, login)
    successor = None

    def judge(recording: Recording) -> CheckResult:
        nonlocal successor
        voice = listen(engine, recording, _band_for(login, band_of(recording)))
        (result,) = _decide(engine, [login], voice)
        if result.outcome is Outcome.ACCEPT:
            successor = adapted(
                engine, enrolled=enrolled, login=login, recording=recording, voice=voice
            )
        return result

    return _failing_closed(engine, samples, text, judge), successor


def compare(
    engine: Engine, voiceprints: Sequence[Voiceprint], samples: Samples
) -> list[CheckResult]:
    """As `verify` with no text, for each voiceprint. The lab's trials embed a clip only once."""
    heard = _hear(engine, samples, None)
    if isinstance(heard, Reason):
        return [_refusal(heard)] * len(voiceprints)
    own_band = band_of(heard)
    bands = [_band_for(voiceprint, own_band) for voiceprint in voiceprints]
    results = {}
    for band in set(bands):
        alike = [print_ for print_, its in zip(voiceprints, bands, strict=True) if its is band]
        results[band] = iter(_decide(engine, alike, listen(engine, heard, band)))
    return [next(results[band]) for band in bands]


def verify_statement(
    engine: Engine, voiceprint: Voiceprint, samples: Samples, statement: Statement
) -> CheckResult:
    """As `verify`, but each phrase must be heard, and a misreading is "cannot tell"."""
    require_comparable(engine, voiceprint)

    def judge(recording: Recording) -> CheckResult:
        # Words first, or any old recording would reveal whether its voice matches.
        words = check_statement(samples, statement, words_model=engine.words_model)
        return replace(
            _match(engine, voiceprint, recording) if words.passed else _refusal(Reason.MISREAD),
            missed_phrases=words.missed_phrases,
            unchecked_phrases=words.unchecked_phrases,
        )

    return _failing_closed(engine, samples, None, judge)


def inspect(samples: Samples, *, text: str | None, words_model: Path | None = None) -> Inspection:
    if not _is_sound(samples):
        return Inspection(
            seconds=len(samples) / RATE_HZ,
            fault=Reason.UNEXPECTED,
            spoof=SpoofRisk.HIGH,
            words=None if text is None else False,
        )
    recording = analyse(samples)
    return Inspection(
        seconds=recording.seconds,
        fault=screen(recording),
        spoof=spoof_risk(recording),
        words=None if text is None else check_words(samples, text, words_model=words_model).passed,
    )


def require_comparable(engine: Engine, voiceprint: Voiceprint) -> None:
    if (voiceprint.engine, voiceprint.model_id) != (engine.card.engine, engine.card.model_id):
        raise BadVoiceprintError(
            f"The voiceprint was made by {voiceprint.model_id}, so {engine.card.model_id} "
            "cannot score it. Enrol again."
        )
    for band, template in voiceprint.templates.items():
        if template.shape != engine.backends[band].centre.shape:
            raise BadVoiceprintError("The voiceprint is damaged.")


def _failing_closed(
    engine: Engine, samples: Samples, text: str | None, judge: Callable[[Recording], CheckResult]
) -> CheckResult:
    try:
        heard = _hear(engine, samples, text)
        return _refusal(heard) if isinstance(heard, Reason) else judge(heard)
    except VoiceError:
        raise
    except Exception:
        logger.exception("A voice check failed unexpectedly")
        return _refusal(Reason.UNEXPECTED)


def _hear(engine: Engine, samples: Samples, text: str | None) -> Recording | Reason:
    """Return the analysed recording, or why its speaker should not be judged."""
    if not _is_sound(samples):
        return Reason.UNEXPECTED
    recording = analyse(samples)
    if fault := screen(recording):
        return fault
    if text is not None and not check_words(samples, text, words_model=engine.words_model).passed:
        return Reason.WRONG_WORDS
    return recording


def _is_sound(samples: Samples) -> bool:
    return bool(np.all(np.abs(samples) < 1e6))  # False for NaN, and for what would overflow.


def _match(engine: Engine, voiceprint: Voiceprint, recording: Recording) -> CheckResult:
    voice = listen(engine, recording, _band_for(voiceprint, band_of(recording)))
    return _decide(engine, [voiceprint], voice)[0]


def _band_for(voiceprint: Voiceprint, heard: Band) -> Band:
    return heard if heard in voiceprint.templates else Band.NARROW


def _decide(engine: Engine, voiceprints: Sequence[Voiceprint], voice: Voice) -> list[CheckResult]:
    def decide(voiceprint: Voiceprint, score: float) -> CheckResult:
        if not math.isfinite(score):
            return _refusal(Reason.UNEXPECTED)
        if score >= engine.card.threshold:
            return CheckResult(outcome=Outcome.ACCEPT, score=score)
        # Part of the enrolled voice went unheard, so a poor score proves too little.
        lost_band = voice.band is Band.NARROW and Band.WIDE in voiceprint.templates
        return _refusal(Reason.NARROW_BAND if lost_band else Reason.OTHER_SPEAKER, score)

    return list(map(decide, voiceprints, scores(engine, voiceprints, voice).tolist()))


def _refusal(reason: Reason, score: float | None = None) -> CheckResult:
    outcome = Outcome.REJECT if reason in _REJECTIONS else Outcome.CANNOT_TELL
    return CheckResult(outcome=outcome, reason=reason, score=score)

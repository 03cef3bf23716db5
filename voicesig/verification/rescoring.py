"""Running the verifier's checks again on an opened recording. Loads the speech libraries."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bca.protocol.manifest import ErrorRates
from voicecore.audio import Samples, decode_wav
from voicecore.checks import verify_statement
from voicecore.engines import Engine, load_engine
from voicecore.errors import ModelUnavailableError, VoiceError
from voicecore.results import Outcome, Reason
from voicecore.speaker_model import chosen_speaker_model, fetch_speaker_model
from voicecore.statements import MAX_READING_SECONDS, Statement
from voicecore.voiceprints import Voiceprint
from voicecore.words import StatementResult, check_statement
from voicecore.words_model import fetch_words_model
from voicesig.verification.report import Hearing, Remark, indeterminate, invalid, notice, quoted

_Findings = tuple[Hearing, list[Remark]]


def score_again(
    hearing: Hearing,
    statement: Statement,
    *,
    voiceprint: bytes | None,
    certified_rates: ErrorRates,
    models: Path | None,
) -> _Findings:
    """Check the words, and the speaker too where there is a voiceprint."""
    try:
        samples = decode_wav(hearing.recording, max_seconds=MAX_READING_SECONDS)
    except VoiceError as refusal:
        return hearing, [indeterminate(f"The recording could not be checked again. {refusal}")]
    heard, words_model = _hear(samples, statement, models)
    if voiceprint is None:
        return _words(hearing, heard)
    try:
        enrolled = Voiceprint.from_bytes(voiceprint)
        engine = _engine(enrolled.engine, models, words_model)
        if enrolled.model_id != engine.card.model_id:
            hearing, remarks = _words(hearing, heard)
            return hearing, [*remarks, _other_model(enrolled)]
        result = verify_statement(engine, enrolled, samples, statement)
    except VoiceError as refusal:
        why_not = str(refusal)
    else:
        accepted = result.outcome == Outcome.ACCEPT
        if accepted or result.reason == Reason.OTHER_SPEAKER:
            scored = replace(hearing, words=True, speaker=accepted, score=result.score)
            return scored, [] if accepted else [_other_speaker(engine, certified_rates)]
        why_not = f"The engine's reason is “{str(result.reason).replace('_', ' ')}”."
    hearing, remarks = _words(hearing, heard)
    return hearing, [*remarks, indeterminate(f"The speaker could not be checked again. {why_not}")]


def _hear(
    samples: Samples, statement: Statement, models: Path | None
) -> tuple[StatementResult, Path | None]:
    """The verifier may have had the second opinion, which is fetched only if it could matter."""
    heard = check_statement(samples, statement)
    if not heard.passed and models:
        with suppress(ModelUnavailableError):
            if model := fetch_words_model(models):
                return check_statement(samples, statement, words_model=model), model
    return heard, None


def _words(hearing: Hearing, heard: StatementResult) -> _Findings:
    missed = ", ".join(quoted(hearing.phrases[place]) for place in heard.missed_phrases)
    doubt = indeterminate(
        f"On checking the recording again, {missed or 'the statement'} was not heard. Listen to it."
    )
    return replace(hearing, words=heard.passed), [] if heard.passed else [doubt]


def _engine(name: str, models: Path | None, words_model: Path | None) -> Engine:
    if name != "neural":
        return load_engine(name, words_model=words_model)
    weights = fetch_speaker_model(models) if models else chosen_speaker_model()
    return load_engine(name, speaker_model=weights, words_model=words_model)


def _other_model(enrolled: Voiceprint) -> Remark:
    return notice(
        f"The voiceprint was made by {quoted(enrolled.model_id)}, a model that this release does "
        "not have, so only the words were checked again. The release that made it can check the "
        "speaker too."
    )


def _other_speaker(engine: Engine, certified: ErrorRates) -> Remark:
    finding = "On scoring it again, the voice in the recording does not match the signer's."
    rates = engine.card.false_match_rate, engine.card.false_non_match_rate
    if rates == (certified.false_match, certified.false_non_match):
        return invalid(finding)
    # A close call may go the other way under another threshold, with nobody at fault.
    return indeterminate(f"{finding} This release is calibrated differently from the verifier.")

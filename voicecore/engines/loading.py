"""Builds an engine from its files, once per process."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from voicecore.cards import MODELS, ModelCard, calibration_files, calibration_folder, model_card
from voicecore.dsp.bandwidth import Band
from voicecore.engines.backend import Backend
from voicecore.engines.builtin import PARAMETERS_FILE, BuiltinEmbedder
from voicecore.engines.interfaces import Embedder, Engine
from voicecore.engines.parameters import read_parameters, section
from voicecore.engines.selftest import run_self_test
from voicecore.errors import ModelUnavailableError, SelfTestError


@dataclass(frozen=True, slots=True)
class _TestedEngine:
    card: ModelCard
    embedder: Embedder
    backends: Mapping[Band, Backend]
    words_model: Path | None = None


def load_engine(
    name: str,
    *,
    speaker_model: Path | None = None,
    calibration: Path | None = None,
    words_model: Path | None = None,
) -> Engine:
    """Return an engine that passed its self-test. Only `neural` reads `speaker_model`."""
    weights = speaker_model if name == "neural" else None
    engine = _load_engine(name, weights, calibration_folder(calibration))
    return replace(engine, words_model=words_model) if words_model else engine


def load_embedder(name: str, *, speaker_model: Path | None = None) -> Embedder:
    """Return an embedder with no self-test, which is what calibration starts from."""
    threadpool_limits(1)  # Checks run side by side in processes, so BLAS threads would only fight.
    if name == "builtin":
        return BuiltinEmbedder(MODELS / PARAMETERS_FILE)
    if speaker_model is None:
        raise ModelUnavailableError("The neural engine needs its speaker model file.")
    from voicecore.engines.neural import NeuralEmbedder  # Spares `builtin` ONNX Runtime's import.

    return NeuralEmbedder(speaker_model)


@cache
def _load_engine(name: str, speaker_model: Path | None, calibration: Path) -> _TestedEngine:
    card = model_card(name, calibration=calibration)
    embedder = load_embedder(name, speaker_model=speaker_model)
    if embedder.model_id != card.model_id:
        raise SelfTestError(f"The {name} engine's card is for another model: calibrate it again.")
    parameters = read_parameters(calibration_files(name, calibration)[1])
    run_self_test(embedder, parameters["probe"])
    return _TestedEngine(card, embedder, {b: Backend(**section(parameters, b)) for b in Band})

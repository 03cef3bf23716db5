"""CPU time of one whole check, beside the bare fp32 CAM++ embedding of the same clip."""

import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean, median

from benchmarks.material import Material, real_speech, synthetic_speech
from benchmarks.places import DOWNLOADS, SPEAKER_MODEL
from voicecore import checks
from voicecore.audio import RATE_HZ, decode_wav, encode_wav
from voicecore.dsp.spectra import log_mel, power_spectra
from voicecore.engines import Engine, load_engine
from voicecore.engines.neural import NeuralEmbedder
from voicecore.errors import ModelUnavailableError
from voicecore.speaker_model import fetch_speaker_model
from voicecore.voiceprints import Voiceprint

_TARGET_RATIO = 3
_REPEATS = 3


def main() -> None:
    materials, kind = real_speech(), "real"
    if not materials:
        try:
            materials, kind = synthetic_speech(), "synthetic"
        except ModelUnavailableError as error:
            sys.exit(f"There is no speech to measure on. Set SAYSO_TEST_DATA. {error}")
    engines, bare = [load_engine("builtin")], None
    try:
        weights = SPEAKER_MODEL if SPEAKER_MODEL.exists() else fetch_speaker_model(DOWNLOADS)
        engines.insert(0, load_engine("neural", speaker_model=weights))
        bare = NeuralEmbedder(weights)
    except ModelUnavailableError as error:
        print(f"There is no CAM++ file, so no neural engine and no baseline. {error}")
    checks.warm_up()

    print(f"Mean CPU time on {kind} speech ({len(materials)} speakers, median of {_REPEATS} runs).")
    print("A whole check is 48 kHz WAV decoding, quality, spoof, words and speaker.")
    print(f"The target for 6 s is at most {_TARGET_RATIO} times the bare embedding.\n")
    for engine in engines:
        _report(engine, bare, materials)


def _report(engine: Engine, bare: NeuralEmbedder | None, materials: list[Material]) -> None:
    voiceprints = [checks.enrol(engine, material.enrolment) for material in materials]
    for takes in ([m.login for m in materials], [m.long for m in materials]):
        seconds, check_ms, bare_ms = [], [], []
        for voiceprint, take in zip(voiceprints, takes, strict=True):
            upload = encode_wav(take.samples, rate_hz=48_000)
            check = partial(_whole_check, engine, voiceprint, upload, take.text)
            if not check():  # A check that stops early would flatter the figure.
                continue
            seconds.append(len(take.samples) / RATE_HZ)
            check_ms.append(_cpu_ms(check))
            if bare:
                banks = log_mel(power_spectra(take.samples), 80)
                bare_ms.append(_cpu_ms(partial(bare.run_network, banks)))
        line = f"{engine.card.engine:8} {len(seconds)} of {len(takes)} clips ran to the end"
        if seconds:
            line += f"  {mean(seconds):4.1f} s  whole check {mean(check_ms):5.0f} ms"
        if bare_ms:
            line += f"  bare {mean(bare_ms):4.0f} ms  ratio {mean(check_ms) / mean(bare_ms):.2f}"
        print(line, flush=True)


def _whole_check(engine: Engine, voiceprint: Voiceprint, upload: bytes, text: str | None) -> bool:
    samples = decode_wav(upload, max_seconds=60)
    return checks.verify(engine, voiceprint, samples, text=text).score is not None


def _cpu_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        start = time.process_time()
        work()
        times.append(1_000 * (time.process_time() - start))
    return median(times)


if __name__ == "__main__":
    main()

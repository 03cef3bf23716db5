"""The audio that an inspector sends. No two probes are the same, and none is a person's.

The clips are Piper's public-domain voices. To remake them:
python -m voicelab.inspection_clips bca/inspection/clips .cache/models
"""

import io
import json
import math
import random
import wave
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ENROLMENT_CLIPS = ("enrolment-1", "enrolment-2", "enrolment-3")

_CLIPS = Path(__file__).parent / "clips"
_RATE_HZ = 16_000
_IRREGULAR_SAMPLES = 6 * _RATE_HZ

fresh = random.SystemRandom()


@dataclass(frozen=True, slots=True)
class Take:
    wav: bytes
    prompt: str


def speech(clip: str, *, speed: float = 1) -> Take:
    """Return a clip at a new level, with a new lead-in and new faint noise.

    Played faster, a voice moves smoothly away from itself while its words stay clear.
    """
    samples, gain = _samples(clip), fresh.uniform(0.8, 1.1)
    samples = samples[: fresh.randrange(_RATE_HZ // 20)] + samples  # A clip starts with silence.
    hiss = fresh.randbytes(len(samples))
    changed = (int(gain * each) + (byte & 7) - 4 for each, byte in zip(samples, hiss, strict=True))
    # A round rate, as resampling from an odd one needs a very long filter.
    return Take(_wav(changed, rate_hz=int(round(_RATE_HZ * speed, -1))), prompt_of(clip))


def prompt_of(clip: str) -> str:
    return str(json.loads((_CLIPS / "clips.json").read_bytes())[clip]["text"])


def blip() -> Take:
    """The least that is a recording, for tickets that are not meant to get as far as scoring."""
    return Take(_wav([0] * 160), prompt_of("own"))


def irregular(kind: str) -> Take:
    return Take(_wav(IRREGULAR[kind]()), prompt_of("own"))


def _noise() -> list[int]:
    level = fresh.randrange(20, 60)
    return [level * (byte - 128) for byte in fresh.randbytes(_IRREGULAR_SAMPLES)]


def _tone() -> list[int]:
    step = math.tau * fresh.uniform(120, 2_000) / _RATE_HZ
    return [int(8_000 * math.sin(step * n)) for n in range(_IRREGULAR_SAMPLES)]


def _pulsed(samples: list[int]) -> list[int]:
    """At the pace of syllables, which gets a sound past a test of its loudness alone."""
    step = math.tau * fresh.uniform(3, 5) / _RATE_HZ
    return [int(each * max(0.002, math.sin(step * n))) for n, each in enumerate(samples)]


SOUNDS: dict[str, Callable[[], list[int]]] = {
    "silence": lambda: [0] * (_IRREGULAR_SAMPLES + fresh.randrange(_RATE_HZ)),
    "noise": _noise,
    "a tone": _tone,
    "pulsed noise": lambda: _pulsed(_noise()),
    "beeps": lambda: _pulsed(_tone()),
}
IRREGULAR = {"an empty recording": list[int], **SOUNDS}


@cache
def _samples(clip: str) -> "array[int]":
    with wave.open(str(_CLIPS / f"{clip}.wav")) as file:
        return array("h", file.readframes(file.getnframes()))


def _wav(samples: Iterable[int], *, rate_hz: int = _RATE_HZ) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate_hz, 0, "NONE", ""))
        file.writeframes(array("h", samples).tobytes())
    return content.getvalue()

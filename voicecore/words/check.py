"""The words check: each content word must beat its decoys."""

import math
import random
import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from pocketsphinx import Decoder

from voicecore.errors import BadTextError
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words.lexicon import dictionary, read_words

_DECOYS = [word.lower() for words in SLOTS.values() for word in words]
_lock = threading.Lock()


@dataclass(frozen=True, slots=True, kw_only=True)
class WordTiming:
    word: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class WordsResult:
    passed: bool
    missed: tuple[str, ...]
    timings: tuple[WordTiming, ...]


def load_words() -> None:
    _decoder()
    dictionary()


@cache
def _decoder() -> Decoder:
    return Decoder(
        lm=None, loglevel="FATAL", beam=1e-120, pbeam=1e-120, wbeam=1e-100, bestpath=False
    )


def check_words(samples: NDArray[np.float32], text: str) -> WordsResult:
    words = [word for word in read_words(text) if word.text in dictionary()]
    if not words:
        raise BadTextError("The text has no English words that can be checked.")
    longest = sorted(range(len(words)), key=lambda n: -words[n].n_phones)
    checked = set(longest[: max(5, len(words) // 2)])
    pool = [decoy for decoy in _DECOYS if decoy not in {word.text for word in words}]
    arcs = [(n, n + 1, 1.0, word.text) for n, word in enumerate(words)]
    for n in checked:
        rng = random.Random(words[n].text)  # noqa: S311
        arcs += [(n, n + 1, 1.0, decoy) for decoy in rng.sample(pool, 15)]
    with _lock:
        decoder = _decoder()
        decoder.add_fsg("prompt", decoder.create_fsg("prompt", 0, len(words), arcs))
        decoder.activate_search("prompt")
        decoder.reinit_feat()
        decoder.start_utt()
        pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2")
        decoder.process_raw(pcm.tobytes(), full_utt=True)
        decoder.end_utt()
        timings = tuple(
            WordTiming(
                word=part.word.partition("(")[0],
                start_seconds=part.start_frame / 100,
                end_seconds=(part.end_frame + 1) / 100,
            )
            for part in decoder.seg() or ()
            if part.word[0].isalpha()
        )
    missed = tuple(
        words[n].text
        for n in sorted(checked)
        if n >= len(timings) or timings[n].word != words[n].text
    )
    passed = len(checked) - len(missed) >= math.ceil(0.7 * len(checked))
    return WordsResult(passed=passed, missed=missed, timings=timings)

"""Other people talking."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from voicecore.audio import Samples
from voicelab.conditions.family import Family
from voicelab.conditions.materials import Materials, sound, stretch_of
from voicelab.conditions.noises import SNR, Noisy
from voicelab.corpus import Role, open_corpus
from voicelab.corpus.clips import by_speaker
from voicelab.errors import BadConditionError

_TALKERS = 6
_MOST_VOICES = 24  # With a clip each, so that all stay decoded in memory.


@dataclass(frozen=True, slots=True)
class Babble:
    voices: Mapping[str, Path]  # By speaker.
    snr_db: float

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        return Noisy(partial(_crowd, tuple(self.voices.values())), self.snr_db)(samples, rng)

    def apart_from(self, speaker: str) -> "Babble":
        return replace(self, voices={s: file for s, file in self.voices.items() if s != speaker})


def _crowd(files: tuple[Path, ...], length: int, rng: np.random.Generator) -> Samples:
    crowd = np.zeros(length, np.float32)
    for place in np.resize(rng.permutation(len(files)), _TALKERS):
        voice = sound(files[place])
        crowd += stretch_of(voice, length, rng) / np.sqrt(np.mean(voice**2))
    return crowd


def _babble(snr_db: float, materials: Materials) -> Babble:
    """Prefer people who are not enrolled, since a claimed voice in the crowd is no impostor."""
    clips = open_corpus(materials.corpus).clips if materials.corpus else ()
    voices = {speaker: own[-1].path for speaker, own in by_speaker(clips).items()}
    enrolled = {clip.speaker for clip in clips if clip.role is Role.ENROL}
    strangers = {speaker: file for speaker, file in voices.items() if speaker not in enrolled}
    if len(voices) < 2:
        raise BadConditionError("babble needs a corpus with at least two speakers.")
    if len(strangers) > _TALKERS:
        voices = strangers
    else:
        materials.notes.append(
            "The babble is made of enrolled speakers, which may raise false matches. Add "
            f"{_TALKERS + 1} speakers with the role background to avoid that."
        )
    chosen = dict(list(voices.items())[:_MOST_VOICES])
    for file in chosen.values():
        sound(file)
    return Babble(chosen, snr_db)


FAMILIES = (
    Family(name="babble", summary="Six other speakers of the corpus", setting=SNR, make=_babble),
)

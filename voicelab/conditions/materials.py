"""The real noises, rooms and other voices that conditions draw on."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from voicecore.audio import Samples, decode_file
from voicecore.errors import VoiceError
from voicelab.corpus.folders import NOISES_FOLDER, ROOMS_FOLDER, audio_files
from voicelab.errors import BadConditionError


@dataclass(frozen=True, slots=True, kw_only=True)
class Materials:
    corpus: Path | None
    noises: Path | None
    rooms: Path | None
    # For the report: where the sounds came from, and what a reader should be warned of.
    sources: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def real_noises(self) -> tuple[Path, ...]:
        return self._sounds(self.noises, NOISES_FOLDER, kind="noises")

    def real_rooms(self) -> tuple[Path, ...]:
        return self._sounds(self.rooms, ROOMS_FOLDER, kind="rooms")

    def _sounds(self, chosen: Path | None, usual_name: str, *, kind: str) -> tuple[Path, ...]:
        """Return the chosen folder's sounds, or else those in or beside the corpus, or none."""
        home = self.corpus.parent if self.corpus and self.corpus.is_file() else self.corpus
        nearby = [home, home.resolve().parent] if home else []
        for folder in [chosen] if chosen else [place / usual_name for place in nearby]:
            if files := tuple(audio_files(folder)):
                for file in files:
                    sound(file)  # A bad file is refused now, and not minutes into the run.
                name = folder.resolve().name
                self.sources.append(f"Real {kind}: {len(files)}, from the folder {name}")
                return files
        if chosen:
            raise BadConditionError(f"There are no recordings in {chosen}.")
        self.sources.append(f"Simulated {kind}")
        self.notes.append(
            f"The {kind} are simulated, because there is no folder called {usual_name} in or "
            f"beside the corpus. Give real ones with --{kind}."
        )
        return ()


@lru_cache(maxsize=32)
def sound(file: Path) -> Samples:
    try:
        samples = decode_file(file)
    except VoiceError as error:
        raise BadConditionError(f"{file}: {error}") from error
    if not samples.any():
        raise BadConditionError(f"{file} is silent.")
    return samples


def any_of(files: tuple[Path, ...], rng: np.random.Generator) -> Samples:
    return sound(files[rng.integers(len(files))])


def stretch_of(samples: Samples, length: int, rng: np.random.Generator) -> Samples:
    """Return a part from anywhere, looped if need be, that is not just the gap between sounds."""
    for start in (rng.integers(len(samples)), np.argmax(np.abs(samples))):
        part = samples.take(np.arange(start, start + length), mode="wrap")
        if np.mean(part**2) > np.mean(samples**2) / 100:
            break
    return part

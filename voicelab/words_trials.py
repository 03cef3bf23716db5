"""Measures the words check, on a corpus with transcripts or on our prompts read by Piper."""

import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import click
import numpy as np
from scipy.signal import fftconvolve
from threadpoolctl import threadpool_limits

from common.errors import SaysoError
from voicecore.audio import RATE_HZ, Samples, decode_file
from voicecore.dsp.channels import add_noise
from voicecore.parallel import map_on_cores
from voicecore.prompts import GrammarPrompts
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words import check_words, load_words
from voicelab.corpus import Clip, read_corpus
from voicelab.errors import BadCorpusError
from voicelab.synthesis import VOICES, synthesise

RIGHT, WRONG, HALF = "right text", "wrong text", "half the recording"
_SNR_DB = 10
_SIMILAR_TEXTS = 40  # A wrong text of another length would be too easy to refuse.
_SHARED_WORDS = (3, 4, 5)
_AUDIO_SUFFIXES = (".flac", ".ogg", ".opus", ".wav")


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    kind: str
    passed: bool
    audio_seconds: float
    cpu_seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    noises: tuple[Path, ...] = ()
    rooms: tuple[Path, ...] = ()
    n_wrong: int = 1
    halves: bool = False


def held_out_readings(clips: Sequence[Clip], *, join: int = 1) -> list[list[Clip]]:
    """Return every second speaker's clips, `join` at a time. The rule was tuned on the others."""
    clips = [clip for clip in clips if clip.text]
    readings = []
    for speaker in sorted({clip.speaker for clip in clips})[1::2]:
        own = [clip for clip in clips if clip.speaker == speaker]
        readings += [own[start : start + join] for start in range(0, len(own) - join + 1, join)]
    return readings


def corpus_trials(readings: Sequence[Sequence[Clip]], setup: Setup) -> list[Trial]:
    texts = sorted({_text(reading) for reading in readings})
    if len(texts) < 2:
        raise BadCorpusError("The held-out speakers need at least two different transcripts.")
    work = partial(_try_reading, texts=texts, setup=setup)
    return _flatten(map_on_cores(work, readings, least_per_process=40))


def synthetic_trials(n_prompts: int, *, folder: Path, n_wrong: int) -> list[Trial]:
    jobs = [(voice, number) for voice in VOICES for number in range(n_prompts)]
    return _flatten(_try_prompt(*job, folder=folder, n_wrong=n_wrong) for job in jobs)


def summarise(trials: Sequence[Trial]) -> Iterator[str]:
    passes = Counter(trial.kind for trial in trials if trial.passed)
    for kind, count in Counter(trial.kind for trial in trials).items():
        yield f"{kind}: {passes[kind]} of {count} pass ({passes[kind] / count:.2%})"
    right = [trial for trial in trials if trial.kind.startswith(RIGHT)]
    audio_seconds = sum(trial.audio_seconds for trial in right)
    cpu_ms = 6_000 * sum(trial.cpu_seconds for trial in right) / audio_seconds
    yield f"mean length {audio_seconds / len(right):.1f} s; CPU {cpu_ms:.0f} ms for each 6 s"


def _try_reading(reading: Sequence[Clip], *, texts: list[str], setup: Setup) -> list[Trial]:
    text = _text(reading)
    rng = random.Random(f"{reading[0].speaker} {text}")  # noqa: S311
    samples = np.concatenate([clip.decode() for clip in reading])
    if setup.rooms:
        wet = fftconvolve(samples, _decode_once(rng.choice(setup.rooms)))
        samples = np.asarray(wet[: len(samples)], np.float32)
    if setup.noises:
        samples = add_noise(samples, _decode_once(rng.choice(setup.noises)), snr_db=_SNR_DB)
    others = sorted((t for t in texts if t != text), key=lambda t: abs(len(t) - len(text)))
    similar = others[:_SIMILAR_TEXTS]
    wrong = rng.sample(similar, min(setup.n_wrong, len(similar)))
    trials = [_try(RIGHT, samples, text), *(_try(WRONG, samples, other) for other in wrong)]
    if setup.halves:
        trials.append(_try(HALF, rng.choice(_halves(samples)), text))
    return trials


def _halves(samples: Samples) -> list[Samples]:
    """Cut in the middle of the loud part, so that each side has about half of the speech."""
    loud = np.flatnonzero(np.abs(samples) >= 0.1 * np.abs(samples).max())
    return np.split(samples, [(loud[0] + loud[-1]) // 2])


def _try_prompt(voice: str, number: int, *, folder: Path, n_wrong: int) -> list[Trial]:
    rng = random.Random(f"{voice} {number}")  # noqa: S311
    source = GrammarPrompts(rng)
    prompt = source.check_prompt()
    samples = synthesise(prompt, voice=voice, folder=folder)
    return [
        _try(f"{RIGHT}, {voice}", samples, prompt),
        *(_try("a fresh prompt", samples, source.check_prompt()) for _ in range(n_wrong)),
        *(
            _try(f"a prompt with {shared} words in common", samples, _vary(prompt, shared, rng))
            for shared in _SHARED_WORDS
        ),
    ]


def _vary(prompt: str, shared: int, rng: random.Random) -> str:
    """Keep the sentence's frame and `shared` of its slot words: a replay's luckiest draws."""
    words = prompt.lower().replace(",", "").rstrip(".").split()
    for slot in rng.sample(list(SLOTS), len(SLOTS) - shared):
        choices = [word.lower() for word in SLOTS[slot]]
        place = next(place for place, word in enumerate(words) if word in choices)
        words[place] = rng.choice([word for word in choices if word != words[place]])
    return " ".join(words)


def _try(kind: str, samples: Samples, text: str) -> Trial:
    _prepare_process()
    started = time.thread_time()
    passed = check_words(samples, text).passed
    return Trial(
        kind=kind,
        passed=passed,
        audio_seconds=len(samples) / RATE_HZ,
        cpu_seconds=time.thread_time() - started,
    )


@cache
def _prepare_process() -> None:
    threadpool_limits(1)  # As in the verifier. It also puts all the CPU time on this thread.
    load_words()


_decode_once = cache(decode_file)


def _text(reading: Sequence[Clip]) -> str:
    return " ".join(clip.text for clip in reading)


def _flatten(groups: Iterable[list[Trial]]) -> list[Trial]:
    return [trial for group in groups for trial in group]


def audio_files(folder: Path | None) -> tuple[Path, ...]:
    if folder is None:
        return ()
    files = tuple(sorted(path for path in folder.iterdir() if path.suffix in _AUDIO_SUFFIXES))
    if not files:
        raise BadCorpusError(f"{folder} holds no audio files.")
    return files


_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("corpus", type=_FOLDER, required=False)
@click.option("--noise", type=_FOLDER, help="Add one of this folder's noises, at 10 dB SNR.")
@click.option("--rooms", type=_FOLDER, help="Apply one of this folder's impulse responses.")
@click.option("--join", type=click.IntRange(1), default=1, help="Clips to join into one reading.")
@click.option("--wrong", type=click.IntRange(0), default=1, help="Wrong texts for each recording.")
@click.option("--halves", is_flag=True, help="Also try half of each recording.")
@click.option("--piper", type=click.IntRange(1), help="Use no corpus, but N prompts a voice.")
@click.option(
    "--models",
    type=click.Path(file_okay=False, path_type=Path),
    default=".cache/models",
    help="Where Piper's voices are kept.",
)
def main(
    corpus: Path | None,
    noise: Path | None,
    rooms: Path | None,
    join: int,
    wrong: int,
    halves: bool,
    piper: int | None,
    models: Path,
) -> None:
    try:
        if corpus and not piper:
            setup = Setup(
                noises=audio_files(noise), rooms=audio_files(rooms), n_wrong=wrong, halves=halves
            )
            trials = corpus_trials(held_out_readings(read_corpus(corpus), join=join), setup)
        elif piper and not corpus:
            trials = synthetic_trials(piper, folder=models, n_wrong=wrong)
        else:
            raise click.UsageError("Give either CORPUS or --piper N.")
    except SaysoError as error:
        raise click.ClickException(str(error)) from error
    click.echo("\n".join(summarise(trials)))


if __name__ == "__main__":
    main()

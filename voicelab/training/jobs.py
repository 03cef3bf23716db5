"""The training runs, from a corpus on disk to a parameter file."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from voicecore.audio import RATE_HZ, Samples, decode_file
from voicecore.dsp.activity import analyse
from voicecore.engines import builtin
from voicecore.errors import VoiceError
from voicecore.screening import irregular
from voicecore.screening.quality import quality_fault
from voicelab.corpus import read_corpus
from voicelab.errors import BadCorpusError
from voicelab.evaluation.outputs import require_writable
from voicelab.storage import write_parameters
from voicelab.training.detector import train_detector
from voicelab.training.extractor import train_extractors

_LEAST_MINUTES = 10


def train_builtin(corpus: Path, out: Path) -> Path:
    path = out / builtin.PARAMETERS_FILE
    require_writable([path], new_folder=out)
    with threadpool_limits(1):  # Threads would change the order of sums, and so the result.
        write_parameters(path, train_extractors(read_corpus(corpus)))
    return path


def train_speech_detector(corpus: Path, noises: Path, out: Path) -> Path:
    path = out / irregular.PARAMETERS_FILE
    require_writable([path], new_folder=out)
    sounds = [_noise(file) for file in sorted(noises.glob("[!.]*")) if file.is_file()]
    if not sounds:
        raise BadCorpusError(f"{noises} holds no recordings.")
    with threadpool_limits(1):
        write_parameters(path, train_detector(_speech(corpus), sounds))
    return path


def _speech(corpus: Path) -> list[Samples]:
    decoded = (clip.decode() for clip in read_corpus(corpus))
    speech = [samples for samples in decoded if quality_fault(analyse(samples)) is None]
    if sum(map(len, speech)) < _LEAST_MINUTES * 60 * RATE_HZ:
        raise BadCorpusError(f"Training needs at least {_LEAST_MINUTES} minutes of usable speech.")
    return speech


def _noise(path: Path) -> Samples:
    try:
        return decode_file(path)
    except VoiceError as error:
        raise BadCorpusError(f"{path}: {error}") from error

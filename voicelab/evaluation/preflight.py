"""Finds out in seconds what would otherwise end a run after minutes."""

from collections import Counter

from voicecore.audio import check_file
from voicecore.errors import VoiceError
from voicelab.corpus import Clip, Corpus, Role
from voicelab.errors import BadCorpusError
from voicelab.evaluation.stages import Progress, Stage
from voicelab.wording import some_of

MAX_TRIALS = 20_000_000  # Each takes 11 bytes, and about 60 more while its figures are made.


def require_trials(corpus: Corpus, *, repeats: int) -> None:
    """`repeats` is the number of systems times the number of conditions."""
    enrolling = {clip.speaker for clip in corpus.having(Role.ENROL)}
    tests = Counter(clip.speaker for clip in corpus.having(Role.TEST))
    pairs = len(enrolling) * tests.total()
    genuine = sum(tests[speaker] for speaker in enrolling)
    if not genuine:
        raise BadCorpusError(
            " ".join([f"No speaker of {corpus.name} has both enrol and test clips.", *corpus.notes])
        )
    if genuine == pairs:
        raise BadCorpusError(f"{corpus.name} needs a second speaker, or nobody is an impostor.")
    if pairs * repeats > MAX_TRIALS:
        raise BadCorpusError(
            f"That makes {pairs * repeats:,} trials, and a run takes at most {MAX_TRIALS:,}. "
            "Take fewer conditions, or a sample with --speakers and --tests."
        )


def require_audio(corpus: Corpus, progress: Progress) -> None:
    clips = [*corpus.having(Role.ENROL), *corpus.having(Role.TEST)]
    with Stage(name="Checking files", threads=1, progress=progress).run(_fault, clips) as results:
        faults = [fault for fault in results if fault]
    if faults:
        raise BadCorpusError(some_of(faults, joined_by="\n"))


def _fault(clip: Clip) -> str | None:
    try:
        check_file(clip.path)
    except VoiceError as error:
        return f"{clip.path}: {error}"
    return None

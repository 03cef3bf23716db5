"""The part of a corpus that a person could have sent through the protocol."""

import hashlib
import json
from collections import Counter
from dataclasses import replace

from bca.inspection.measurements import Progress, UnmeasurableError
from bca.protocol.messages import MAX_TAKE_SECONDS, MAX_TAKES
from voicecore.audio import RATE_HZ
from voicelab.corpus import Clip, Corpus, Role
from voicelab.wording import count

MAX_SPEAKERS = 500  # Their takes stay in memory, to enrol them again.
MAX_TEST_CLIPS = 10_000  # Each is a genuine trial, which no budget limits.
MAX_PROMPT_BYTES = 600  # More than can be read in a take. Six of them fit in a ticket.


def trial_clips(corpus: Corpus) -> list[Clip]:
    return [clip for clip in corpus.clips if clip.role in (Role.ENROL, Role.TEST)]


def require_measurable(corpus: Corpus) -> None:
    """This is quick, as it decodes nothing."""
    _require_trials(corpus, [clip for clip in trial_clips(corpus) if _has_words(clip)])


def sendable(corpus: Corpus, *, progress: Progress = lambda _: None) -> Corpus:
    """Leave out, with a note, clips that would count as errors which no user meets."""
    require_measurable(corpus)
    clips, kept = trial_clips(corpus), []
    takes, reasons = Counter[str](), Counter[str]()
    for done, clip in enumerate(clips):
        progress(f"Reading the corpus: {done:,} of {len(clips):,}.")
        if reason := _why_not(clip, takes_so_far=takes[clip.speaker]):
            reasons[reason] += 1
        else:
            kept.append(clip)
            takes[clip.speaker] += clip.role is Role.ENROL
    _require_trials(corpus, kept)
    notes = [f"Left out: {count(number, 'clip')} {reason}." for reason, number in reasons.items()]
    # The others are never sent as they are, but a condition may make babble of them.
    others = [clip for clip in corpus.clips if clip.role not in (Role.ENROL, Role.TEST)]
    return replace(corpus, clips=(*kept, *others), notes=(*corpus.notes, *notes))


def corpus_sha256(corpus: Corpus) -> str:
    """Of each clip's speaker, role, text and content, wherever the files lie."""
    lines = sorted(
        json.dumps([clip.speaker, clip.role, clip.text, clip.sha256()]) + "\n"
        for clip in trial_clips(corpus)
    )
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _has_words(clip: Clip) -> bool:
    return any(map(str.isalnum, clip.text))


def _why_not(clip: Clip, *, takes_so_far: int) -> str | None:
    if not _has_words(clip):
        return "with no transcript to be the prompt"
    if len(json.dumps(clip.text)) > MAX_PROMPT_BYTES:
        return "with a transcript too long to be a prompt"
    if clip.role is Role.ENROL and takes_so_far >= MAX_TAKES:
        return f"beyond the {MAX_TAKES} takes of an enrolment"
    if len(clip.decode()) > MAX_TAKE_SECONDS * RATE_HZ:
        return f"of over {MAX_TAKE_SECONDS} seconds"
    return None


def _require_trials(corpus: Corpus, clips: list[Clip]) -> None:
    enrolling = {clip.speaker for clip in clips if clip.role is Role.ENROL}
    owners = [clip.speaker for clip in clips if clip.role is Role.TEST]
    if len(enrolling.intersection(owners)) < 2:
        raise UnmeasurableError(
            f"The corpus {corpus.name} needs two or more speakers with clips to enrol and to test. "
            f"Through the protocol, a clip needs its transcript in the `text` column of clips.tsv, "
            f"and lasts {MAX_TAKE_SECONDS} seconds at most."
        )
    if len(enrolling) > MAX_SPEAKERS or len(owners) > MAX_TEST_CLIPS:
        raise UnmeasurableError(
            f"Through the protocol, a corpus may have {MAX_SPEAKERS} speakers to enrol and "
            f"{MAX_TEST_CLIPS:,} test clips at most. Use a part of {corpus.name}."
        )

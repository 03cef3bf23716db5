"""Tiny corpora of synthetic voices. Speakers who share a voice are each other's false matches."""

from bca.inspection import probes
from tests.support.voices import say
from voicecore.audio import encode_wav

TAKES = [probes.prompt_of(clip) for clip in probes.ENROLMENT_CLIPS]
TESTS = [probes.prompt_of(clip) for clip in ("own", "other")]


def rows_of(speaker, voice):
    """Rows of speaker, role, transcript and samples."""
    texts = [*(("enrol", text) for text in TAKES), *(("test", text) for text in TESTS)]
    return [(speaker, role, text, say(voice, text)) for role, text in texts]


def two_voices():
    return [*rows_of("john", "john"), *rows_of("linda", "ljspeech")]


def twins():
    return [row for number in range(5) for row in rows_of(f"twin-{number}", "john")]


def write_corpus(folder, rows):
    folder.mkdir()
    lines = ["path\tspeaker\trole\ttext"]
    for number, (speaker, role, text, samples) in enumerate(rows):
        (folder / f"{number}.wav").write_bytes(encode_wav(samples))
        lines.append(f"{number}.wav\t{speaker}\t{role}\t{text}")
    (folder / "clips.tsv").write_text("\n".join(lines))
    return folder

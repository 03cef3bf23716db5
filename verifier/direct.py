"""The whole protocol as function calls. The views put the same functions behind HTTP."""

from collections.abc import Sequence
from datetime import datetime

from verifier import recordings
from verifier.backchannel import collect, erase, evidence, release
from verifier.certification import install_manifest
from verifier.inspections import challenge, score
from verifier.tickets import admit

__all__ = [
    "challenge",
    "collect",
    "erase",
    "evidence",
    "install_manifest",
    "release",
    "score",
    "submit",
]

DONE = '{"status": "done"}'


def submit(token: str, wavs: Sequence[bytes], *, now: datetime) -> str:
    admitted = admit(token, recordings.WITH_AUDIO, now=now)
    recordings.submit(admitted, recordings.Upload(wavs, {}), now=now)
    return DONE

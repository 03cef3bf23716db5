"""What an enrolment keeps of its takes: one embedding per band."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.activity import Recording, analyse, split
from voicecore.dsp.bandwidth import Band, band_of
from voicecore.dsp.channels import add_noise, coloured_noise, reverberate
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import unit
from voicecore.engines.interfaces import Embedder

# Long takes are cut up, so that a change of speaker within one can be seen.
_PIECE_SECONDS = 4.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Piece:
    take: int
    seconds: float  # Of speech.
    embeddings: dict[Band, Floats]  # Has no wide one if the take is of telephone band.
    elsewhere: Floats | None  # The wide embedding of a copy in a noisy room.


def embed_takes(embedder: Embedder, takes: Sequence[Recording]) -> list[Piece]:
    return [
        _embed_piece(embedder, piece, number, is_wide=band_of(take) is Band.WIDE)
        for number, take in enumerate(takes)
        for piece in split(take, active_seconds=_PIECE_SECONDS)
    ]


def make_templates(pieces: Sequence[Piece]) -> dict[Band, Floats]:
    """Return a narrow template, and a wide one if most of the speech is full-band."""
    narrow = [piece.seconds * piece.embeddings[Band.NARROW] for piece in pieces]
    templates = {Band.NARROW: unit(np.sum(narrow, axis=0))}
    # The person will not always be in this room, so the template also hears them elsewhere.
    wide = [
        piece.seconds * (piece.embeddings[Band.WIDE] + piece.elsewhere)
        for piece in pieces
        if piece.elsewhere is not None
    ]
    if 2 * len(wide) > len(pieces):
        templates[Band.WIDE] = unit(np.sum(wide, axis=0))
    return templates


def _embed_piece(embedder: Embedder, piece: Recording, take: int, *, is_wide: bool) -> Piece:
    bands = list(Band) if is_wide else [Band.NARROW]
    return Piece(
        take=take,
        seconds=piece.active_seconds,
        embeddings={band: embedder.embed(piece, band) for band in bands},
        elsewhere=embedder.embed(_elsewhere(piece), Band.WIDE) if is_wide else None,
    )


def _elsewhere(take: Recording) -> Recording:
    rng = np.random.default_rng(len(take.samples))  # The same takes give the same voiceprint.
    wet = reverberate(take.samples, rng, rt60_seconds=0.4, direct_db=5)
    return analyse(add_noise(wet, coloured_noise(len(wet), rng, slope=1), snr_db=18))

"""What an enrolment keeps of its takes: one embedding per band."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.activity import Recording, analyse, split
from voicecore.dsp.bandwidth import Band, band_of
from voicecore.dsp.channels import telephone_line
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import unit
from voicecore.engines.interfaces import Embedder

# Long takes are cut up, so that a change of speaker within one can be seen.
_PIECE_SECONDS = 4.0
_LINE_LEVEL_DB = -22.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Piece:
    take: int
    seconds: float  # Of speech.
    embeddings: dict[Band, Floats]  # Has no wide one if the take is of telephone band.


def embed_takes(embedder: Embedder, takes: Sequence[Recording]) -> list[Piece]:
    return [
        _embed_piece(embedder, piece, number, is_wide=band_of(take) is Band.WIDE)
        for number, take in enumerate(takes)
        for piece in split(take, active_seconds=_PIECE_SECONDS)
    ]


def make_templates(pieces: Sequence[Piece]) -> dict[Band, Floats]:
    """Return a narrow template, and a wide one if most of the speech is full-band."""
    templates = {}
    for band in Band:
        heard = [p.seconds * p.embeddings[band] for p in pieces if band in p.embeddings]
        if 2 * len(heard) > len(pieces):
            templates[band] = unit(np.sum(heard, axis=0))
    return templates


def _embed_piece(embedder: Embedder, piece: Recording, take: int, *, is_wide: bool) -> Piece:
    # A narrow recording may have its bass, as from a headset, or have lost it on a line.
    gain = np.float32(10 ** ((_LINE_LEVEL_DB - piece.loud_db) / 20))
    copies = (piece, analyse(telephone_line(gain * piece.samples)))
    narrow = unit(np.sum([embedder.embed(copy, Band.NARROW) for copy in copies], axis=0))
    wide = {Band.WIDE: embedder.embed(piece, Band.WIDE)} if is_wide else {}
    return Piece(take=take, seconds=piece.active_seconds, embeddings={Band.NARROW: narrow, **wide})

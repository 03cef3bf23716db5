"""Reads the US English acoustic model that comes inside the PocketSphinx wheel.

It is phonetically tied: each of 42 phones has a codebook of 128 Gaussians for each of three
feature streams, and a senone (a tied HMM state) is a set of weights over its phone's codebook.
"""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pocketsphinx import get_model_path

from voicecore.dsp.spectra import Floats
from voicecore.errors import ModelUnavailableError

Indices = NDArray[np.intp]

_GAUSSIANS = (42, 3, 128, 13)  # Phones, streams, codewords, dimensions.
_STATES_PER_PHONE = 3
_NATS_PER_WEIGHT_STEP = 1024 * float(np.log(1.0001))
_PHONE_RECORD = np.dtype([("sequence", "<i4"), ("transitions", "<i4"), ("context", "u1", 4)])


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelFiles:
    phones: tuple[str, ...]
    # A row for each HMM. The first len(phones) are context-independent, the rest triphones.
    senones: Indices  # Shape (n_hmms, 3).
    contexts: Indices  # Shape (n_triphones, 4): place in the word, phone, left, right.
    means: Floats  # Shape _GAUSSIANS.
    variances: Floats
    weights: Floats  # Shape (n_streams, n_senones, n_codewords).


def read_model() -> ModelFiles:
    folder = Path(get_model_path("en-us/en-us"))
    try:
        phones, senones, contexts = _read_definition((folder / "mdef").read_bytes())
        return ModelFiles(
            phones=phones,
            senones=senones,
            contexts=contexts,
            means=_read_gaussians((folder / "means").read_bytes()),
            variances=_read_gaussians((folder / "variances").read_bytes()),
            weights=_read_weights((folder / "sendump").read_bytes(), int(senones.max()) + 1),
        )
    except (OSError, ValueError, struct.error) as error:
        raise ModelUnavailableError(
            "PocketSphinx's English model is missing or damaged: reinstall pocketsphinx."
        ) from error


def _read_definition(data: bytes) -> tuple[tuple[str, ...], Indices, Indices]:
    """The file opens with a description of its own layout."""
    at = 12 + struct.unpack_from("<i", data, 8)[0]
    n_phones, n_hmms, _, _, _, _, n_sequences, _, n_nodes, _ = struct.unpack_from("<10i", data, at)
    at += 40
    names = data[at:].split(b"\0", n_phones)[:n_phones]
    at += sum(len(name) + 1 for name in names)
    at += -at % 4 + 8 * n_nodes  # Padding, then a search tree that we have no use for.
    hmms = np.frombuffer(data, _PHONE_RECORD, n_hmms, at)
    sequences = np.frombuffer(data, "<i2", n_sequences * _STATES_PER_PHONE, at + hmms.nbytes + 4)
    return (
        tuple(name.decode() for name in names),
        sequences.reshape(-1, _STATES_PER_PHONE)[hmms["sequence"]].astype(np.intp),
        hmms["context"][n_phones:].astype(np.intp),
    )


def _read_gaussians(data: bytes) -> Floats:
    # After the text header come a byte-order mark and seven sizes; a checksum ends the file.
    body = data.partition(b"endhdr\n")[2]
    return np.frombuffer(body[32:-4], "<f4").reshape(_GAUSSIANS)


def _read_weights(data: bytes, n_senones: int) -> Floats:
    _, n_streams, n_codewords, _ = _GAUSSIANS
    steps = np.frombuffer(data[-n_streams * n_codewords * n_senones :], np.uint8)
    by_senone = steps.reshape(n_streams, n_codewords, n_senones).transpose(0, 2, 1)
    logs = -_NATS_PER_WEIGHT_STEP * np.ascontiguousarray(by_senone, np.float32)
    return np.asarray(np.exp(logs), np.float32)

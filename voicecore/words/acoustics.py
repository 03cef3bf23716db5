"""How well each frame fits the HMM states of some phones, against its fit to all phones."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.features import Features
from voicecore.words.lexicon import Phones
from voicecore.words.model_files import Indices, ModelFiles, read_model
from voicecore.words.network import PhoneNetwork, shipped_network

SILENCE = "SIL"
NOISE = "+NSN+"
_INSIDE, _FIRST, _LAST, _ALONE = range(4)  # A phone's place in its word, as the model numbers it.

_VARIANCE_FLOOR = 1e-4
# Log densities are shifted and clipped into the range where float32 is exact and fast.
_SHIFT, _LOWEST, _HIGHEST = 40, -55, 80
_PLAIN_SHARE = 0.25  # Accents break the triphones' assumptions, so mix in the plain phone.
_NETWORK_SHARE = 0.6  # It copes better with accents, and the triphones tell like words apart.


@dataclass(frozen=True, slots=True)
class Frames:
    """A recording, or a stretch of one, as the model scores it."""

    streams: Floats  # As in Features.
    network_fits: Floats | None  # Shape (n_classes, n_frames).

    def __len__(self) -> int:
        return int(self.streams.shape[1])

    def __getitem__(self, span: slice) -> "Frames":
        fits = self.network_fits
        return Frames(self.streams[:, span], None if fits is None else fits[:, span])


class AcousticModel:
    """Immutable, so one instance serves every check and thread."""

    def __init__(self, files: ModelFiles, network: PhoneNetwork | None) -> None:
        """Without a network the Gaussians score alone, which is how one is first trained."""
        self._network = network
        n_phones = len(files.phones)
        self._numbers = {phone: number for number, phone in enumerate(files.phones)}
        self._senones = files.senones
        self._weights = files.weights
        self._triphones = _triphone_table(files.contexts, n_phones)
        self._gaussians = _as_linear_forms(files.means, files.variances)

        phone_of_hmm = np.concatenate([np.arange(n_phones), files.contexts[:, 1]])
        self._codebook = np.zeros(files.weights.shape[1], np.intp)
        self._codebook[files.senones] = phone_of_hmm[:, None]
        self._plain_of = np.zeros_like(self._codebook)
        self._plain_of[files.senones] = files.senones[phone_of_hmm]
        self.plain = files.senones[:n_phones].ravel()
        self.plain_places = np.zeros_like(self._codebook)  # Of each senone's plain state.
        self.plain_places[files.senones] = 3 * phone_of_hmm[:, None] + np.arange(3)
        # The network has one class for each plain state of speech, and one for all the rest.
        self.classes = np.zeros_like(self._codebook)
        speech = [n for phone, n in self._numbers.items() if phone.isalpha() and phone != SILENCE]
        self.classes[files.senones[speech].ravel()] = 1 + np.arange(3 * len(speech))
        self.classes = self.classes[self._plain_of]

    def frames(self, features: Features) -> Frames:
        return Frames(
            features.streams, self._network.fits(features.bands) if self._network else None
        )

    def states(self, phones: Phones, before: str = SILENCE, after: str = SILENCE) -> Indices:
        """Return the senones of a word in order, three for each phone."""
        row = np.array([self._numbers[phone] for phone in (before, *phones, after)])
        places = [_ALONE] if len(phones) == 1 else [_FIRST, *[_INSIDE] * (len(phones) - 2), _LAST]
        hmms = self._triphones[places, row[1:-1], row[:-2], row[2:]]
        return np.ravel(self._senones[hmms])

    def plain_states(self, phones: Phones) -> Indices:
        """Return the word's states whatever their context, as places in `plain`."""
        return np.array([3 * self._numbers[phone] + step for phone in phones for step in (0, 1, 2)])

    def fit(self, frames: Frames, senones: Indices) -> Floats:
        """Return each senone's log likelihood over the mean likelihood of all phones' states.

        Returns: shape (len(senones), n_frames), in nats. Above 0 is better than chance.
        """
        needed = np.union1d(senones, self.plain)
        logs = self._log_likelihoods(frames.streams, needed)
        rivals = logs[np.searchsorted(needed, self.plain)]
        best = rivals.max(axis=0)
        logs -= best + np.log(np.exp(np.maximum(rivals - best, _LOWEST)).mean(axis=0))
        logs += _PLAIN_SHARE * (logs[np.searchsorted(needed, self._plain_of[needed])] - logs)
        if frames.network_fits is not None:
            logs += _NETWORK_SHARE * (frames.network_fits[self.classes[needed]] - logs)
        return logs[np.searchsorted(needed, senones)]

    def context_gains(self, frames: Frames, senones: Indices) -> Floats:
        """Return each senone's fit less that of its plain state, at a fraction of `fit`'s cost."""
        both = np.concatenate([senones, self._plain_of[senones]])
        own, plain = np.split(self._log_likelihoods(frames.streams, both), 2)
        share = 1 if frames.network_fits is None else 1 - _NETWORK_SHARE
        return np.asarray(share * (1 - _PLAIN_SHARE) * (own - plain))

    def _log_likelihoods(self, features: Floats, senones: Indices) -> Floats:
        terms = np.ascontiguousarray(_terms(features).transpose(0, 2, 1))
        logs = np.empty((len(senones), features.shape[1]), np.float32)
        codebooks = self._codebook[senones]
        for codebook in np.unique(codebooks):
            rows = np.flatnonzero(codebooks == codebook)
            densities = self._gaussians[codebook] @ terms
            np.exp(np.clip(densities, _LOWEST, _HIGHEST, out=densities), out=densities)
            logs[rows] = np.log(self._weights[:, senones[rows]] @ densities).sum(axis=0)
        return logs


@cache
def acoustic_model() -> AcousticModel:
    return AcousticModel(read_model(), shipped_network())


def _terms(features: Floats) -> Floats:
    return np.concatenate([features**2, features, np.ones_like(features[..., :1])], axis=-1)


def _triphone_table(contexts: Indices, n_phones: int) -> Indices:
    """Return the HMM for each (place, phone, left, right).

    An untrained triphone falls back on the same one elsewhere in a word, then on the plain phone.
    """
    table = np.full((4, n_phones, n_phones, n_phones), -1, np.intp)
    table[tuple(contexts.T)] = n_phones + np.arange(len(contexts))
    fallback = np.maximum(table.max(axis=0), np.arange(n_phones)[:, None, None])
    return np.where(table < 0, fallback, table)


def _as_linear_forms(means: Floats, variances: Floats) -> Floats:
    """Return coefficients whose product with (x**2, x, 1) is each Gaussian's log density."""
    precisions = 1 / np.maximum(variances, _VARIANCE_FLOOR)
    constant = np.sum(np.log(precisions / (2 * np.pi)) - means**2 * precisions, -1, keepdims=True)
    forms = np.concatenate([-precisions / 2, means * precisions, constant / 2 + _SHIFT], axis=-1)
    return np.asarray(forms, np.float32)

"""How well each frame fits the HMM states of some phones, against its fit to all phones."""

from functools import cache

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.lexicon import Phones
from voicecore.words.model_files import Indices, ModelFiles, read_model

SILENCE = "SIL"
NOISE = "+NSN+"
_INSIDE, _FIRST, _LAST, _ALONE = range(4)  # A phone's place in its word, as the model numbers it.

_VARIANCE_FLOOR = 1e-4
# Log densities are shifted and clipped into the range where float32 is exact and fast.
_SHIFT, _LOWEST, _HIGHEST = 40, -55, 80
_BLOCK_FRAMES = 512  # Keeps the densities in the processor's cache, however long the audio.
_PLAIN_SHARE = 0.25  # Accents break the triphones' assumptions, so mix in the plain phone.


class AcousticModel:
    """Immutable, so one instance serves every check and thread."""

    def __init__(self, files: ModelFiles) -> None:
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

    def states(self, phones: Phones, before: str = SILENCE, after: str = SILENCE) -> Indices:
        """Return the senones of a word in order, three for each phone."""
        row = np.array([self._numbers[phone] for phone in (before, *phones, after)])
        places = [_ALONE] if len(phones) == 1 else [_FIRST, *[_INSIDE] * (len(phones) - 2), _LAST]
        hmms = self._triphones[places, row[1:-1], row[:-2], row[2:]]
        return np.ravel(self._senones[hmms])

    def plain_states(self, phones: Phones) -> Indices:
        """Return the word's states whatever their context, as places in `plain`."""
        firsts = 3 * np.array([self._numbers[phone] for phone in phones])
        return np.ravel(firsts[:, None] + np.arange(3))

    def fit(self, features: Floats, senones: Indices) -> Floats:
        """Return each senone's log likelihood over the mean likelihood of all phones' states.

        features: shape (3, n_frames, 13).
        Returns: shape (len(senones), n_frames), in nats. Above 0 is better than chance.
        """
        needed = np.union1d(senones, self.plain)
        logs = np.hstack(
            [
                self._log_likelihoods(features[:, start : start + _BLOCK_FRAMES], needed)
                for start in range(0, features.shape[1], _BLOCK_FRAMES)
            ]
        )
        rivals = logs[np.searchsorted(needed, self.plain)]
        best = rivals.max(axis=0)
        logs -= best + np.log(np.exp(np.maximum(rivals - best, _LOWEST)).mean(axis=0))
        logs += _PLAIN_SHARE * (logs[np.searchsorted(needed, self._plain_of[needed])] - logs)
        return logs[np.searchsorted(needed, senones)]

    def _log_likelihoods(self, features: Floats, senones: Indices) -> Floats:
        terms = np.ascontiguousarray(_terms(features).transpose(0, 2, 1))
        logs = np.empty((len(senones), features.shape[1]), np.float32)
        codebooks = self._codebook[senones]
        for codebook, gaussians in enumerate(self._gaussians):
            rows = np.flatnonzero(codebooks == codebook)
            densities = gaussians @ terms
            np.exp(np.clip(densities, _LOWEST, _HIGHEST, out=densities), out=densities)
            logs[rows] = np.log(self._weights[:, senones[rows]] @ densities).sum(axis=0)
        return logs


@cache
def acoustic_model() -> AcousticModel:
    return AcousticModel(read_model())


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

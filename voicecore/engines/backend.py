"""Turns two embeddings into a score. The lab fits one back end per engine and band."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


@dataclass(frozen=True, slots=True, kw_only=True)
class Backend:
    centre: Floats  # (n_dimensions,)
    projection: Floats  # (n_dimensions, n_dimensions). Damps what varies within one speaker.
    cohort: Floats  # (n_voices, n_dimensions), projected.
    nearest: Floats  # Scalar: how many of the cohort count as neighbours.
    cohort_weight: Floats  # Scalar.

    def project(self, embeddings: Floats) -> Floats:
        return unit((embeddings - self.centre) @ self.projection)

    def scores(self, enrolled: Floats, heard: Floats) -> Floats:
        """Return the cosine of each pair, less how closely other people resemble the two.

        Voices that share an accent and a device crowd together. The discount keeps one
        threshold about as strict for them as for everyone else.

        enrolled, heard: shapes (n, n_dimensions) and (m, n_dimensions). Returns: shape (n, m).
        """
        enrolled, heard = self.project(enrolled), self.project(heard)
        crowding = (self._crowding(enrolled)[:, None] + self._crowding(heard)) / 2
        return np.asarray(enrolled @ heard.T - self.cohort_weight * crowding, np.float32)

    def _crowding(self, projected: Floats) -> Floats:
        closest = np.sort(projected @ self.cohort.T, axis=1)[:, -int(self.nearest) :]
        return np.asarray(closest.mean(axis=1), np.float32)

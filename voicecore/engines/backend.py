"""Turns two embeddings into a score. The lab fits one back end per engine and band."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


@dataclass(frozen=True, slots=True, kw_only=True)
class Backend:
    # Enrolments are clean and logins often are not, so each side has a mean of its own.
    enrolled_centre: Floats  # (n_dimensions,)
    centre: Floats  # (n_dimensions,)
    projection: Floats  # (n_dimensions, n_dimensions). Damps what varies within one speaker.
    cohort: Floats  # (n_voices, n_dimensions), projected.
    owners: Floats  # (n_voices,). A number for each person, who has a voice for each condition.
    # The rest are scalars.
    own_voice: Floats  # Above this cosine, the nearest person of the cohort may be the speaker.
    nearest: Floats  # How many of the cohort count as neighbours.
    cohort_weight: Floats
    slope: Floats  # From likeness to log-likelihood ratio.
    intercept: Floats
    one_voice: Floats  # The least likeness between the parts of one person's enrolment.

    def project(self, embeddings: Floats, centre: Floats) -> Floats:
        return unit((embeddings - centre) @ self.projection)

    def scores(self, enrolled: Floats, heard: Floats) -> Floats:
        """As `likeness`, on the scale of a natural-log likelihood ratio."""
        return self.slope * self.likeness(enrolled, heard) + self.intercept

    def likeness(self, enrolled: Floats, heard: Floats) -> Floats:
        """Return the cosine of each pair, less how closely other people resemble the two.

        Voices that share an accent and a device crowd together. The discount keeps one
        threshold about as strict for them as for everyone else.

        enrolled, heard: shapes (n, n_dimensions) and (m, n_dimensions). Returns: shape (n, m).
        """
        enrolled = self.project(enrolled, self.enrolled_centre)
        heard = self.project(heard, self.centre)
        crowding = (self._crowding(enrolled)[:, None] + self._crowding(heard)) / 2
        return np.asarray(enrolled @ heard.T - self.cohort_weight * crowding, np.float32)

    def _crowding(self, projected: Floats) -> Floats:
        cosines = projected @ self.cohort.T
        # Operators calibrate on their own people, who must not be crowded out by themselves.
        is_own = self.owners == self.owners[cosines.argmax(axis=1), None]
        cosines[is_own & (cosines.max(axis=1, keepdims=True) > self.own_voice)] = -1
        closest = np.sort(cosines, axis=1)[:, -int(self.nearest) :]
        return np.asarray(closest.mean(axis=1), np.float32)

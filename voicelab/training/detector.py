"""Trains the network that tells speech from irregular signals."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.activity import analyse
from voicecore.dsp.channels import add_noise, telephone_band
from voicecore.dsp.spectra import Floats
from voicecore.screening.irregular import patches
from voicelab.irregular import KINDS, irregular_signal
from voicelab.training.augmentation import change_speed, random_channel

_EXAMPLES = 4_200  # Of each class.
_EXAMPLE_SECONDS = 3
_PATCHES_PER_EXAMPLE = 40
_EPOCHS = 10


def train_detector(speech: Sequence[Samples], noises: Sequence[Samples]) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    others = _patches_of(_other_examples(noises, rng), rng)
    voices = _patches_of(_speech_examples(speech, noises, rng), rng)
    inputs = np.vstack([others, voices])
    labels = np.repeat([0, 1], [len(others), len(voices)])
    network = MLPClassifier((192,), alpha=0.01, batch_size=512, random_state=0)
    for _ in range(_EPOCHS):
        network.partial_fit(inputs, labels, classes=[0, 1])
    return {
        "hidden": network.coefs_[0],
        "hidden_bias": network.intercepts_[0],
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }


def _speech_examples(
    speech: Sequence[Samples], noises: Sequence[Samples], rng: np.random.Generator
) -> Iterator[Samples]:
    for _ in range(_EXAMPLES):
        example = change_speed(_excerpt(speech, rng), rng.uniform(0.8, 1.2))
        if rng.random() < 0.3:
            example = add_noise(example, _excerpt(noises, rng), snr_db=rng.uniform(8, 25))
        yield example


def _other_examples(noises: Sequence[Samples], rng: np.random.Generator) -> Iterator[Samples]:
    for _ in range(_EXAMPLES // 3):
        for kind in rng.choice(list(KINDS), 2):
            yield irregular_signal(kind, _EXAMPLE_SECONDS, rng)
        example = change_speed(_excerpt(noises, rng), rng.uniform(0.7, 1.4))
        yield example[::-1] if rng.random() < 0.3 else example


def _excerpt(recordings: Sequence[Samples], rng: np.random.Generator) -> Samples:
    recording = recordings[int(rng.integers(len(recordings)))]
    size = _EXAMPLE_SECONDS * RATE_HZ
    return recording[rng.integers(max(len(recording) - size, 1)) :][:size]


def _patches_of(examples: Iterator[Samples], rng: np.random.Generator) -> Floats:
    found = []
    for example in examples:
        # Both classes pass through the same channels, so that no channel marks either.
        heard = random_channel(example, rng) if rng.random() < 0.6 else example
        recording = analyse(telephone_band(heard) if rng.random() < 0.2 else heard)
        if recording.active.any():
            found.append(rng.permutation(patches(recording))[:_PATCHES_PER_EXAMPLE])
    return np.vstack(found)

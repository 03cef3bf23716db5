"""Speakers who each hum one note, and a system that knows them by it. It is also a plug-in."""

import numpy as np

from voicecore.audio import RATE_HZ, encode_wav
from voicelab.systems import About, Answer, NotEnrolledError

NOTES_HZ = {"Ann": 400, "bob": 600, "cyd": 800, "dee": 1_000}


def hum(hz, seconds=0.5):
    return np.float32(0.2 * np.sin(2 * np.pi * hz * np.arange(seconds * RATE_HZ) / RATE_HZ))


def record(path, samples):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_wav(samples))


def make_corpus(folder, *, tests=3):
    """Everyone but dee enrols on two takes. A speaker's test N is N times 10 Hz sharp."""
    rows = ["path\tspeaker\trole\tvoice"]
    for speaker, hz in NOTES_HZ.items():
        takes = [("enrol", 0), ("enrol", 0)] if speaker != "dee" else []
        for number, (role, sharp) in enumerate(takes + [("test", n) for n in range(tests)]):
            record(folder / speaker / f"{number}.wav", hum(hz + 10 * sharp))
            voice = "low" if hz < 700 else "high"
            rows.append(f"{speaker}/{number}.wav\t{speaker}\t{role}\t{voice}")
    (folder / "clips.tsv").write_text("\n".join(rows) + "\n")
    return folder


def pitch_hz(samples):
    spectrum = np.abs(np.fft.rfft(samples, RATE_HZ))
    return float(spectrum.argmax())


class Ear:
    about = About(name="ear", threshold=-15.0)

    def enrol(self, speaker, takes):
        if silent := tuple(n for n, take in enumerate(takes) if not take.samples.any()):
            raise NotEnrolledError("silent", silent)
        return np.mean([pitch_hz(take.samples) for take in takes])

    def compare(self, models, utterance):
        if not utterance.samples.any():
            return [Answer(score=None, cannot_tell=True)] * len(models)
        # The level counts a little, so that every change to the audio shows in the score.
        heard, level = pitch_hz(utterance.samples), float(utterance.samples.std())
        scores = [level - abs(model - heard) for model in models]
        return [Answer(score=score, match=score >= -15) for score in scores]

    def forget(self, model):
        pass


def muted(samples, rng):
    samples[:] = 0
    return samples

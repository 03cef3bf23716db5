"""How the login copy of a voiceprint follows its owner's voice.

Whether a recording counts is judged against the frozen enrolment, never against the copy. So
nothing that the copy has learnt can let in a recording that would not have got in at first.
"""

from dataclasses import replace

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.spectra import Floats
from voicecore.engines import Engine
from voicecore.engines.backend import unit
from voicecore.engines.matching import Voice, scores
from voicecore.results import SpoofRisk
from voicecore.screening.irregular import spoof_risk
from voicecore.voiceprints import Voiceprint

MARGIN = 2.0  # Above the threshold: seven times the likelihood ratio that an accept needs.
STEP = 0.1  # One recording's share of the copy.
PULL = 0.1  # The enrolment's share at each step, so recordings make up about half at most.
MAX_DRIFT_DEGREES = 15.0


def adapted(
    engine: Engine, *, enrolled: Voiceprint, login: Voiceprint, recording: Recording, voice: Voice
) -> Voiceprint | None:
    """Return the next login copy, or None if this recording must not change it."""
    is_clear = scores(engine, [enrolled], voice)[0] >= engine.card.threshold + MARGIN
    if not is_clear or spoof_risk(recording) is not SpoofRisk.LOW:
        return None
    band = voice.band
    moved = step(enrolled.templates[band], login.templates[band], voice.embedding)
    return replace(login, templates={**login.templates, band: moved})


def step(enrolled: Floats, login: Floats, heard: Floats) -> Floats:
    """Move `login` a little towards `heard`, within the cap. All are unit vectors of one shape."""
    moved = unit((1 - STEP - PULL) * login + STEP * heard + PULL * enrolled)
    along, cap = moved @ enrolled, np.radians(MAX_DRIFT_DEGREES)
    if along >= np.cos(cap):
        return moved
    return unit(np.cos(cap) * enrolled + np.sin(cap) * unit(moved - along * enrolled))

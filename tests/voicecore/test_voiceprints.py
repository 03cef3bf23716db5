import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecore.dsp.bandwidth import Band
from voicecore.errors import BadVoiceprintError
from voicecore.voiceprints import Voiceprint

# Released voiceprints look like this, so these bytes must stay readable.
VERSION_ONE = (
    b'{"engine":"neural","format":"sayso-voiceprint","model_id":"model-1",'
    b'"templates":{"narrow":"AACAPwAAAAA=","wide":"AAAAAAAAgL8="},"version":1}'
)


def changed(**fields):
    return json.dumps(json.loads(VERSION_ONE) | fields).encode()


def test_version_one_is_read_and_written_byte_for_byte():
    templates = {Band.WIDE: np.float32([0, -1]), Band.NARROW: np.float32([1, 0])}
    voiceprint = Voiceprint(engine="neural", model_id="model-1", templates=templates)
    assert voiceprint.to_bytes() == VERSION_ONE
    assert Voiceprint.from_bytes(VERSION_ONE) == voiceprint


def test_a_later_version_is_named_as_the_cause():
    with pytest.raises(BadVoiceprintError, match="another version"):
        Voiceprint.from_bytes(changed(version=2))


def test_fields_added_later_are_ignored():
    assert Voiceprint.from_bytes(changed(durations=[1])).to_bytes() == VERSION_ONE


def test_printing_a_voiceprint_shows_no_biometric_data():
    assert "templates" not in repr(Voiceprint.from_bytes(VERSION_ONE))


HOSTILE = {
    "pickle": pickle.dumps({"engine": "neural"}),
    "deep": b"[" * 100_000,
    "huge": VERSION_ONE + b" " * 2**20,
    "list": b"[]",
    "terminal codes": changed(model_id="\x1b[2J"),
    "path": changed(engine="../neural"),
    "no templates": changed(templates={}),
    "templates as text": changed(templates="wide"),
    "nan": changed(templates={"narrow": "AADAfwAAAAA="}),
    "zeros": changed(templates={"narrow": "AAAAAAAAAAA="}),
    "ragged": changed(templates={"narrow": "AACAPwA="}),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused(name):
    with pytest.raises(BadVoiceprintError):
        Voiceprint.from_bytes(HOSTILE[name])


@given(st.integers(0, len(VERSION_ONE) - 1))
def test_a_truncated_file_is_refused(length):
    with pytest.raises(BadVoiceprintError):
        Voiceprint.from_bytes(VERSION_ONE[:length])

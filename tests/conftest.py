import pytest
from hypothesis import settings as hypothesis_settings

from tests.support import data

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not (data.TEST_DATA / "dev" / "clips.tsv").exists():
        pytest.skip("no real speech here: set SAYSO_TEST_DATA")
    return data.TEST_DATA


@pytest.fixture(scope="session")
def speaker_model():
    if not data.SPEAKER_MODEL.exists():
        pytest.skip("no CAM++ weights here: set SAYSO_SPEAKER_MODEL")
    return data.SPEAKER_MODEL

"""Where benchmarks and tests find what the repository may not hold: speech and weights."""

import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]

TEST_DATA = Path(os.environ.get("SAYSO_TEST_DATA") or REPOSITORY.parent / "shared" / "data")
SPEAKER_MODEL = Path(
    os.environ.get("SAYSO_SPEAKER_MODEL")
    or TEST_DATA.parent / "models" / "test-speaker-model" / "campplus.onnx"
)
DOWNLOADS = REPOSITORY / ".cache" / "models"
EMBEDDINGS = REPOSITORY / ".cache" / "embeddings"

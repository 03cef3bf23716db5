import hashlib
import pickle
import random

import pytest

from bca.inspection import probes
from verifier import identity
from verifier.models import Identity
from verifier.scoring.pool import Pool

_scored = {}


@pytest.fixture
def service(instance, monkeypatch):
    """The embedded verifier. Probes are seeded, so that the engine scores each once in a run."""
    run = Pool.run

    def run_once(pool, *task):
        key = hashlib.sha256(pickle.dumps(task)).digest()
        if key not in _scored:
            _scored[key] = run(pool, *task)
        return _scored[key]

    monkeypatch.setattr(Pool, "run", run_once)
    monkeypatch.setattr(probes, "fresh", random.Random(1))
    return identity.describe(Identity.objects.get())

"""What keeps a worker small. Each test needs a process with no history."""

import subprocess
import sys

import pytest

_LOAD = """
import sys
from verifier.scoring import tasks
tasks.warm_up(tasks.EngineChoice("builtin", None))
"""
_IMPORTS = """
import voicecore.engines.neural, voicecore.words.recogniser.letters
print(*sorted({"scipy", "onnx", "httpx", "django"} & sys.modules.keys()))
"""
# Blocks small enough for the heap, and every tenth kept, so that the rest are freed as holes.
_HOLES = """
from voicecore import memory
kept = [b"x" * 50_000 for _ in range(1_000)][::10]
for needed_mb in (0, 1, 80):
    memory.make_room(needed_mb)
    print(memory._resident_mb())
"""


def output_of(code):
    command = [sys.executable, "-c", _LOAD + code]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def test_a_worker_imports_no_large_library_that_it_can_do_without():
    assert output_of(_IMPORTS) == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only glibc can be asked to.")
def test_freed_memory_is_kept_for_a_small_stage_and_given_back_before_a_large_one():
    before, small, large = map(float, output_of(_HOLES))
    assert small > before - 1
    assert large < before - 30

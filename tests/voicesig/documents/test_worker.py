import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from common.errors import SaysoError
from voicesig.documents.errors import (
    DamagedDocumentError,
    DocumentTooComplexError,
    WorkersBusyError,
)
from voicesig.documents.worker import Pool, run_limited


class PickyError(SaysoError):
    code = "picky"

    def __init__(self, *, page):
        super().__init__(f"Page {page} will not do.")
        self.page = page


def refuse():
    raise PickyError(page=3)


def hold_until(folder):
    (folder / "started").touch()
    while not (folder / "released").exists():
        time.sleep(0.01)
    return "finished"


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def pool():
    pool = Pool(2, places=2)
    yield pool
    pool.close()


def test_work_runs_in_another_process_that_stays_warm():
    assert run_limited(os.getpid) == run_limited(os.getpid) != os.getpid()


def test_a_refusal_arrives_whole():
    with pytest.raises(PickyError, match="Page 3") as refusal:
        run_limited(refuse)
    assert refusal.value.page == 3


def test_a_worker_does_not_inherit_secrets(pool, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "secret")
    assert pool.run(os.getenv, "DATABASE_URL") is None


@pytest.mark.parametrize(
    ("job", "refusal", "cause"),
    [
        ((pow, 7, 10**9), DocumentTooComplexError, "too long"),
        ((time.sleep, 60), DocumentTooComplexError, "too long"),
        ((bytearray, 2**31), DocumentTooComplexError, "too much memory"),
        ((os.abort,), DamagedDocumentError, "failed"),
        ((int, "not a number"), DamagedDocumentError, "failed"),
    ],
)
def test_a_job_that_fails_is_refused_and_harms_no_other(pool, tmp_path, job, refusal, cause):
    with ThreadPoolExecutor() as threads:
        other = threads.submit(pool.run, hold_until, tmp_path)
        eventually((tmp_path / "started").exists)
        try:
            with pytest.raises(refusal, match=cause):
                pool.run(*job, seconds=0.2 if cause == "too long" else 5)
            assert pool.run(abs, -1) == 1
        finally:
            (tmp_path / "released").touch()
        assert other.result() == "finished"


def test_a_full_pool_says_so_at_once(tmp_path):
    pool = Pool(1, places=1)
    with ThreadPoolExecutor() as threads:
        threads.submit(pool.run, hold_until, tmp_path)
        eventually((tmp_path / "started").exists)
        try:
            with pytest.raises(WorkersBusyError) as refusal:
                pool.run(abs, -1)
        finally:
            (tmp_path / "released").touch()
    pool.close()
    assert refusal.value.status == 503


def test_many_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda n: run_limited(abs, -n), range(100))) == list(range(100))


def test_a_worker_ends_when_its_parent_dies_without_warning():
    script = (
        "import os; from voicesig.documents.worker import run_limited;"
        "print(run_limited(os.getpid), flush=True); os._exit(0)"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)

    def is_gone():
        try:
            return "zombie" in Path(f"/proc/{int(ended.stdout)}/status").read_text()
        except OSError:
            return True

    eventually(is_gone)
    assert ended.stderr == b""

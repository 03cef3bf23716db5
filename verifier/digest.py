"""One hash of everything that decides a verdict: code, trained parameters, cards and weights."""

import hashlib
from functools import lru_cache
from pathlib import Path

import verifier
import voicecore
from verifier.scoring import pool


def running_digest(engine: str) -> str:
    """Files are read again whenever the workers have been replaced, as those read them again."""
    return _digest(engine, pool.shared_pool().generation)


@lru_cache(maxsize=4)
def _digest(engine: str, generation: int) -> str:
    files = {
        path.relative_to(package.parent).as_posix(): path
        for package in (Path(verifier.__file__).parent, Path(voicecore.__file__).parent)
        for path in package.rglob("[!.]*.*")
        if "__pycache__" not in path.parts
    }
    if weights := pool.engine_choice(engine).speaker_model:
        files["weights"] = weights
    listing = (f"{hashlib.sha256(files[n].read_bytes()).hexdigest()} {n}\n" for n in sorted(files))
    return hashlib.sha256("".join([f"{engine}\n", *listing]).encode()).hexdigest()

"""One hash of everything that decides a verdict: code, trained parameters, cards and weights."""

import hashlib
from functools import lru_cache
from pathlib import Path

import verifier
import voicecore
from verifier.scoring import pool
from voicecore.cards import calibration_files


def running_digest(engine: str) -> str:
    """Files are read again whenever the workers have been replaced, as those read them again."""
    return _digest(engine, pool.shared_pool().generation)


@lru_cache(maxsize=4)
def _digest(engine: str, generation: int) -> str:
    hashes = dict(_package_hashes(generation))
    choice = pool.engine_choice(engine)
    if choice.speaker_model:
        hashes["weights"] = _sha256(choice.speaker_model)
    if choice.words_model:
        hashes |= {f"words/{path.name}": _sha256(path) for path in choice.words_model.iterdir()}
    hashes |= {f"calibration/{path.name}": _sha256(path) for path in calibration_files(engine)}
    listing = (f"{hashes[name]} {name}\n" for name in sorted(hashes))
    return hashlib.sha256("".join([f"{engine}\n", *listing]).encode()).hexdigest()


@lru_cache(maxsize=4)
def _package_hashes(generation: int) -> dict[str, str]:
    """Kept across a change of engine, which loads no new code."""
    return {
        path.relative_to(package.parent).as_posix(): _sha256(path)
        for package in (Path(verifier.__file__).parent, Path(voicecore.__file__).parent)
        for path in package.rglob("[!.]*.*")
        if "__pycache__" not in path.parts
    }


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Where the words check's second opinion comes from. Loads no speech library."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from voicecore.downloads import HubFile, fetch, is_intact
from voicecore.errors import ModelUnavailableError

SETTING = "SAYSO_WORDS_MODEL"
WAV2VEC2 = HubFile(
    repository="facebook/wav2vec2-base-960h",
    revision="22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    path="model.safetensors",
    sha256="8aa76ab2243c81747a1f832954586bc566090c83a0ac167df6f31f0fa917d74a",
    size=377_607_901,
)
_CONVERSION = 1  # Raise it when the conversion changes, so that older results are not taken.


def is_switched_off() -> bool:
    return os.environ.get(SETTING, "").strip().lower() == "off"


def chosen_weights() -> Path | None:
    """Return the operator's own copy of the published file, if the setting names one."""
    chosen = os.environ.get(SETTING)
    return Path(chosen).expanduser() if chosen and not is_switched_off() else None


def installed_words_model(folder: Path) -> Path | None:
    """Return the model's own folder, unless it is absent or switched off. Never downloads."""
    model = _place_in(folder)
    return model if model.is_dir() and not is_switched_off() else None


def fetch_words_model(folder: Path) -> Path | None:
    """Install the model in `folder` if need be, and return as `installed_words_model` does.

    Raises ModelUnavailableError, with the cause, and then leaves nothing behind.
    """
    if not is_switched_off() and not installed_words_model(folder):
        try:
            _install(folder)
        except OSError as error:
            raise ModelUnavailableError(
                f"The words model cannot be put in {folder}: {error.strerror}."
            ) from error
    return installed_words_model(folder)


def words_model_if_possible(folder: Path, *, say: Callable[[str], None]) -> Path | None:
    """As `fetch_words_model`, but a failed download is only reported. A bad setting raises."""
    if not (is_switched_off() or installed_words_model(folder) or chosen_weights()):
        say(f"Downloading the words model ({WAV2VEC2.size / 1e6:.0f} MB, once)...")
    try:
        return fetch_words_model(folder)
    except ModelUnavailableError as error:
        if chosen_weights():
            raise
        say(
            f"{error} Words are checked without a second opinion, which is less accurate. "
            f"Set {SETTING} to a copy of that file, or to `off` to stop trying."
        )
        return None


def _place_in(folder: Path) -> Path:
    return folder / f"{WAV2VEC2.sha256[:12]}-wav2vec2-{_CONVERSION}"


def _install(folder: Path) -> None:
    chosen = chosen_weights()
    if chosen and not is_intact(chosen, WAV2VEC2):
        raise ModelUnavailableError(
            f"{SETTING} names {chosen}, which is not {WAV2VEC2.path} from {WAV2VEC2.repository}. "
            "Give that file's path, or `off`."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with _lock(folder):
        if _place_in(folder).is_dir():  # Another process installed it meanwhile.
            return
        scratch = folder / ".partial-words"
        shutil.rmtree(scratch, ignore_errors=True)  # Left by a process that was killed.
        try:
            (draft := scratch / "model").mkdir(parents=True)
            _convert(chosen or fetch(WAV2VEC2, scratch), draft)
            draft.rename(_place_in(folder))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _convert(weights: Path, target: Path) -> None:
    """In a process of its own, since the caller may go on to serve the web."""
    command = [sys.executable, "-P", "-m", "voicecore.words.recogniser", str(weights), str(target)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)  # noqa: S603
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        raise ModelUnavailableError(f"The words model could not be converted: {cause.rstrip('.')}.")

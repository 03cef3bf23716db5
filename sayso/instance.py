"""The file that makes a folder an instance: its secret keys, and what must not drift."""

import fcntl
import json
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from common.secret_files import replace_secret, write_secret
from sayso.address import Address, ConfigurationError
from sayso.home import home_folder

FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Instance:
    format: int = FORMAT
    host: str
    demo: bool
    secret_key: str
    data_keys: list[str]  # Hexadecimal. The first encrypts, and all decrypt.
    reencrypting: bool = False  # Whether a rotation of the data key is still under way.
    former_secret_keys: dict[str, int] = field(default_factory=dict)  # Each until a Unix time.
    rotated_at: dict[str, int] = field(default_factory=dict)  # By key name, in Unix time.


class DataKeys(Sequence[bytes]):
    """The data keys as they are on disk now, so that a running server follows a rotation."""

    def __init__(self) -> None:
        self._path = instance_file()

    def __iter__(self) -> Iterator[bytes]:
        return map(bytes.fromhex, current_instance(self._path).data_keys)

    def __getitem__(self, index: Any) -> Any:
        return [*iter(self)][index]

    def __len__(self) -> int:
        return len(current_instance(self._path).data_keys)


def instance_file() -> Path:
    return home_folder() / "instance.json"


def load_instance(address: Address) -> Instance:
    instance = _read()
    if instance.demo and not address.is_local:
        raise ConfigurationError(
            "A demo instance accepts sample voices, so it runs on localhost only."
        )
    if instance.host != address.host:
        raise ConfigurationError(
            f"This instance was set up for {instance.host}, not {address.host}. Changing the host "
            "ends every passkey. If you mean to, run `sayso setup --change-host`."
        )
    return instance


def ensure_instance(address: Address, *, demo: bool = False, change_host: bool = False) -> None:
    if instance_file().exists():
        if change_host and not _read().demo:
            change_instance(lambda instance: replace(instance, host=address.host))
        return
    if (home_folder() / "sayso.sqlite3").exists():
        raise ConfigurationError(
            f"{instance_file()} is missing. It holds the database's keys. Restore it."
        )
    home_folder().mkdir(parents=True, exist_ok=True)
    home_folder().chmod(0o700)
    instance = Instance(
        host=address.host, demo=demo, secret_key=new_secret_key(), data_keys=[new_data_key()]
    )
    with suppress(FileExistsError):  # Of two set-ups at once, one's keys win and both use them.
        write_secret(instance_file(), _encode(instance))


def new_secret_key() -> str:
    return secrets.token_urlsafe(48)


def new_data_key() -> str:
    return secrets.token_hex(32)


def current_instance(path: Path) -> Instance:
    """Cheap enough for every request: the file is read again only once it has been replaced."""
    found = path.stat()
    return _read_version(path, (found.st_ino, found.st_ctime_ns, found.st_size))


def change_instance(change: Callable[[Instance], Instance]) -> Instance:
    folder = os.open(home_folder(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # Or one change could drop a key that another added.
        changed = change(_read())
        replace_secret(instance_file(), _encode(changed))
    finally:
        os.close(folder)
    return changed


@lru_cache(maxsize=1)
def _read_version(path: Path, _version: tuple[int, int, int]) -> Instance:
    return _read(path)


def _read(path: Path | None = None) -> Instance:
    try:
        instance = Instance(**json.loads((path or instance_file()).read_bytes()))
    except FileNotFoundError:
        raise ConfigurationError(
            f"There is no instance in {home_folder()}. Run `sayso setup`, or set SAYSO_HOME."
        ) from None
    except (OSError, ValueError, TypeError) as error:
        raise ConfigurationError(f"{instance_file()} cannot be read: {error}") from None
    if instance.format != FORMAT:
        raise ConfigurationError(f"{instance_file()} was written by a newer release of Sayso.")
    return instance


def _encode(instance: Instance) -> bytes:
    return json.dumps(asdict(instance), indent=2).encode()

"""The file that makes a folder an instance: its secret keys, and what must not drift."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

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
            _stage(replace(_read(), host=address.host)).replace(instance_file())
        return
    if (home_folder() / "sayso.sqlite3").exists():
        raise ConfigurationError(
            f"{instance_file()} is missing. It holds the database's keys. Restore it."
        )
    home_folder().mkdir(parents=True, exist_ok=True)
    home_folder().chmod(0o700)
    keys = [secrets.token_hex(32)]
    staged = _stage(
        Instance(host=address.host, demo=demo, secret_key=secrets.token_urlsafe(48), data_keys=keys)
    )
    # Linking never overwrites, so of two set-ups at once, one's keys win and both use them.
    with suppress(FileExistsError):
        instance_file().hardlink_to(staged)
    staged.unlink()


def _read() -> Instance:
    try:
        instance = Instance(**json.loads(instance_file().read_bytes()))
    except FileNotFoundError:
        raise ConfigurationError(
            f"There is no instance in {home_folder()}. Run `sayso setup`, or set SAYSO_HOME."
        ) from None
    except (OSError, ValueError, TypeError) as error:
        raise ConfigurationError(f"{instance_file()} cannot be read: {error}") from None
    if instance.format != FORMAT:
        raise ConfigurationError(f"{instance_file()} was written by a newer release of Sayso.")
    return instance


def _stage(instance: Instance) -> Path:
    with tempfile.NamedTemporaryFile("w", dir=home_folder(), delete=False) as file:  # Mode 0600.
        json.dump(asdict(instance), file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name)

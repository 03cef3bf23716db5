"""A home is a verifier's when it holds a verifier's database. Needs no settings."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from sayso.address import ConfigurationError, public_address
from sayso.home import home_folder
from sayso.instance import ensure_instance, instance_file


def verifier_database() -> Path:
    return home_folder() / "verifier.sqlite3"


def is_verifier_home() -> bool:
    return verifier_database().exists()


def last_local_port() -> int | None:
    """On localhost the port is part of what was certified, so it must not change by default."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(verifier_database())) as database:
        for (location,) in database.execute("SELECT location FROM verifier_identity"):
            return urlsplit(str(location)).port if location.startswith("http://") else None
    return None


def ensure_verifier_home(*, change_host: bool = False) -> None:
    if (home_folder() / "sayso.sqlite3").exists():
        raise ConfigurationError(
            f"{home_folder()} holds a whole Sayso instance. A verifier alone needs a folder of its "
            "own: set SAYSO_HOME to another."
        )
    if is_verifier_home() and not instance_file().exists():
        raise ConfigurationError(
            f"{instance_file()} is missing. It holds the database's keys. Restore it."
        )
    ensure_instance(public_address(), change_host=change_host)
    verifier_database().touch(mode=0o600)

"""The settings that a whole instance and a verifier alone have in common."""

import os
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ

from sayso.address import ConfigurationError, public_address
from sayso.home import home_folder, models_folder
from sayso.instance import DataKeys, load_instance

django_stubs_ext.monkeypatch()  # Lets Django's classes take type arguments at run time.

env = environ.Env()
_address = public_address()
_instance = load_instance(_address)

# Sayso's own.
HOME_FOLDER = home_folder()
MODELS_FOLDER = models_folder()
PUBLIC_URL = _address.url
PUBLIC_HOST = _address.host
IS_LOCAL = _address.is_local
IS_DEMO = _instance.demo
BIND_ADDRESS: str = "127.0.0.1" if IS_LOCAL else env.str("SAYSO_BIND", "127.0.0.1")
BIND_PORT = _address.port
DATA_KEYS = DataKeys()
VERIFIER_WORKERS: int = max(1, env.int("SAYSO_VERIFIER_WORKERS", min(os.cpu_count() or 1, 4)))
# Whoever can reach a localhost instance is on this machine, and can already call what it can.
SERVICES_ALLOW_PRIVATE: bool = env.bool("SAYSO_SERVICES_ALLOW_PRIVATE", IS_LOCAL)

# Django.
SECRET_KEY = _instance.secret_key
ALLOWED_HOSTS = [PUBLIC_HOST, "127.0.0.1"] if IS_LOCAL else [PUBLIC_HOST]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
SECURE_HSTS_SECONDS = 0 if IS_LOCAL else 365 * 24 * 3600
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]  # Never a disk.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},  # Its warnings quote paths, and some paths are secrets.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "sayso": {"level": "INFO"},
    },
}

if env.str("DATABASE_URL", ""):
    raise ConfigurationError("This release keeps its data in SQLite. Unset DATABASE_URL.")


def sqlite_at(file: Path) -> dict[str, Any]:
    return {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": file,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once, rather than waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
                ),
            },
        }
    }

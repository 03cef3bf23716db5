"""Finds an operator's own system or condition, named as FILE.py:NAME or MODULE:NAME."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from voicelab.errors import BadPluginError

_files: set[Path] = set()


@cache
def load_plugin(reference: str) -> Callable[..., Any]:
    """Worker processes are sent the reference, and each loads the code for itself."""
    source, _, name = reference.rpartition(":")
    if not source or not name.isidentifier():
        raise BadPluginError(f"Name a plug-in as FILE.py:NAME or MODULE:NAME, not {reference!r}.")
    try:
        module = _run(Path(source)) if source.endswith(".py") else importlib.import_module(source)
    except Exception as error:  # Importing runs the operator's code, which may raise anything.
        raise BadPluginError(f"{source} cannot be loaded: {error}") from error
    found: object = getattr(module, name, None)
    if not callable(found):
        raise BadPluginError(f"{source} has no function or class called {name}.")
    if file := getattr(module, "__file__", None):
        _files.add(Path(file))
    return found


def plugin_files() -> list[Path]:
    """Return the files of the plug-ins that this process has loaded."""
    return list(_files)


@cache
def _run(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"sayso_plugin_{file.stem}", file.expanduser())
    if spec is None or spec.loader is None:
        raise ImportError("it is not Python")
    # Listed, so that pickle can find the classes of the models that it makes.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

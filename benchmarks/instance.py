"""An instance that lasts as long as one benchmark."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.address import public_address
from sayso.cli.instance import start_django
from sayso.instance import ensure_instance

_OF_A_REAL_INSTANCE = ("SAYSO_", "DATABASE_URL", "EMAIL_URL", "DJANGO_SETTINGS_MODULE")


@contextmanager
def throwaway_instance() -> Iterator[None]:
    """Modules with Django models can be imported only inside this."""
    for name in [name for name in os.environ if name.startswith(_OF_A_REAL_INSTANCE)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="sayso-bench-") as home:
        os.environ["SAYSO_HOME"] = home
        os.environ["SAYSO_WORDS_MODEL"] = "off"  # Or set-up would download it, for nothing.
        ensure_instance(public_address())
        start_django()
        from sayso.setup import set_up

        logging.getLogger("sayso.mail").setLevel(logging.WARNING)
        set_up(engine="builtin", say=lambda _: None)
        yield

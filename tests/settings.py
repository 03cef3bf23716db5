"""Settings for tests that run in this process: the real ones, on a throwaway instance."""

import atexit
import os
import shutil
import tempfile

from sayso.address import public_address
from sayso.instance import ensure_instance

for _name in ("SAYSO_URL", "DATABASE_URL", "EMAIL_URL", "PORT"):
    os.environ.pop(_name, None)
os.environ["SAYSO_WORDS_MODEL"] = "off"  # A large download, which only its own tests ask for.
os.environ["SAYSO_HOME"] = tempfile.mkdtemp(prefix="sayso-tests-")
atexit.register(shutil.rmtree, os.environ["SAYSO_HOME"], ignore_errors=True)
ensure_instance(public_address())

from sayso.settings import *  # noqa: E402, F403
from sayso.settings import DATABASES, HOME_FOLDER  # noqa: E402

# A file, as in production: threads must meet real locks.
DATABASES["default"]["TEST"] = {"NAME": HOME_FOLDER / "test.sqlite3"}
STATEMENT_SOURCE = "tests.support.prompts.ScriptedStatements"
PROMPT_SOURCE = "tests.support.prompts.ScriptedPrompts"

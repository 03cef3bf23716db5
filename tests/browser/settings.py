"""The real settings, but tests choose the prompts, so that they fit real recordings."""

from sayso.settings import *  # noqa: F403

STATEMENT_SOURCE = "tests.support.prompts.ScriptedStatements"
PROMPT_SOURCE = "tests.support.prompts.ScriptedPrompts"

"""A prompt source that tests control, by a file, so that it works across processes too."""

import itertools
import json
import random

from django.conf import settings

from voicecore.prompts import GrammarPrompts
from voicecore.statements import FreshStatements, plain_statement

# Few and fixed, so that each is synthesised once in a whole run.
_grammar = GrammarPrompts(random.Random(7))
ENROLMENT = _grammar.enrolment_prompts()
_checks = itertools.cycle([_grammar.check_prompt() for _ in range(2)])


def script(home, *sentences):
    """Make these the next prompts of the instance in `home`."""
    (home / "prompts.json").write_text(json.dumps(sentences))


class ScriptedPrompts:
    def check_prompt(self):
        return (_scripted() or [next(_checks)])[0]

    def enrolment_prompts(self):
        return _scripted() or ENROLMENT


class ScriptedStatements(FreshStatements):
    def at_signing(self, fixed, **particulars):
        phrases = _scripted()
        return plain_statement(*phrases) if phrases else super().at_signing(fixed, **particulars)


def _scripted():
    file = settings.HOME_FOLDER / "prompts.json"
    return json.loads(file.read_text()) if file.exists() else []

"""English prompts, drawn from a small grammar."""

import math
import random
import re
import secrets

from voicecore.prompts.vocabulary import SLOTS, TIME_PHRASES

_SENTENCES = (
    "{time}, a {trait} {person} {action} a {quality} {thing} at the {place} in {region}.",
    "{time}, the {trait} {person} from {region} {action} a {quality} {thing} near the {place}.",
    "at the {place} in {region}, a {trait} {person} {action} the {quality} {thing} {time}.",
)
_ENROLMENT_SENTENCES = 4

# Only the slots count, since the words between them are too short to be checked.
OUTCOMES = math.prod(len(words) for words in SLOTS.values())


class GrammarPrompts:
    """Sentences of eight freely drawn words, which take about 6 s to read."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self._rng = rng or secrets.SystemRandom()

    def check_prompt(self) -> str:
        return self._sentences(1)[0]

    def enrolment_prompts(self) -> list[str]:
        return self._sentences(_ENROLMENT_SENTENCES)

    def _sentences(self, count: int) -> list[str]:
        """Return sentences that share no slot word, so that they cover more of a voice."""
        drawn = {slot: self._rng.sample(words, count) for slot, words in SLOTS.items()}
        return [
            _write(self._rng.choice(_SENTENCES), {slot: words[n] for slot, words in drawn.items()})
            for n in range(count)
        ]


def _write(pattern: str, words: dict[str, str]) -> str:
    time = TIME_PHRASES.get(words["time"], f"in {words['time']}")
    sentence = re.sub(r"\ba (?=[aeiou])", "an ", pattern.format_map(words | {"time": time}))
    return sentence[0].upper() + sentence[1:]

"""Whether another word was said in a key word's place.

The HMMs raise a doubt, and the second opinion settles it. Without one, only a gross doubt counts.
"""

import math
from collections.abc import Sequence

from voicecore.words.lexicon import Word
from voicecore.words.opinion import SecondOpinion
from voicecore.words.recogniser.spelling import ANY_WORD
from voicecore.words.rivals import SLOT_MATE, Rival

# All in nats, for a word of six phones from a clear reader.
_LEAST_DOUBT, _SURE_ALONE, _SURE_TOGETHER = 6.0, 42.0, 58.0
_OPINION_WEIGHT = 4.0

# An unclear reader's words lose by chance more often, and so do short words.
_CLEAR_FIT, _CLEAREST_FIT, _NATS_BY_FIT = 2.4, 2.6, 15.0
_MURKY_FIT, _NATS_BY_MURK = 2.0, 60.0  # Below this fit, the second opinion errs often too.
_USUAL_PHONES, _MOST_PHONES, _NATS_BY_PHONE = 6, 9, 4.5
_COMMON_RANK, _RARITY_WEIGHT = 1_000, 3.0
_RAREST_IN_A_PROMPT, _LEAD_IN_A_PROMPT = 10_000, 20.0

# An unlike word is no rival's, but shows as a poor fit, and as letters far from the spelling.
_USUAL_SHORTFALL, _NATS_BY_SHORTFALL = 2.0, 30.0
_USUAL_SPELLING_COST = 38.0


def is_swapped(
    word: Word,
    place: int,
    rivals: Sequence[Rival],
    *,
    fit: float,
    usual_fit: float,
    opinion: SecondOpinion | None,
) -> bool:
    """fit, usual_fit: the mean fit of the word's phones, and of the whole reading's."""
    allowance = _NATS_BY_FIT * (_CLEAR_FIT - min(usual_fit, _CLEAREST_FIT))
    allowance += _NATS_BY_PHONE * (_USUAL_PHONES - min(word.n_phones, _MOST_PHONES))
    misfit = _NATS_BY_SHORTFALL * (usual_fit - fit - _USUAL_SHORTFALL)
    doubt = max([misfit, *(rival.nats - _rarity(rival) for rival in rivals)])
    if doubt < _LEAST_DOUBT + allowance:
        return False
    murk = _NATS_BY_MURK * max(_MURKY_FIT - usual_fit, 0)
    if opinion is None:
        return doubt > _SURE_ALONE + max(2 * allowance, allowance) + murk / 3
    gains = opinion.gains(place, place + 1, [*(rival.text for rival in rivals), ANY_WORD])
    gains[-1] -= _USUAL_SPELLING_COST
    together = [*(rival.nats for rival in rivals), misfit] + _OPINION_WEIGHT * gains
    return bool(together.max() > _SURE_TOGETHER + 2 * allowance + murk)


def rivals_in_a_prompt(rivals: Sequence[Rival], *, has_opinion: bool) -> list[Rival]:
    """Only a word of the same slot can come from an earlier check, so others need a good case.

    Right readings would otherwise fail on "the original" as "the regional", or "Alaska, a" as
    "Lasker, a".
    """
    return [
        rival
        for rival in rivals
        if rival.rank == SLOT_MATE
        or (has_opinion and rival.rank <= _RAREST_IN_A_PROMPT and rival.nats > _LEAD_IN_A_PROMPT)
    ]


def _rarity(rival: Rival) -> float:
    return _RARITY_WEIGHT * math.log(max(rival.rank / _COMMON_RANK, 1))

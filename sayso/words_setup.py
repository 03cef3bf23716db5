"""Set-up's step for the words model. A running verifier never fetches it."""

from collections.abc import Callable

from django.conf import settings

from verifier.scoring.pool import engine_choice
from voicecore.words_model import chosen_weights, words_model_if_possible


def set_up_words_model(engine: str, *, say: Callable[[str], None], install: bool = True) -> str:
    """Install it if that can be done, and return a line on how words will be checked."""
    engine_choice(engine)  # If its own weights cannot be had, nothing more is worth fetching.
    # The builtin engine promises no download.
    if install and (engine != "builtin" or chosen_weights()):
        words_model_if_possible(settings.MODELS_FOLDER, say=say)
    engine_choice.cache_clear()
    if engine_choice(engine).words_model:
        return "Words: checked with a second opinion."
    return "Words: checked without a second opinion, so more slips pass and more accents fail."

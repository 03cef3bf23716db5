"""Sentences and enrolments that the engine's tests share."""

from functools import cache

from tests.support.voices import say
from voicecore import checks
from voicecore.engines import load_engine

ENROLMENT = (
    "The patient gardener carried seven yellow baskets across the narrow bridge before breakfast.",
    "A curious musician discovered eleven wooden umbrellas behind the village library on Saturday.",
    "Our cheerful neighbour painted seven enormous pictures inside the empty station last winter.",
    "The famous detective borrowed twenty silver lanterns from the quiet harbour during the storm.",
)
LOGINS = (
    "My friendly teacher delivered fourteen purple blankets to the ancient castle after midnight.",
    "The nervous captain collected thirteen golden envelopes beside the frozen river this morning.",
)


def takes(voice):
    return [checks.Take(say(voice, text), text) for text in ENROLMENT]


@cache
def voiceprint(voice):
    return checks.enrol(load_engine("builtin"), takes(voice))

"""What may happen to a test clip on its way to the verifier. Enrolment stays clean."""

from voicelab.conditions.catalogue import clean, listing
from voicelab.conditions.family import Condition
from voicelab.conditions.opening import degrade, describe, notes_on, open_conditions
from voicelab.conditions.telephone import phone
from voicelab.conditions.weights import read_weights

__all__ = [
    "Condition",
    "clean",
    "degrade",
    "describe",
    "listing",
    "notes_on",
    "open_conditions",
    "phone",
    "read_weights",
]

"""What may happen to a test clip on its way to the verifier. Enrolment stays clean."""

from voicelab.conditions.catalogue import clean, listing
from voicelab.conditions.family import Condition
from voicelab.conditions.opening import degrade, notes_on, open_conditions
from voicelab.conditions.telephone import phone

CONDITIONS = open_conditions(["clean", "noise", "phone"])

__all__ = ["Condition", "clean", "degrade", "listing", "notes_on", "open_conditions", "phone"]

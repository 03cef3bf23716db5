"""What the lab evaluates. Adapters are imported by name, so that each loads only what it needs."""

from voicelab.errors import NotEnrolledError
from voicelab.systems.interface import About, Answer, System, Utterance

__all__ = ["About", "Answer", "NotEnrolledError", "System", "Utterance"]

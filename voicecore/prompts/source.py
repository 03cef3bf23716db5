"""The interface behind which the wording and language of prompts sit."""

from typing import Protocol


class PromptSource(Protocol):
    def check_prompt(self) -> str:
        """Return a fresh sentence, which nobody could have predicted and recorded."""

    def enrolment_prompts(self) -> list[str]:
        """Return the sentences of one enrolment, each to be read as its own take."""

from typing import Self

from django.db import models

_ACR_PREFIX = "urn:sayso:acr:"


class Level(models.TextChoices):
    """How strongly a person signed in. Voice is apart: it comes on top of one of the others."""

    PASSWORD = "password", "Password"
    MFA = "mfa", "Two factors"
    PASSKEY = "passkey", "Passkey"
    VOICE = "voice", "Voice check"

    @property
    def acr(self) -> str:
        return _ACR_PREFIX + self.value

    @classmethod
    def from_acr_values(cls, acr_values: str) -> list[Self]:
        """Return the known levels, in the requester's order."""
        known = {level.acr: level for level in cls}
        return [known[acr] for acr in dict.fromkeys(acr_values.split()) if acr in known]

    def covers(self, other: "Level") -> bool:
        ladder = [Level.PASSWORD, Level.MFA, Level.PASSKEY]
        return ladder.index(self) >= ladder.index(other)

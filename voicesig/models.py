"""Each feature keeps its own models. Django finds them through these imports."""

from voicesig.evidence import models as evidence
from voicesig.keys import models as keys
from voicesig.requests import models as requests
from voicesig.signing import models as signing

__all__ = ["evidence", "keys", "requests", "signing"]

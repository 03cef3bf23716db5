"""Each feature keeps its own models. Django finds them through these imports."""

from bca.authority import models as authority
from bca.console import models as console
from bca.log import models as log
from bca.services import models as services

__all__ = ["authority", "console", "log", "services"]

"""Each feature keeps its own models. Django finds them through these imports."""

from idp.accounts import models as accounts
from idp.applications import models as applications
from idp.consent import models as consent
from idp.controls import models as controls
from idp.login import models as login
from idp.oidc import models as oidc
from idp.voice import models as voice

__all__ = ["accounts", "applications", "consent", "controls", "login", "oidc", "voice"]

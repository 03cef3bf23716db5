"""A provider's request for a manifest. Signing it proves that they hold the key it names."""

from datetime import UTC, datetime, timedelta

from bca.protocol.errors import ExpiredMessageError, ProtocolError
from bca.protocol.locations import require_remote
from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import Identifier, Message
from bca.protocol.signing import open_with_key, read_unverified, thumbprint
from bca.protocol.trust import SERVICE_PREFIX
from common.errors import SaysoError

LIFETIME = timedelta(days=30)
MAX_APPLICATION_BYTES = 64 * 1024

_AUDIENCE = "urn:sayso:authorities"
_MAX_TEXT = {"name": 200, "provider": 200, "model_id": 200}


class BadApplicationError(SaysoError):
    code = "bad_application"


class Endorsement(Message):
    """A service's certified key vouches for the one that is to follow it."""

    typ = "sayso-endorsement+jwt"

    aud: Identifier = _AUDIENCE
    key: Identifier  # The new key's RFC 7638 thumbprint.


class Application(Message):
    typ = "sayso-application+jwt"

    aud: Identifier = _AUDIENCE
    service: ServiceDescription
    endorsement: str | None = None

    def continues(self, certified: ServiceDescription) -> bool:
        """Tell whether this comes from whoever holds the key of `certified`.

        Anyone can apply under any id, so an application that does not may be a stranger's.
        """
        if self.service.id != certified.id:
            return False
        key = thumbprint(self.service.public_key)
        if key == thumbprint(certified.public_key):
            return True
        try:
            endorsement = open_with_key(
                self.endorsement or "",
                Endorsement,
                jwk=certified.public_key,
                issuer=certified.id,
                audience=_AUDIENCE,
                now=datetime.fromtimestamp(self.iat, UTC),
            )
        except ProtocolError:
            return False
        return endorsement.key == key


def open_application(token: str, *, now: datetime) -> Application:
    if len(token) > MAX_APPLICATION_BYTES:
        raise BadApplicationError(f"An application may be {MAX_APPLICATION_BYTES:,} bytes at most.")
    claimed = read_unverified(token, Application).service
    application = open_with_key(
        token, Application, jwk=claimed.public_key, issuer=claimed.id, audience=_AUDIENCE, now=now
    )
    if application.exp - application.iat > LIFETIME.total_seconds():
        raise ExpiredMessageError(f"An application may be valid for {LIFETIME.days} days at most.")
    check_description(application.service)
    return application


def check_description(service: ServiceDescription) -> None:
    require_remote(service.location)
    if not service.id.startswith(SERVICE_PREFIX):
        raise BadApplicationError(f"A service's id starts with {SERVICE_PREFIX}")
    if "d" in service.public_key:
        raise BadApplicationError("This application holds its private key. Make a new key.")
    for field, limit in _MAX_TEXT.items():
        text = getattr(service, field)
        if not (text.strip() and text.isprintable() and len(text) <= limit):
            raise BadApplicationError(
                f"A service's {field} is one line of 1 to {limit} characters."
            )
    categories = [function.category for function in service.functions]
    if not categories or len(set(categories)) != len(categories):
        raise BadApplicationError("A service declares at least one function, and each only once.")
    rates = service.error_rates
    if not (0 <= rates.false_match <= 1 and 0 <= rates.false_non_match <= 1):
        raise BadApplicationError("Error rates are fractions from 0 to 1.")
    if rates.basis != "declared":
        raise BadApplicationError("A provider's own error rates have the basis `declared`.")

"""What this authority asks of a well-formed application, on arrival and again at approval."""

from django.conf import settings

from bca.protocol.application import Application
from bca.protocol.messages import Category
from bca.services import manifests
from bca.services.manifests import UncertifiableError
from common.errors import SaysoError
from common.http import check_url

MAX_RETENTION_DAYS = 3 * 365 + 1  # Three years after last use, with a leap day.
MAX_METHOD_LENGTH = 2000
MAX_DESCRIPTION_BYTES = 48 * 1024  # As a manifest writes it, which can be longer than it was sent.


class ServiceIdTakenError(SaysoError):
    code = "service_id_taken"
    status = 409


def require_admissible(application: Application) -> None:
    """This looks nothing up and calls nowhere."""
    service = application.service
    if not service.id.isascii():  # It could pass for another's.
        raise UncertifiableError("A service's id must be ASCII.")
    if len(service.model_dump_json().encode()) > MAX_DESCRIPTION_BYTES:
        raise UncertifiableError(
            f"A service's description may take {MAX_DESCRIPTION_BYTES // 1024} KiB at most."
        )
    _require_own_id(application)
    check_url(service.location, allow_private=settings.SERVICES_ALLOW_PRIVATE)
    method = service.error_rates.method
    if not (method.strip() and method.isprintable() and len(method) <= MAX_METHOD_LENGTH):
        raise UncertifiableError(
            f"Say how the error rates were measured, in one line of up to {MAX_METHOD_LENGTH:,} "
            "characters."
        )
    if not service.function(Category.ERASE):
        raise UncertifiableError("A service must be able to erase.")
    for function in service.functions:
        for days in (function.audio_retention_days, function.model_retention_days):
            if not 0 <= days <= MAX_RETENTION_DAYS:
                raise UncertifiableError("A service may keep voice data for three years at most.")
    manifests.require_certifiable(service)


def _require_own_id(application: Application) -> None:
    """Consent and voiceprints attach to the id, so only its holder's key may change it."""
    try:
        issued = manifests.newest_manifest(application.service.id)
    except manifests.ManifestMissingError:
        return
    if issued.service.is_embedded:
        raise ServiceIdTakenError("That id belongs to this instance's own verifier.")
    if not application.continues(manifests.read_manifest(issued).service):
        raise ServiceIdTakenError(
            "That id is certified with another key, which has not endorsed this one."
        )

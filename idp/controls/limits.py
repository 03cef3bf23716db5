"""The retention policy's periods. The job, the public page and the terms of consent read these."""

from datetime import timedelta

from bca.protocol.manifest import ServiceDescription

VOICEPRINT = timedelta(days=3 * 365)  # After its last use, whatever a manifest says.
HISTORY = timedelta(days=3 * 365)  # Uses, ended consents, and their bodies in the log.


def voiceprint_retention(service: ServiceDescription) -> timedelta:
    return timedelta(days=min(service.model_retention_days, VOICEPRINT.days))

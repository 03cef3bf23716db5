"""The BCA's signed statement of what a service is and may do."""

from datetime import datetime
from typing import Any, Literal

from bca.protocol.messages import Category, Identifier, Message, Part, Sha256
from bca.protocol.signing import open_certified, thumbprint
from bca.protocol.trust import AUTHORITY_PREFIX, Roots

MAX_MANIFEST_BYTES = 128 * 1024

_AUDIENCE = "urn:sayso:consumers"


class Function(Part):
    category: Category
    data_access: Literal["raw_audio", "models_only"]
    audio_retention_days: int
    model_retention_days: int  # From the voiceprint's last use.
    adapts: bool = False  # Of `verify`: it keeps a login copy when a ticket names one.


class ErrorRates(Part):
    false_match: float
    false_non_match: float
    basis: Literal["measured_by_bca", "declared"]
    method: str


class MeasuredRates(ErrorRates):
    """What the BCA found through the protocol. Intervals are of 95%."""

    basis: Literal["measured_by_bca"] = "measured_by_bca"
    false_match_interval: tuple[float, float]
    false_non_match_interval: tuple[float, float]


class ServiceDescription(Part):
    """What a provider declares. A change to any of it needs a new manifest."""

    id: Identifier  # Stable: consent and voiceprints attach to it.
    name: str
    provider: str
    location: str  # A path alone means the host of the consumer that embeds the service.
    public_key: dict[str, Any]  # A JWK.
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]
    functions: tuple[Function, ...]
    engine: Identifier
    model_id: str  # A voiceprint made under another one cannot be scored.
    digest: Sha256  # Of code, models and thresholds. It detects drift and is not attestation.
    error_rates: ErrorRates
    spoof_checks: Literal["enforce", "observe"]

    @property
    def model_retention_days(self) -> int:
        return max(function.model_retention_days for function in self.functions)

    @property
    def adapts(self) -> bool:
        verify = self.function(Category.VERIFY)
        return bool(verify and verify.adapts)

    @property
    def key_id(self) -> str:
        return thumbprint(self.public_key)

    def function(self, category: Category) -> Function | None:
        return next((each for each in self.functions if each.category == category), None)


class Manifest(Message):
    typ = "sayso-manifest+jwt"

    aud: Identifier = _AUDIENCE
    service: ServiceDescription
    self_certified: bool  # One operator holds the keys of both the service and the BCA.
    inspection_sha256: Sha256 | None = None  # Of the report on which it was approved.
    revoked: tuple[str, ...] = ()  # Serials, in lower-case hexadecimal, that may send nothing more.
    measured_rates: MeasuredRates | None = None  # From the report that it names.

    @property
    def error_rates(self) -> ErrorRates:
        """The rates to show people. `service` keeps those that the provider declared."""
        return self.measured_rates or self.service.error_rates


def open_manifest(token: str, *, roots: Roots, now: datetime) -> Manifest:
    return open_certified(
        token, Manifest, roots=roots, role=AUTHORITY_PREFIX, audience=_AUDIENCE, now=now
    )

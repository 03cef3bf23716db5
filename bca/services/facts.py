"""A service's description in plain words, and what differs between two."""

import hashlib
import json
from dataclasses import dataclass

from bca.protocol.manifest import Function, MeasuredRates, ServiceDescription
from bca.protocol.rates import rates_in_words

_ACCESS = {"raw_audio": "hears recordings", "models_only": "voiceprints only"}


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    value: str
    is_code: bool = False


@dataclass(frozen=True, slots=True)
class Difference:
    label: str
    old: str
    new: str
    is_code: bool


def public_facts(service: ServiceDescription, measured: MeasuredRates | None = None) -> list[Fact]:
    """What someone who is asked for their voice would want to know."""
    declared = service.error_rates
    rates = measured or declared
    return [
        Fact("Provider", service.provider),
        Fact("Functions", "\n".join(map(_function, service.functions))),
        Fact("Retention", _retention(service)),
        Fact("Error rates", rates_in_words(rates)),
        Fact("Measured on", rates.method),
        *([Fact("Declared", f"{rates_in_words(declared)}\n{declared.method}")] if measured else []),
    ]


def technical_facts(service: ServiceDescription) -> list[Fact]:
    return [
        Fact("Engine", service.engine),
        Fact("Spoof checks", "Enforced" if service.spoof_checks == "enforce" else "Only observed"),
        Fact("Location", service.location, is_code=True),
        Fact("Service id", service.id, is_code=True),
        Fact("Digest", service.digest, is_code=True),
        Fact("Model", service.model_id, is_code=True),
        Fact("Key", service.key_id, is_code=True),
        Fact("Schemas", _sha256([service.input_schema, service.output_schema]), is_code=True),
    ]


def differences(old: ServiceDescription, new: ServiceDescription) -> list[Difference]:
    return [
        Difference(before.label, before.value, after.value, before.is_code)
        for before, after in zip(all_facts(old), all_facts(new), strict=True)
        if before != after
    ]


def all_facts(service: ServiceDescription) -> list[Fact]:
    return [Fact("Name", service.name), *public_facts(service), *technical_facts(service)]


def _function(function: Function) -> str:
    adapts = ", and can adapt a login copy with consent" if function.adapts else ""
    return f"{function.category.capitalize()}: {_ACCESS[function.data_access]}{adapts}"


def _retention(service: ServiceDescription) -> str:
    terms = {each.category: _kept(each) for each in service.functions}
    if len(set(terms.values())) == 1:
        return terms.popitem()[1]
    return "\n".join(f"{category.capitalize()}: {kept}" for category, kept in terms.items())


def _kept(function: Function) -> str:
    audio, model = function.audio_retention_days, function.model_retention_days
    recordings = f"Recordings are kept for {_days(audio)}" if audio else "No recording is kept"
    return f"{recordings}. A voiceprint is kept for {_days(model)} after its last use."


def _days(count: int) -> str:
    return f"{count:,} day{'' if count == 1 else 's'}"


def _sha256(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()

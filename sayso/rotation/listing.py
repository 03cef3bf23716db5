"""Every key of this home, with its state. Nothing secret."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from bca.protocol.evidence import key_id
from bca.protocol.signing import public_jwk
from sayso.instance import Instance, current_instance, instance_file
from sayso.rotation import data, secret, verifier_key
from sayso.rotation.records import is_whole_instance
from verifier.models import Identity

IN_USE, REPLACED, WAITING = "in use", "replaced", "waiting"


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    id: str
    state: str
    since: datetime | None = None
    until: datetime | None = None


def all_keys(now: datetime, *, with_former_certificates: bool) -> Iterator[Key]:
    instance = current_instance(instance_file())
    if is_whole_instance():
        yield from _certified(now, with_former=with_former_certificates)
        yield from _oidc(now)
        yield from _dispute()
        yield from _secret(instance)
    yield from _data(instance)
    yield from _verifier()


def _certified(now: datetime, *, with_former: bool) -> Iterator[Key]:
    from bca.authority.inventory import current_keys, former_keys

    for entry in (*current_keys(now), *(former_keys(now) if with_former else ())):
        held = entry.certificate
        until = held.revoked_at or held.expires_at
        yield Key(entry.name, held.serial, entry.state, held.issued_at, until)


def _oidc(now: datetime) -> Iterator[Key]:
    from idp.oidc.keys import PUBLISHED_AFTER, active_kid, newest_first

    active, until = active_kid(now), None
    for key in newest_first():
        since = key.signs_from or key.created_at
        state = IN_USE if key.kid == active else WAITING if since > now else REPLACED
        yield Key("oidc", key.kid, state, since, until)
        until = since + PUBLISHED_AFTER


def _dispute() -> Iterator[Key]:
    from voicesig.evidence.models import DisputeKey

    for place, key in enumerate(DisputeKey.objects.order_by("-created_at")):
        yield Key("dispute", key_id(key.jwk), REPLACED if place else IN_USE, key.created_at)


def _secret(instance: Instance) -> Iterator[Key]:
    since = _time(instance.rotated_at.get(secret.NAME))
    yield Key(secret.NAME, secret.key_id(instance.secret_key), IN_USE, since)
    for key, end in secret.still_accepted(instance).items():
        yield Key(secret.NAME, secret.key_id(key), REPLACED, until=_time(end))


def _data(instance: Instance) -> Iterator[Key]:
    newest, *former = map(data.key_id, instance.data_keys)
    state = "re-encrypting" if instance.reencrypting else IN_USE
    yield Key(data.NAME, newest, state, _time(instance.rotated_at.get(data.NAME)))
    yield from (Key(data.NAME, each, REPLACED) for each in former)


def _verifier() -> Iterator[Key]:
    held = Identity.objects.get()
    keys = {WAITING: held.next_key, IN_USE: held.private_key, REPLACED: held.previous_key}
    for state, key in keys.items():
        if key:
            yield Key(verifier_key.NAME, public_jwk(key)["kid"], state)


def _time(seconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None

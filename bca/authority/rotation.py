"""Replacing the authority's keys. Whatever an earlier key signed stands."""

from datetime import datetime

from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction

from bca.authority.issuance import (
    UNDER_THE_ROOT,
    as_issuer,
    can_sign,
    create_key,
    create_root,
    cross_certify,
    newest,
)
from bca.authority.lists import publish
from bca.authority.models import Certificate
from bca.authority.signals import consumer_key_wanted, roots_changed
from bca.pki import names
from bca.pki.keyfiles import RootKeys
from bca.pki.profiles import Role
from bca.staff import Staff

_UNDER_THE_ISSUING_KEY = (Role.MANIFEST_SIGNER, Role.AUDIT_SEAL, Role.LOG_SIGNER, Role.CONSUMER)

ROTATABLE = (Role.ROOT, *UNDER_THE_ROOT, *_UNDER_THE_ISSUING_KEY)


def key_name(role: str) -> str:
    """What commands, pages and the log call a role's key."""
    return role.replace("_", "-")


def log_rotation(name: str, key_id: str, *, by: Staff, now: datetime) -> None:
    by.log("key.rotate", key=name, key_id=key_id, now=now)


@transaction.atomic
def rotate(role: Role, *, by: Staff, root_keys: RootKeys = (), now: datetime) -> Certificate:
    """Replace a key, and with it every key of the authority that it had certified."""
    if role is Role.ROOT:
        as_issuer(newest(Role.ROOT))  # An offline root's successor needs a file: `rotate_root`.
        return rotate_root(by=by, now=now)
    if role is Role.CONSUMER:
        consumer_key_wanted.send(None, now=now)
    elif role is Role.ISSUING:
        cross = newest(Role.ISSUING).cross
        former_root = cross.issuer if cross and cross.counts(now) else None
        _replace_issuing(former_root, by=by, root_keys=root_keys, now=now)
    else:
        create_key(role, root_keys=root_keys, now=now)
    if role in UNDER_THE_ROOT:
        publish(newest(Role.ROOT), now, root_keys=root_keys)
    log_rotation(key_name(role), newest(role).serial, by=by, now=now)
    return newest(role)


@transaction.atomic
def rotate_root(
    *,
    by: Staff,
    root_keys: RootKeys = (),
    offline_key: ec.EllipticCurvePrivateKey | None = None,
    now: datetime,
) -> Certificate:
    """Start a new hierarchy. With `offline_key`, the new root's key is that, and is not stored."""
    former = newest(Role.ROOT)
    root = create_root(names.units_of(former.parsed.subject), offline_key=offline_key, now=now)
    log_rotation(key_name(Role.ROOT), root.serial, by=by, now=now)
    roots_changed.send(None)
    root_keys = [*root_keys, *([offline_key] if offline_key else [])]
    issuing = _replace_issuing(former, by=by, root_keys=root_keys, now=now)
    log_rotation(key_name(Role.ISSUING), issuing.serial, by=by, now=now)
    rotate(Role.TIMESTAMPER, by=by, root_keys=root_keys, now=now)
    return root


def _replace_issuing(
    former_root: Certificate | None, *, by: Staff, root_keys: RootKeys, now: datetime
) -> Certificate:
    issuing = create_key(Role.ISSUING, root_keys=root_keys, now=now)
    if former_root and former_root.counts(now) and can_sign(former_root, root_keys):
        cross_certify(issuing, former_root, root_keys=root_keys, now=now)
    for role in _UNDER_THE_ISSUING_KEY:
        rotate(role, by=by, now=now)
    return issuing

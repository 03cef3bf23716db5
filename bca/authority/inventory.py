"""The authority's keys as an officer sees them, and what needs attention in good time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bca.authority.issuance import DOCUMENT_KEYS_VALID_FOR, UNDER_THE_ROOT, is_online, newest
from bca.authority.models import Certificate
from bca.authority.offline import root_is_offline
from bca.authority.rotation import ROTATABLE, key_name
from bca.authority.wording import WORDING
from bca.pki.profiles import Role

_NOTICE = timedelta(days=365)
_FORMER_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Entry:
    certificate: Certificate
    name: str
    title: str
    purpose: str
    if_rotated: str
    if_revoked: str
    state: str  # In use, offline, replaced, expired or revoked.
    needs_root_file: bool  # To replace it.


def describe(certificate: Certificate, now: datetime) -> Entry:
    role = Role(certificate.role)
    if certificate.revoked_at:
        state = "revoked"
    elif certificate.expires_at <= now:
        state = "expired"
    elif role in ROTATABLE and certificate != newest(role):
        state = "replaced"
    else:
        state = "offline" if role is Role.ROOT and not is_online(certificate) else "in use"
    needs_root_file = role in (Role.ROOT, *UNDER_THE_ROOT) and root_is_offline()
    return Entry(certificate, key_name(role), *WORDING[role], state, needs_root_file)


def current_keys(now: datetime) -> list[Entry]:
    return [describe(newest(role), now) for role in ROTATABLE]


def former_keys(now: datetime) -> list[Entry]:
    """The newest of those no longer in use, with any cross-certificates."""
    held = Certificate.objects.filter(role__in=(*ROTATABLE, Role.CROSS))
    former = held.exclude(pk__in=[newest(role).pk for role in ROTATABLE]).order_by("-issued_at")
    return [describe(each, now) for each in former[:_FORMER_SHOWN]]


def warnings(now: datetime) -> list[str]:
    """Name what will not renew itself, a year before new documents would get under 20 years."""
    offline, found = root_is_offline(), []
    for role in (Role.ROOT, Role.ISSUING, *([Role.TIMESTAMPER] if offline else [])):
        certificate = newest(role)
        due = certificate.expires_at - DOCUMENT_KEYS_VALID_FOR
        if now < due - _NOTICE:
            continue
        command = f"sayso keys rotate {key_name(role)}{' --root-key FILE' if offline else ''}"
        found.append(
            f"The {WORDING[role].title.lower()} expires on {certificate.expires_at:%Y-%m-%d}. "
            f"Documents signed after {due:%Y-%m-%d} get less than 20 years in PDF readers. "
            f"Run `{command}`."
        )
        if role is Role.ROOT:  # Which replaces the others.
            break
    cross = newest(Role.ISSUING).cross
    if cross and cross.counts(now):
        found.append(
            f"The root has changed. Give every remote verifier and auditor the new root.pem by "
            f"{cross.expires_at:%Y-%m-%d}, when the former root stops vouching for the new keys."
        )
    return found

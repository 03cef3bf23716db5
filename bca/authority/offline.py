"""Moving the root's key between the database and a file that the operator keeps elsewhere."""

from datetime import datetime
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction

from bca.authority.issuance import RootOfflineError, as_issuer, is_online, key_among, newest
from bca.authority.lists import publish
from bca.authority.models import AuthorityKey, Certificate
from bca.authority.rotation import rotate_root
from bca.pki.keyfiles import MAX_FILE_BYTES, BadRootKeyError, RootKeys, lock_keys, unlock_keys
from bca.pki.profiles import Role
from bca.staff import OPERATOR
from common.secret_files import write_secret


def root_is_offline() -> bool:
    return not is_online(newest(Role.ROOT))


def open_root_file(path: Path, passphrase: str) -> RootKeys:
    keys = _read(path, passphrase)
    if not any(key_among(keys, root) for root in _roots()):
        raise BadRootKeyError(f"{path} holds no root key of this instance.")
    return keys


def take_offline(path: Path, passphrase: str, *, now: datetime) -> None:
    """Remove each root's key from the database, once the file is known to hold it."""
    if root_is_offline():
        raise RootOfflineError("The root is already offline.")
    roots = [root for root in _roots() if is_online(root)]
    keys = _write(path, [as_issuer(root).key for root in roots], passphrase)
    with transaction.atomic():
        AuthorityKey.objects.filter(certificate__in=roots).delete()
        for root in roots:
            publish(root, now, root_keys=keys)  # Signed with what was read back.
        OPERATOR.log("root.take_offline", serial=roots[0].serial, now=now)


@transaction.atomic
def bring_online(root_keys: RootKeys, *, now: datetime) -> None:
    if not root_is_offline():
        raise BadRootKeyError("The root is already online.")
    as_issuer(newest(Role.ROOT), root_keys)
    for root in _roots():
        if key := key_among(root_keys, root):
            pem = key.private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            AuthorityKey.objects.get_or_create(certificate=root, defaults={"private_key": pem})
    OPERATOR.log("root.bring_online", serial=newest(Role.ROOT).serial, now=now)


def rotate_offline_root(
    path: Path, passphrase: str, *, root_keys: RootKeys, now: datetime
) -> Certificate:
    """The new file also holds the former roots' keys, which alone can add to their lists."""
    new_key = ec.generate_private_key(ec.SECP256R1())
    new_key, *former = _write(path, [new_key, *root_keys], passphrase)
    return rotate_root(by=OPERATOR, root_keys=former, offline_key=new_key, now=now)


def _roots() -> list[Certificate]:
    return list(Certificate.objects.filter(role=Role.ROOT).order_by("-issued_at"))


def _read(path: Path, passphrase: str) -> RootKeys:
    with path.open("rb") as file:
        return unlock_keys(file.read(MAX_FILE_BYTES + 1), passphrase)


def _write(path: Path, keys: RootKeys, passphrase: str) -> RootKeys:
    """Return the keys as they come back from the disk."""
    try:
        write_secret(path, lock_keys(keys, passphrase))
    except FileExistsError:
        raise BadRootKeyError(f"{path} exists, and a key file is never overwritten.") from None
    except OSError as error:
        raise BadRootKeyError(f"{path} cannot be written: {error.strerror}.") from None
    read_back = _read(path, passphrase)
    if [key.private_numbers() for key in read_back] != [key.private_numbers() for key in keys]:
        raise BadRootKeyError(f"{path} does not hold what was written. Nothing has changed.")
    return read_back

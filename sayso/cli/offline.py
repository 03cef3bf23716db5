"""What the commands that check files offline share: the trusted roots and the three results."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sayso.cli.refusals import Refusal

if TYPE_CHECKING:
    from cryptography import x509

EXIT_CODES = {"valid": 0, "invalid": 1, "indeterminate": 2}
MAX_PEM_BYTES = 2**20

_COLOURS = {"valid": "green", "invalid": "red", "indeterminate": "yellow"}

a_file = click.Path(dir_okay=False, path_type=Path)


def coloured(status: str) -> str:
    return click.style(status, fg=_COLOURS[status], bold=True)


def read_start(path: Path, max_bytes: int) -> bytes:
    """Return one byte more than the limit, if the file has it."""
    with path.open("rb") as file:
        return file.read(max_bytes + 1)


def read_roots(paths: tuple[Path, ...]) -> list["x509.Certificate"]:
    return [root for path in paths for root in _roots_in(path)]


def _roots_in(path: Path) -> list["x509.Certificate"]:
    from cryptography import x509

    content = read_start(path, MAX_PEM_BYTES)
    try:
        if b"-----BEGIN" in content:
            return x509.load_pem_x509_certificates(content)
        return [x509.load_der_x509_certificate(content)]
    except (ValueError, x509.InvalidVersion):
        raise Refusal(f"{path} is not a certificate. --trust takes the root.pem.") from None

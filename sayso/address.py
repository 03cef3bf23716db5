"""The address at which people and applications reach this instance."""

import os
import re
from dataclasses import dataclass

from common.errors import SaysoError


class ConfigurationError(SaysoError):
    code = "bad_configuration"


@dataclass(frozen=True, slots=True)
class Address:
    url: str  # The OpenID issuer, byte for byte.
    host: str
    port: int  # Where the server listens. A public instance has a proxy in front of it.
    is_local: bool


def public_address() -> Address:
    port = os.environ.get("PORT") or "8000"
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise ConfigurationError(f"PORT must be a number from 1 to 65535, not {port!r}.")
    if not (url := os.environ.get("SAYSO_URL")):
        return Address(f"http://localhost:{int(port)}", "localhost", int(port), is_local=True)
    url = url.strip().lower().removesuffix("/").removesuffix(":443")
    if not (parts := re.fullmatch(r"https://([a-z0-9.-]+)(:\d+)?", url)):
        raise ConfigurationError(
            "SAYSO_URL must use HTTPS and have no path, like https://id.example.com. "
            "Unset it to run on localhost."
        )
    return Address(url, parts[1], int(port), is_local=False)

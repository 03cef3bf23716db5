"""The one way out: a POST to an address that someone else chose, under guard.

The name is resolved once, and the connection goes to an address that was checked, so a second
answer from DNS changes nothing. No redirect is followed and no proxy is used.
"""

import socket
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx

from common.errors import SaysoError

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Some versions of Python call these global. The last two tunnel to any IPv4 address.
_NOT_GLOBAL = [
    ip_network(block) for block in ("192.0.0.0/24", "3fff::/20", "2001::/23", "2002::/16")
]


class OutboundError(SaysoError):
    status = 502


class BadUrlError(OutboundError):
    code = "bad_url"
    status = 400


class PrivateAddressError(OutboundError):
    code = "private_address"
    status = 400


class UnreachableError(OutboundError):
    code = "unreachable"


class TooSlowError(UnreachableError):
    code = "too_slow"


class AnswerTooLargeError(OutboundError):
    code = "answer_too_large"

    def __init__(self, message: str, *, answer_status: int) -> None:
        super().__init__(message)
        self.answer_status = answer_status  # For callers to whom the body does not matter.


class Reach(Enum):
    PUBLIC = auto()
    PRIVATE = auto()  # Only if the operator allows it.
    NEVER = auto()  # Nobody's server. Clouds hand out credentials at link-local addresses.


@dataclass(frozen=True, slots=True)
class Answer:
    status: int  # Any status, a redirect's included.
    content: bytes


def classify(address: IPv4Address | IPv6Address) -> Reach:
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if address.is_link_local or address.is_multicast or address.is_unspecified:
        return Reach.NEVER
    is_global = address.is_global and (address.version == 4 or address in _GLOBAL_UNICAST)
    if is_global and not any(address in block for block in _NOT_GLOBAL):
        return Reach.PUBLIC
    return Reach.PRIVATE


def check_url(url: str, *, allow_private: bool) -> httpx.URL:
    """Refuse what is wrong on its face. What a name stands for is checked at each `post`."""
    try:
        parsed = httpx.URL(url)
        host = parsed.host
        parsed.raw_host.decode("ascii").encode("idna")  # As the resolver will.
    except (httpx.InvalidURL, ValueError):
        raise BadUrlError("That is not a web address.") from None
    has_valid_port = parsed.port is None or 0 < parsed.port < 2**16
    if parsed.scheme not in ("http", "https") or not host or not has_valid_port:
        raise BadUrlError("That is not a web address.")
    if parsed.userinfo:
        raise BadUrlError("The address may not hold a user name or password.")
    with suppress(ValueError):
        _require_allowed(ip_address(host), host, allow_private=allow_private)
    return parsed


def post(
    url: str,
    *,
    content: bytes,
    headers: Mapping[str, str],
    allow_private: bool,
    max_bytes: int,
    timeout_s: float,
) -> Answer:
    """Post, and return the answer. `timeout_s` covers everything from DNS to the last byte."""
    deadline = time.monotonic() + timeout_s
    target = check_url(url, allow_private=allow_private)
    too_slow = TooSlowError(f"{target.host} did not answer within {timeout_s:g} seconds.")
    try:
        addresses = _resolve(target, timeout_s=timeout_s)
        for address in addresses:
            _require_allowed(ip_address(address), target.host, allow_private=allow_private)
        request = httpx.Request("POST", target, content=content, headers=headers)
        answer = _exchange_with_any(addresses, request, max_bytes=max_bytes, deadline=deadline)
    except (TimeoutError, httpx.TimeoutException):
        raise too_slow from None
    except (OSError, httpx.HTTPError) as error:
        if time.monotonic() >= deadline:
            raise too_slow from None
        raise UnreachableError(f"{target.host} {_what_happened(error)}.") from error
    # A body that ends when the connection does looks whole after we have cut it.
    if time.monotonic() >= deadline:
        raise too_slow
    return answer


def _require_allowed(address: IPv4Address | IPv6Address, host: str, *, allow_private: bool) -> None:
    reach = classify(address)
    if reach is Reach.NEVER or (reach is Reach.PRIVATE and not allow_private):
        raise PrivateAddressError(f"{host} is a private address, which this instance may not call.")


def _resolve(target: httpx.URL, *, timeout_s: float) -> list[str]:
    found: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            entries = socket.getaddrinfo(target.raw_host, None, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(entry[4][0]) for entry in entries)))
        except OSError as error:
            found.set_exception(error)

    # The resolver takes no time limit, so it gets a thread that can be left behind.
    threading.Thread(target=look_up, daemon=True, name="resolve").start()
    return found.result(timeout_s)


def _exchange_with_any(
    addresses: list[str], request: httpx.Request, *, max_bytes: int, deadline: float
) -> Answer:
    *others, last = addresses
    for address in others:
        # Nothing was sent yet. A dead address gets half the time, which leaves some for the next.
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return _exchange(address, request, max_bytes, deadline, connect_share=0.5)
    return _exchange(last, request, max_bytes, deadline, connect_share=1)


def _exchange(
    address: str, request: httpx.Request, max_bytes: int, deadline: float, *, connect_share: float
) -> Answer:
    if (left_s := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    with ExitStack() as stack:

        def on_event(name: str, details: dict[str, Any]) -> None:
            if name == "connection.connect_tcp.complete":
                _cut_at(deadline, details["return_value"].get_extra_info("socket"), stack)

        # A bare transport knows nothing of redirects, cookies or the environment's proxies.
        transport = stack.enter_context(httpx.HTTPTransport(verify=_tls_context()))
        response = transport.handle_request(
            httpx.Request(
                "POST",
                request.url.copy_with(host=address),
                content=request.content,
                # `Host` and the certificate's name stay those of the URL.
                headers={**request.headers, "accept-encoding": "identity"},
                extensions={
                    "sni_hostname": request.url.raw_host.decode("ascii"),
                    "timeout": httpx.Timeout(left_s, connect=left_s * connect_share).as_dict(),
                    "trace": on_event,
                },
            )
        )
        body = bytearray()
        for chunk in response.iter_raw():  # Raw, so that nothing is ever decompressed.
            body += chunk
            if len(body) > max_bytes:
                raise AnswerTooLargeError(
                    f"{request.url.host} answered with more than {max_bytes:,} bytes.",
                    answer_status=response.status_code,
                )
        return Answer(response.status_code, bytes(body))


def _cut_at(deadline: float, connection: socket.socket, stack: ExitStack) -> None:
    """End the connection on time. httpx limits each read, which a trickle of bytes outlasts."""
    handle = stack.enter_context(connection.dup())  # TLS takes the original's descriptor away.

    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), cut)
    timer.daemon = True
    timer.start()
    stack.callback(timer.join)
    stack.callback(timer.cancel)


@cache
def _tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # Mozilla's roots, or those in SSL_CERT_FILE.


def _what_happened(error: Exception) -> str:
    """Name the cause in our own words, as the library's can quote the other side."""
    if isinstance(error, socket.gaierror):
        return "was not found in DNS"
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "has no valid TLS certificate for that name"
    if isinstance(error, httpx.ConnectError):
        return "did not accept the connection"
    return "broke off, or did not answer in HTTP"

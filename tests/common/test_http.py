"""Every connection here is to a mock on loopback. Other addresses are only ever classified."""

import gzip
import socket
import ssl
import threading
import time
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st

from common import http
from common.http import Reach
from tests.support.receivers import answer, receiving


def post(url, **changes):
    usual = {"headers": {"X-Note": "hi"}, "allow_private": True, "max_bytes": 1000, "timeout_s": 5}
    return http.post(url, content=b"hello", **usual | changes)


@pytest.fixture
def dns(monkeypatch):
    """Resolve every name under .test to the mocks' address, and record the look-ups."""
    real, asked = socket.getaddrinfo, []

    def resolve(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name != "127.0.0.1":
            asked.append(name)
            if not name.endswith(".test"):
                raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return asked


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server context for hooks.test, whose certificate the client trusts."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=mock")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "mock.pem"
    path.write_bytes(
        certificate.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    http._tls_context.cache_clear()
    yield context
    http._tls_context.cache_clear()


@pytest.mark.parametrize(
    ("reach", "addresses"),
    [
        (Reach.PUBLIC, "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 64:ff9b::808:808"),
        (Reach.PRIVATE, "127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 0.0.0.1"),
        (Reach.PRIVATE, "192.0.0.192 198.18.0.1 203.0.113.1 240.0.0.1 255.255.255.255"),
        (Reach.PRIVATE, "::1 fd00::1 fec0::1 ::7f00:1 2002:7f00:1:: 2001::1 64:ff9b:1::1"),
        (Reach.NEVER, "169.254.0.1 fe80::1 0.0.0.0 :: 224.0.0.1 ff02::1 ::ffff:169.254.0.1"),
    ],
)
def test_addresses_are_classified_as_their_registries_say(reach, addresses):
    for address in addresses.split():
        assert http.classify(ip_address(address)) is reach, address


@given(st.ip_addresses(v=4), st.sampled_from(["::ffff:", "64:ff9b::"]))
def test_an_ipv4_address_is_the_same_when_written_as_ipv6(address, prefix):
    assert http.classify(IPv6Address(f"{prefix}{address}")) is http.classify(address)


@pytest.mark.parametrize(
    "url",
    [
        *("", "hooks.test", "ftp://hooks.test", "file:///a", "http://", "http://a..test"),
        *("http://a.test:0", "http://a.test:65536", "http://a.test/\n", "http://xn--.test"),
        "http://user:password@hooks.test",
    ],
)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(http.BadUrlError):
        http.check_url(url, allow_private=True)


@given(st.text())
def test_any_text_is_an_address_or_is_refused(text):
    try:
        assert http.check_url(f"https://{text}", allow_private=False).host
    except http.OutboundError:
        return


def test_a_post_arrives_and_its_answer_comes_back():
    with receiving(answer(418, b"tea")) as server:
        assert post(f"{server.url}/in?a=1") == http.Answer(418, b"tea")
    [got] = server.received
    assert (got.path, got.headers["X-Note"], got.body) == ("/in?a=1", "hi", b"hello")


@pytest.mark.parametrize("host", ["127.0.0.1", "hooks.test", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_not_called_unless_allowed(dns, host):
    with receiving() as server, pytest.raises(http.PrivateAddressError):
        post(f"http://{host}:{server.server_port}", allow_private=False)
    assert server.received == []


def test_the_name_is_resolved_once_and_still_names_the_host(dns, tls):
    with receiving(tls=tls) as server:
        assert post(f"https://hooks.test:{server.server_port}").status == 200
    assert dns == ["hooks.test"]
    assert server.received[0].headers.get_all("Host") == [f"hooks.test:{server.server_port}"]


@pytest.mark.parametrize("host", ["other.test", "127.0.0.1"])
def test_a_certificate_for_another_name_is_refused(dns, tls, host):
    with receiving(tls=tls) as server, pytest.raises(http.UnreachableError, match="certificate"):
        post(f"https://{host}:{server.server_port}")
    assert server.received == []


def test_an_unknown_name_and_a_closed_port_are_unreachable(dns):
    with pytest.raises(http.UnreachableError, match="DNS"):
        post("http://nowhere.invalid")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(http.UnreachableError, match="did not accept"):
            post(f"http://127.0.0.1:{not_listening.getsockname()[1]}")


def test_neither_a_redirect_nor_a_proxy_leads_elsewhere(monkeypatch):
    with receiving() as elsewhere, receiving(answer(307, Location=elsewhere.url)) as server:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert post(server.url).status == 307
    assert elsewhere.received == []


@pytest.mark.parametrize("location", ["http://[", "http://a.test:port", "http://xn--.test"])
def test_a_redirect_to_nonsense_is_still_just_an_answer(location):
    with receiving(answer(302, Location=location)) as server:
        assert post(server.url).status == 302


def test_an_answer_is_capped_and_never_decompressed():
    with receiving(answer(200, bytes(1000))) as server:
        assert len(post(server.url).content) == 1000
        with pytest.raises(http.AnswerTooLargeError):
            post(server.url, max_bytes=999)
        packed = gzip.compress(bytes(500_000))
        server.reply = answer(200, packed, Content_Encoding="gzip")
        assert post(server.url).content == packed


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_trickle_of_bytes_does_not_outlast_the_time_limit(dns, tls, scheme, opening):
    def trickle(handler):
        handler.wfile.write(opening)
        while not handler.server.closing.wait(0.05):
            handler.wfile.write(b"x")

    with receiving(trickle, tls=tls if scheme == "https" else None) as server:
        started = time.monotonic()
        with pytest.raises(http.TooSlowError):
            post(f"{scheme}://hooks.test:{server.server_port}", timeout_s=0.3)
        assert time.monotonic() - started < 3


def test_a_silent_resolver_does_not_outlast_the_time_limit(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: over.wait(10) and [])
    with pytest.raises(http.TooSlowError):
        post("http://hooks.test", timeout_s=0.1)
    over.set()


def test_an_answer_that_is_not_http_is_not_quoted():
    with (
        receiving(lambda handler: handler.wfile.write(b"SECRET banner\r\n\r\n")) as server,
        pytest.raises(http.UnreachableError) as refusal,
    ):
        post(server.url)
    assert "SECRET" not in str(refusal.value)

import shutil
from datetime import timedelta

import pytest
from asn1crypto import tsp
from cryptography.hazmat.primitives.serialization import Encoding

from bca.authority.issuance import root_certificate
from tests.support import pki
from tests.support.receivers import answer, receiving
from tests.voicesig.pades.outside_authority import OutsideAuthority
from tests.voicesig.pades.peers import pyhanko_says
from voicesig import pades
from voicesig.pades import Status, TimestampUnavailableError
from voicesig.trust import current_trust, trusted_roots

pytestmark = [
    pytest.mark.usefixtures("instance"),
    pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed"),
]


@pytest.fixture
def tsa(settings, tmp_path):
    with receiving() as server:
        settings.TSA_URL, settings.TSA_ROOT = server.url, str(tmp_path / "tsa-root.pem")
        yield OutsideAuthority(server, tmp_path)


def signing():
    """Return a function that tries to complete one and the same signature."""
    pdf, holder = pki.original(["A"]), pki.certified()
    prepared = pki.prepare(pdf, "A", holder, pki.binding_to(pdf))
    value = holder.sign(prepared.to_sign)
    return lambda: pades.complete(pdf, prepared, value, current_trust(pki.now()))


def status(pdf, roots=None):
    return pades.validate(pdf, roots=roots or trusted_roots(), now=pki.now()).status


def test_its_timestamps_validate_offline_for_whoever_trusts_its_root(tsa, wait):
    pdf = pades.archive(signing()(), current_trust(pki.now()))
    assert [each.path for each in tsa.server.received] == ["/", "/status", "/"]
    assert tsa.server.received[0].headers["Content-Type"] == "application/timestamp-query"
    assert status(pdf) is Status.VALID
    assert pyhanko_says(pdf, trusted_roots()) == ["OK"]
    assert status(pdf, [root_certificate()]) is Status.INDETERMINATE
    wait(days=3653)
    assert status(pdf) is Status.VALID
    assert len(tsa.server.received) == 3


def test_while_it_is_down_nothing_is_signed_and_the_same_signature_succeeds_later(tsa):
    complete = signing()
    for outage in (answer(503), lambda handler: handler.connection.close()):
        tsa.server.reply = outage
        with pytest.raises(TimestampUnavailableError):
            complete()
    tsa.serve(tsa.reply)
    assert status(complete()) is Status.VALID


def test_a_signature_without_its_document_timestamp_is_never_returned(tsa):
    tsa.serve(lambda query: tsa.reply(query) if len(tsa.server.received) == 1 else b"")
    with pytest.raises(TimestampUnavailableError):
        signing()()


def asking(**changes):
    def reply(tsa, query):
        query = tsp.TimeStampReq({**tsp.TimeStampReq.load(query).native, **changes})
        return tsa.reply(query.dump())

    return reply


def with_a_broken_signature(tsa, query):
    reply = tsa.reply(query)
    return reply[:-1] + bytes([reply[-1] ^ 1])


def imprint(algorithm, size):
    return {"hash_algorithm": {"algorithm": algorithm}, "hashed_message": bytes(size)}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda *_: b"<html>Try later</html>", "gave no timestamp"),
        (lambda tsa, query: tsa.reply(query)[:500], "gave no timestamp"),
        (asking(message_imprint=imprint("sha512", 64)), "gave no timestamp"),  # It refuses.
        (asking(nonce=1), "another request"),
        (asking(message_imprint=imprint("sha256", 32)), "other bytes"),
        (asking(cert_req=False), "cannot be read"),
        (with_a_broken_signature, "not made by the key"),
    ],
)
def test_a_bad_token_is_refused_with_its_cause(tsa, reply, cause):
    tsa.serve(lambda query: reply(tsa, query))
    with pytest.raises(TimestampUnavailableError, match=cause):
        signing()()


def test_a_token_from_a_wrong_clock_is_refused(tsa, wait):
    wait(minutes=10)  # OpenSSL's clock stays behind.
    with pytest.raises(TimestampUnavailableError, match="five minutes"):
        signing()()


def test_a_revoked_authority_is_refused(tsa):
    tsa.revoked_at = pki.now() - timedelta(hours=1)
    with pytest.raises(TimestampUnavailableError, match="revoked"):
        signing()()


def test_an_authority_under_another_root_is_refused_and_its_responder_is_not_called(tsa, tmp_path):
    (tmp_path / "tsa-root.pem").write_bytes(pki.Office().roots[0].public_bytes(Encoding.PEM))
    with pytest.raises(TimestampUnavailableError, match="No trusted root"):
        signing()()
    assert [each.path for each in tsa.server.received] == ["/"]


def test_an_authority_with_no_responder_needs_a_current_list(tsa, settings, tmp_path):
    tsa = OutsideAuthority(tsa.server, tmp_path, has_responder=False)
    complete, crl = signing(), tmp_path / "tsa.crl"
    settings.TSA_CRLS = [str(crl)]
    with pytest.raises(TimestampUnavailableError, match="SAYSO_TSA_CRLS"):
        complete()
    crl.write_bytes(tsa.crl(age=timedelta(days=2)))
    with pytest.raises(TimestampUnavailableError, match="no current"):
        complete()
    crl.write_bytes(tsa.crl())
    pdf = complete()
    assert (status(pdf), pyhanko_says(pdf, trusted_roots())) == (Status.VALID, ["OK"])


def test_a_url_without_a_root_is_refused_and_never_falls_back_to_our_own(tsa, settings):
    settings.TSA_ROOT = ""
    with pytest.raises(TimestampUnavailableError, match="SAYSO_TSA_ROOT"):
        signing()()
    assert tsa.server.received == []


def test_the_authority_may_change_between_two_signers(tsa, settings):
    pdf = pki.original()
    binding = pki.binding_to(pdf)
    for field, url in zip(pki.FIELDS, [tsa.server.url, ""], strict=True):
        settings.TSA_URL = url
        pdf = pki.sign(pdf, field, pki.certified(), current_trust(pki.now()), binding)
    pdf = pades.archive(pdf, current_trust(pki.now()))
    assert (status(pdf), pyhanko_says(pdf, trusted_roots())) == (Status.VALID, ["OK", "OK"])

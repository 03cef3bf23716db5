"""Everything is judged as of the timestamp. These use the instance's own BCA."""

from datetime import timedelta

import pytest
from cryptography.x509 import ReasonFlags

from bca.authority.issuance import root_certificate, timestamp_authority
from bca.authority.revocation import revoke
from tests.support import pki
from tests.voicesig.pades.peers import pyhanko_says
from voicesig import pades
from voicesig.pades import Status
from voicesig.trust import current_trust

pytestmark = pytest.mark.usefixtures("instance")


class Contract:
    def __init__(self):
        self.pdf = pki.original()
        self.binding = pki.binding_to(self.pdf)
        self.holders = []

    def sign(self):
        field, holder = pki.FIELDS[len(self.holders)], pki.certified()
        self.pdf = pki.sign(self.pdf, field, holder, current_trust(pki.now()), self.binding)
        self.holders.append(holder)

    def archive(self):
        self.pdf = pades.archive(self.pdf, current_trust(pki.now()))

    def revoke_first(self, reason, since=None):
        revoke(self.holders[0].chain[0].serial_number, reason, now=pki.now(), since=since)

    def report(self, *, with_todays_lists=True):
        crls = current_trust(pki.now()).crls if with_todays_lists else ()
        return pades.validate(self.pdf, roots=[root_certificate()], crls=crls, now=pki.now())

    def pyhanko(self, **more):
        return pyhanko_says(self.pdf, [root_certificate()], **more)


@pytest.fixture
def contract(wait):
    contract = Contract()
    contract.sign()
    wait(hours=2)
    contract.sign()
    contract.archive()
    return contract


def test_it_is_valid_ten_years_on_with_nothing_but_the_root(contract, wait):
    signed_at = [each.signed_at for each in contract.report().signatures]
    wait(days=3653)
    for lists in (False, True):
        report = contract.report(with_todays_lists=lists)
        assert report.status is Status.VALID
        assert [each.signed_at for each in report.signatures] == signed_at
    assert contract.pyhanko() == ["OK", "OK"]


def test_it_is_valid_after_its_signers_certificates_have_expired(contract, wait):
    wait(days=30 * 365)
    assert contract.holders[0].chain[0].not_valid_after_utc < pki.now()
    assert contract.report().status is Status.VALID


@pytest.mark.parametrize("reason", [ReasonFlags.superseded, ReasonFlags.key_compromise])
def test_a_later_revocation_changes_nothing(contract, wait, reason):
    wait(days=30)
    contract.revoke_first(reason)
    for days in (1, 3653):
        wait(days=days)
        assert contract.report().status is Status.VALID
        assert contract.pyhanko() == ["OK", "OK"]
        todays = current_trust(pki.now()).crls
        assert contract.pyhanko(crls=todays, retroactive=True) == ["OK", "OK"]


def test_a_compromise_dated_before_the_timestamp_voids_that_signature_alone(contract, wait):
    signed_at = contract.report().signatures[0].signed_at
    wait(days=30)
    contract.revoke_first(ReasonFlags.key_compromise, since=signed_at - timedelta(seconds=1))
    report = contract.report()
    assert report.status is Status.INVALID
    assert [each.status for each in report.signatures] == [Status.INVALID, Status.VALID]
    assert "key compromise" in report.signatures[0].reasons[0]
    first, second = contract.pyhanko(crls=current_trust(pki.now()).crls, retroactive=True)
    assert (first != "OK", second) == (True, "OK")
    assert contract.report(with_todays_lists=False).status is Status.VALID  # The PDF cannot know.


def test_a_compromise_dated_after_the_timestamp_does_not(contract, wait):
    signed_at = contract.report().signatures[0].signed_at
    wait(days=30)
    contract.revoke_first(ReasonFlags.key_compromise, since=signed_at + timedelta(seconds=1))
    assert contract.report().status is Status.VALID


@pytest.mark.parametrize("revoked_after_s", [3, 86_400, 30 * 86_400])
def test_a_signature_outlasts_its_certificate_while_another_is_awaited(wait, revoked_after_s):
    contract = Contract()
    contract.sign()
    wait(seconds=revoked_after_s)
    contract.revoke_first(ReasonFlags.superseded)
    wait(days=300)
    contract.sign()
    contract.archive()
    for days in (0, 3653):
        wait(days=days)
        assert contract.report().status is Status.VALID
        assert contract.pyhanko() == ["OK", "OK"]


def test_a_document_with_a_voided_signature_is_not_finished(contract):
    contract.revoke_first(ReasonFlags.key_compromise, since=pki.now() - timedelta(days=1))
    with pytest.raises(pades.UnsignableError, match="Signer1 does not stand"):
        contract.archive()


def test_archiving_adds_a_timestamp_only_once_the_last_is_old(contract, wait):
    before = contract.pdf
    contract.archive()
    assert contract.pdf == before
    wait(days=10 * 365)  # By now the authority has a new key.
    contract.archive()
    report = contract.report(with_todays_lists=False)
    assert report.status is Status.VALID
    assert pki.now() - report.archived_at < timedelta(hours=1)
    assert contract.pyhanko() == ["OK", "OK"]


@pytest.mark.parametrize(
    ("reason", "status"),
    [(ReasonFlags.superseded, Status.VALID), (ReasonFlags.key_compromise, Status.INDETERMINATE)],
)
def test_timestamps_stand_unless_their_key_may_have_been_stolen(contract, wait, reason, status):
    wait(days=1)
    revoke(timestamp_authority(pki.now()).certificate.serial_number, reason, now=pki.now())
    wait(days=1)
    assert contract.report().status is status
    later = Contract()
    later.sign()
    assert later.report().signatures[0].status is Status.VALID


def test_under_a_foreign_root_or_none_it_is_indeterminate(contract):
    foreign = pki.Office().roots
    for roots in (foreign, []):
        report = pades.validate(contract.pdf, roots=roots, now=pki.now())
        assert {report.status, *(each.status for each in report.signatures)} == {"indeterminate"}
        assert "No trusted root" in report.signatures[0].reasons[0]
    assert "OK" not in pyhanko_says(contract.pdf, foreign)


def test_a_list_that_the_issuer_did_not_sign_revokes_nothing(contract):
    contract.revoke_first(ReasonFlags.key_compromise, since=pki.now() - timedelta(days=1))
    genuine = current_trust(pki.now()).crls[-1]
    forged = genuine[:-1] + bytes([genuine[-1] ^ 1])
    for crl, status in {genuine: "invalid", forged: "valid", b"junk": "valid"}.items():
        report = pades.validate(contract.pdf, roots=[root_certificate()], crls=[crl], now=pki.now())
        assert report.status == status


def test_a_timestamp_in_the_future_is_indeterminate(contract):
    yesterday = pki.now() - timedelta(days=1)
    report = pades.validate(contract.pdf, roots=[root_certificate()], now=yesterday)
    assert report.status is Status.INDETERMINATE

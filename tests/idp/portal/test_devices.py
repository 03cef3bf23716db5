from datetime import timedelta

import pytest
from cryptography import x509
from django.utils import timezone

from bca.authority.models import Certificate
from bca.authority.revocation import revoke
from idp.accounts.browsers import describe, forget_old_browsers
from idp.accounts.models import BrowserSession
from tests.idp.portal.people import is_signed_in, mails, post
from tests.support import signing
from tests.support.journeys import PASSWORD, sign_in, sign_up
from voicesig.keys.certificates import certificate_for, revoke_certificates
from voicesig.keys.models import SignerCertificate, SignerKey


def sessions_listed(visitor):
    visitor.open("/portal/devices/")
    return visitor.text.count("Last seen")


def test_one_session_can_be_ended_and_then_all_the_others(ada):
    first, second = sign_in(), sign_in()
    assert sessions_listed(ada) == 3
    ada.press("End session")
    assert [is_signed_in(each) for each in (ada, first, second)] == [True, True, False]
    third = sign_in()
    sessions_listed(ada)
    ada.press("End all other sessions")
    assert [is_signed_in(each) for each in (ada, first, third)] == [True, False, False]


def test_nobody_ends_another_persons_session(ada):
    path = f"/portal/devices/{BrowserSession.objects.get().pk}/sign-out"
    assert post(sign_up("eve@example.com"), path).status_code == 404
    assert is_signed_in(ada)


def test_browsers_leave_the_list_however_their_sessions_end(ada, wait):
    leaver, _ = sign_in(), sign_in()
    leaver.press("Sign out")
    assert sessions_listed(ada) == 2
    ada.open("/accounts/password/change/")
    new = "another long and unusual one"
    ada.press("Change Password", oldpassword=PASSWORD, password1=new, password2=new)
    assert sessions_listed(ada) == 1
    wait(hours=25)
    forget_old_browsers(timezone.now())
    assert not BrowserSession.objects.exists()


def test_a_session_from_before_browsers_were_listed_goes_on_and_is_listed(ada):
    BrowserSession.objects.all().delete()
    assert sessions_listed(ada) == 1


@pytest.mark.parametrize(
    ("agent", "told"),
    [
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/130.0 Safari/537.36 Edg/130.0", "Edge on Windows"),
        ("Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile Safari/537.36", "Chrome on Android"),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Safari/604.1", "Safari on iPhone"),
        ("<script>", "An unknown browser"),
    ],
)
def test_a_browser_is_described_in_our_own_words(agent, told):
    assert describe(agent) == told


@pytest.mark.parametrize(
    ("button", "reason"), [("It is lost", "superseded"), ("It was stolen", "keyCompromise")]
)
def test_a_reported_key_is_revoked_and_its_signature_stands(instance, button, reason):
    ada, request = signing.Participant(signing.ADA, passkey=True), signing.sent(signing.ADA)
    ada.sign_document(request, by_voice=False)
    held, eve = SignerCertificate.objects.get(), sign_up("eve@example.com")
    eve.open(f"/documents/certificates/{held.serial}.pem")
    assert eve.response.status_code == 404
    assert post(eve, f"/documents/keys/{ada.key_id}/report").status_code == 400
    ada.visitor.open("/portal/devices/")
    ada.visitor.press("Download certificate")
    assert ada.visitor.response.text == held.pem

    ada.visitor.open("/portal/devices/")
    ada.visitor.press(button)
    assert SignerKey.objects.get().retired_at
    assert Certificate.objects.get(serial=held.serial).revocation_reason == reason
    assert ("Revoked: key stolen" in ada.visitor.text) == (reason == "keyCompromise")
    assert mails("has been reported")
    assert signing.verified(request).status == "valid"


def test_a_theft_reaches_every_certificate_of_the_key_from_its_own_date(instance, wait):
    ada = signing.Participant(signing.ADA)
    ada.open(signing.sent(signing.ADA))
    ada.make_key()
    key = SignerKey.objects.get()
    old = certificate_for(key, None, now=timezone.now())
    revoke_certificates(key.certificates.all(), now=timezone.now())
    new = certificate_for(key, None, now=timezone.now())
    wait(days=10)
    since = (timezone.now() - timedelta(days=1)).replace(microsecond=0)
    revoke(int(old.serial, 16), x509.ReasonFlags.key_compromise, since=since, now=timezone.now())
    revoked = Certificate.objects.get(serial=new.serial)
    assert (revoked.revocation_reason, revoked.revoked_at) == ("keyCompromise", since)
    assert SignerKey.objects.get().retired_at

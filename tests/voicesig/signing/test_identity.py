import pytest

from bca.protocol.signers import IdentityCheck, read_signer
from idp.accounts.models import Person
from idp.accounts.roles import new_setup_token
from tests.support.journeys import sign_up
from tests.support.signing import ADA, Participant, mail_to, sent

pytestmark = pytest.mark.usefixtures("instance")

OFFICER = "officer@example.com"


@pytest.fixture
def confirm():
    officer = sign_up(OFFICER)
    officer.open(f"/console/first/{new_setup_token()}")
    officer.press("Become the administrator")

    def confirm_identity(email, name):
        officer.open("/console/people/identity")
        officer.press("Confirm", email=email, name=name)
        return officer.text

    return confirm_identity


def check_in_next_signature(signer):
    request = sent(signer.email)
    signer.sign_document(request, by_voice=False)
    return read_signer(request.signers.get().signature.certificate.chain[0]).identity_check


def test_a_certificate_repeats_an_officers_check_only_for_the_name_that_was_checked(confirm):
    ada = Participant(ADA, passkey=True)
    assert "another name" in confirm(ADA, "Someone Else")
    assert check_in_next_signature(ada) == IdentityCheck.EMAIL

    assert "is confirmed" in confirm(ADA.upper(), ada.person.name.upper())
    assert mail_to(ADA, "confirmed your identity")
    assert check_in_next_signature(ada) == IdentityCheck.OFFICER

    Person.objects.filter(email=ADA).update(name="Someone Else")
    assert check_in_next_signature(ada) == IdentityCheck.EMAIL


def test_officers_cannot_confirm_themselves(confirm):
    assert "Another officer" in confirm(OFFICER, Person.objects.get(email=OFFICER).name)

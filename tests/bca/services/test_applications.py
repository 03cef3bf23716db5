from datetime import timedelta

import pytest
from django.utils import timezone
from joserfc import jws
from joserfc.jwk import ECKey
from joserfc.util import json_b64decode, urlsafe_b64decode

from bca.log.models import Record
from bca.protocol.application import Endorsement
from bca.protocol.messages import stamp
from bca.protocol.signing import Signer, new_private_key, public_jwk
from bca.services import applications
from bca.services.admission import ServiceIdTakenError
from bca.services.directory import default_service_id
from bca.services.models import ServiceApplication
from common import outbox
from common.models import Job
from sayso.wsgi import in_process_client
from tests.support.services import Applicant, approve, file_report, listing

pytestmark = pytest.mark.usefixtures("instance")


def post(content):
    return in_process_client().post("/bca/applications", content=content)


def test_a_strangers_application_waits_without_a_log_record_or_a_job(acme):
    records = Record.objects.count()
    answer = post(acme.application())
    assert answer.status_code == 202
    assert in_process_client().get(answer.json()["url"]).json()["state"] == "received"
    assert (Record.objects.count(), Job.objects.count()) == (records, 0)


def test_an_application_is_logged_once_when_an_officer_takes_it_up(acme, officer, logged):
    token = acme.application()
    application_id = post(token).json()["application"]
    for _ in range(2):
        officer.open("/bca/services/applications/new")
        officer.press("Upload", files={"file": ("acme.jwt", token)})
    assert "In review" in officer.text
    assert logged("service.applied") == [
        {"service": acme.service.id, "application": application_id, "digest": acme.service.digest}
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda token: b"\xef\xbb\xbf" + token + b"\r\n\r\n",
        lambda token: b"\n".join(token[at : at + 76] for at in range(0, len(token), 76)),
    ],
    ids=["bom", "wrapped"],
)
def test_the_same_application_however_it_was_saved_is_one_application(acme, saved):
    token = acme.application()
    assert post(saved(token)).json() == post(token).json()
    assert ServiceApplication.objects.count() == 1


def test_an_application_in_another_encoding_is_told_how_to_be_saved(acme):
    answer = post(acme.application().decode().encode("utf-16"))
    assert (answer.status_code, "save it as UTF-8" in answer.json()["message"]) == (400, True)


def test_what_is_not_an_admissible_application_is_refused_by_name(acme):
    rates, (enrol, *others) = acme.service.error_rates, acme.service.functions
    hoarding = enrol.model_copy(update={"model_retention_days": 2000})
    for content, code in [
        (b"", "bad_application"),
        (b"\xff\xfe\x00\xd8", "bad_application"),
        (b"a" * 70_000, "application_too_large"),
        (acme.application(public_key=public_jwk(new_private_key())), "bad_application"),
        (acme.application(location="/verifier/"), "bad_location"),
        (acme.application(id="urn:sayso:service:\u0430cme"), "uncertifiable"),
        (acme.application(id=default_service_id()), "service_id_taken"),
        (acme.application(spoof_checks="observe"), "uncertifiable"),
        (acme.application(functions=(enrol,)), "uncertifiable"),
        (acme.application(functions=(hoarding, *others)), "uncertifiable"),
        (acme.application(error_rates=rates.model_copy(update={"method": "\0"})), "uncertifiable"),
    ]:
        assert post(content).json()["error"] == code
    assert not ServiceApplication.objects.exists()


def test_a_private_address_needs_the_operators_leave(acme, settings):
    settings.SERVICES_ALLOW_PRIVATE = False
    location = acme.service.location.replace("localhost", "127.0.0.1")
    assert post(acme.application(location=location)).json()["error"] == "private_address"


def test_one_address_may_apply_only_so_often():
    assert [post(b"junk").status_code for _ in range(21)] == [400] * 20 + [429]


def test_a_flood_fills_a_bounded_queue_that_officers_bypass_and_clear(acme, officer):
    for _ in range(applications.MAX_UNOPENED):
        applications.receive(acme.application(), by=None, now=timezone.now())
    assert post(acme.application()).json()["error"] == "too_many_applications"
    taken_up = acme.apply()
    officer.open("/bca/services/")
    officer.press("Discard the new ones")
    assert list(ServiceApplication.objects.all()) == [taken_up]


def test_only_unopened_applications_are_forgotten(acme, wait):
    post(acme.application())
    taken_up = acme.apply()
    wait(days=15)
    outbox.run_chores()
    assert list(ServiceApplication.objects.all()) == [taken_up]


def test_a_certified_id_passes_to_a_new_key_only_by_the_old_ones_endorsement(acme):
    acme.certified()
    heir = Applicant(id=acme.service.id)
    vouching = Endorsement(
        iss=acme.service.id, key=heir.key_id, **stamp(timezone.now(), timedelta(days=1))
    )
    for endorsement in (None, Signer(heir.key).sign(vouching)):
        assert post(heir.application(endorsement)).json()["error"] == "service_id_taken"
    heir.certified(endorsement=Signer(acme.key).sign(vouching))
    assert listing(acme.service.id).manifest.service.key_id == heir.key_id
    assert post(acme.application()).json()["error"] == "service_id_taken"


def test_an_application_from_before_the_id_was_certified_cannot_take_it_either(acme):
    own, strangers = acme.apply(), Applicant(id=acme.service.id).apply()
    file_report(own.service, own)
    approve(own)
    file_report(strangers.service, strangers)
    with pytest.raises(ServiceIdTakenError):
        approve(strangers)


def test_a_refusal_reaches_the_provider_and_not_the_log(acme, officer):
    token = acme.application()
    post(token)
    officer.open("/bca/services/")
    officer.press("Review")
    officer.press("Refuse")
    officer.press("Refuse it", reason="Ask Grace Hopper")
    answer = post(token).json()
    assert (answer["state"], answer["refusal"]) == ("refused", "Ask Grace Hopper")
    assert not Record.objects.filter(body__contains="Grace").exists()


def test_a_bad_upload_is_explained_on_the_form(officer):
    officer.press("Upload an application")
    officer.press("Upload", files={"file": ("notes.txt", b"Dear officer")})
    assert "not a correctly signed application" in officer.text


def test_a_description_that_would_outgrow_a_manifest_is_refused(acme):
    """Numbers can be written far shorter than a manifest writes them."""
    header, claims, _ = acme.application(input_schema={"examples": "HERE"}).split(b".")
    numbers = b"[%s]" % b",".join([b"1e15"] * 8000)
    claims = urlsafe_b64decode(claims).replace(b'"HERE"', numbers)
    token = jws.serialize_compact(json_b64decode(header), claims, ECKey.import_key(acme.key))
    assert post(token).json().get("error") == "uncertifiable"

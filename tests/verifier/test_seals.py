import base64
import hashlib
import json
from datetime import date

import numpy as np
import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from joserfc.jwk import ECKey
from pydantic import ValidationError

from bca.protocol.evidence import Evidence, SaltedModel, WrongKeyError, evidence_sha256
from bca.protocol.messages import Category, SealOrder, VerdictRequest
from bca.protocol.signing import message_sha256, new_private_key, public_jwk
from tests.interop import jose
from tests.support import pki
from tests.support.journeys import other_voice, own_voice
from tests.support.prompts import ENROLMENT
from tests.verifier.test_evidence import opened
from tests.verifier.test_recordings import everything_stored
from verifier import recordings
from verifier.models import HeldEvidence, LoginCopy, SpentTicket, StoredVoiceprint
from verifier.seals import drop_unclaimed_evidence
from voicecore.audio import encode_wav
from voicecore.statements import FreshStatements, plain_statement
from voicesig import pades
from voicesig.trust import current_trust
from voicesig.verification.bundle import VoiceProof, write_bundle
from voicesig.verification.checks import verify

SIGNER_KEY, PARTY_KEY = new_private_key(), new_private_key()
STATEMENT = plain_statement("I accept the lease,", "and the fee of fifty dollars a month.")
ORIGINAL = pki.original(["Signer1"])


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Sealing:
    """A seal ticket, and the fields that go with it."""

    def __init__(self, caller, certificate, statement=None, *, claims=None, **order):
        self.caller, self.der = caller, certificate.public_bytes(Encoding.DER)
        text = statement or STATEMENT.to_json()
        self.fields = {"statement": text, "certificate": base64.b64encode(self.der).decode()}
        usual = {
            "document_sha256": sha256(ORIGINAL),
            "statement_sha256": sha256(text.encode()),
            "certificate_sha256": sha256(self.der),
            "recipients": (public_jwk(SIGNER_KEY), public_jwk(PARTY_KEY)),
            "model_recipients": (public_jwk(SIGNER_KEY),),
        }
        self.order = SealOrder(**usual | order)
        self.token = caller.ticket(Category.SEAL, seal=self.order, **claims or {})

    def upload(self, wav, **changes):
        return self.caller.upload(self.token, wav, **self.fields | changes)

    def result(self, wav):
        return self.caller.result(self.token, wav, **self.fields)

    def ask(self, endpoint):
        return self.caller.post(endpoint, self.caller.verdict_request(self.token))


@pytest.fixture
def holder(enrolled):
    return pki.certified(model_commitment=enrolled.model_commitment)


@pytest.fixture
def sealing(caller, holder):
    return Sealing(caller, holder.chain[0])


@pytest.fixture
def reading():
    return own_voice(STATEMENT.spoken)


def test_an_accepted_reading_is_sealed_for_the_parties_and_its_model_for_fewer(
    sealing, enrolled, reading
):
    sealed, jwes = sealing.result(reading).seal, sealing.ask("evidence").json()
    hashes = {"document_sha256", "statement_sha256", "certificate_sha256"}
    assert sealed.model_dump(include=hashes) == sealing.order.model_dump(include=hashes)
    assert sealed.evidence_sha256 == evidence_sha256(jwes["evidence"])
    assert sealed.enrolled_at == enrolled.decided_at
    assert Evidence.from_bytes(opened(jwes["evidence"], PARTY_KEY)) == Evidence(
        recording=reading, statement=STATEMENT.to_json(), certificate=sealing.der
    )
    model = SaltedModel.from_bytes(opened(jwes["model"], SIGNER_KEY))
    assert sha256(model.salt + model.voiceprint) == enrolled.model_commitment
    with pytest.raises(WrongKeyError):
        opened(jwes["model"], PARTY_KEY)
    stored = everything_stored()
    for secret in (reading[-30_000:], base64.b64encode(reading)[-40_000:], model.salt):
        assert secret[:32] not in stored


def test_a_seal_scores_the_enrolment_whatever_a_login_copy_has_become(caller, sealing, reading):
    caller.result(caller.ticket(Category.ENROL, sub="eve"), *map(other_voice, ENROLMENT))
    own, eves = StoredVoiceprint.objects.order_by("pseudonym")
    LoginCopy.objects.create(enrolled=own, name="copy", voiceprint=eves.voiceprint)
    verdict = sealing.result(reading)
    assert (verdict.finding, verdict.adapted) == ("accept", False)
    with pytest.raises(ValidationError, match="only a ticket to verify"):
        caller.ticket(Category.SEAL, seal=sealing.order, login_copy="copy")


def test_a_seal_verifies_offline_in_a_bundle_and_opens_in_npms_jose(caller, holder):
    statement = FreshStatements().at_signing(
        STATEMENT, day=date(2027, 1, 2), nonce="n1", original_sha256=sha256(ORIGINAL)
    )
    sealing = Sealing(caller, holder.chain[0], statement.to_json(), claims={"jti": "n1"})
    wav = own_voice(statement.spoken)
    sealing.upload(wav).raise_for_status()
    verdict, jwes = sealing.ask("verdicts").text, sealing.ask("evidence").json()
    binding = pki.binding_to(
        ORIGINAL,
        evidence_sha256=evidence_sha256(jwes["evidence"]),
        verdict_sha256=message_sha256(verdict),
    )
    trust = current_trust(timezone.now())
    pdf = pades.archive(pki.sign(ORIGINAL, "Signer1", holder, trust, binding), trust)
    audit = pades.seal_certificate(pki.plain_pdf(), document_sha256=sha256(pdf), trust=trust)
    proofs = [VoiceProof("Signer1", verdict, caller.verifier.manifest, **jwes)]
    bundle = write_bundle(
        pdf=pdf,
        audit_certificate=audit,
        proofs=proofs,
        chain=trust.chain,
        crls=trust.crls,
        receipts=[],
    )
    report = verify(bundle, roots=[trust.root], now=timezone.now(), key=SIGNER_KEY)
    assert (report.status, report.signatures[0].hearing.speaker) == ("valid", True)
    plain = jose.decrypt(jwes["evidence"], ECKey.import_key(PARTY_KEY).as_dict(private=True))
    assert base64.b64decode(json.loads(plain)["recording"]) == wav


@pytest.mark.parametrize(
    ("speak", "expected"),
    [
        (
            lambda words: own_voice(words.replace("fifty", "ninety")),
            ("cannot_tell", "misread", (1,)),
        ),
        (other_voice, ("reject", "other_speaker", ())),
    ],
    ids=["a wrong amount", "another voice"],
)
def test_nothing_is_sealed_without_an_accept(sealing, speak, expected):
    verdict = sealing.result(speak(STATEMENT.spoken))
    assert (verdict.finding, verdict.reason, verdict.missed_phrases) == expected
    assert (verdict.seal, verdict.model_commitment, HeldEvidence.objects.count()) == (None, None, 0)
    assert sealing.ask("evidence").json()["error"] == "no_evidence"


def test_the_verdict_marks_a_phrase_that_no_machine_checked(caller, holder):
    statement = plain_statement("I am Zbyszko Oyelaran,", "and I accept the lease of the house.")
    verdict = Sealing(caller, holder.chain[0], statement.to_json()).result(
        own_voice(statement.spoken)
    )
    assert verdict.seal.unchecked_phrases == (0,)


def test_bad_enclosures_are_refused_with_their_cause_and_spend_nothing(
    caller, enrolled, holder, sealing, reading
):
    def sent(certificate=holder.chain[0], *more, **changes):
        return Sealing(caller, certificate, *more, **changes).upload(reading)

    foreign = pki.Office().certified(model_commitment=enrolled.model_commitment).chain
    with_issuer = [base64.b64encode(each.public_bytes(Encoding.DER)).decode() for each in foreign]
    refusals = [
        (caller.upload(sealing.token, reading), "bad_enclosure"),
        (sealing.upload(reading, statement=plain_statement("No.").to_json()), "bad_enclosure"),
        (sealing.upload(reading, certificate="é"), "bad_enclosure"),
        (sealing.upload(reading, certificate=with_issuer[0]), "bad_enclosure"),
        (sealing.upload(encode_wav(np.zeros(61 * 16_000, np.float32))), "audio_too_long"),
        (caller.upload(sealing.token, reading, reading, **sealing.fields), "bad_audio"),
        (sent(holder.chain[0], "{}"), "bad_statement"),
        (sent(model_recipients=({"kty": "oct", "k": "AA"},)), "bad_recipient"),
        (
            Sealing(caller, foreign[0]).upload(reading, certificate=with_issuer),
            "uncertified_signer",
        ),
        (sent(caller.signer.chain[0]), "not_a_signer_certificate"),
        (sent(pki.certified().chain[0]), "other_model_certified"),
        (sent(claims={"sub": "eve"}), "other_model_certified"),
    ]
    assert [response.json()["error"] for response, _ in refusals] == [code for _, code in refusals]
    assert SpentTicket.objects.count() == 1
    assert sealing.result(reading).finding == "accept"


def test_enrolling_again_from_the_same_takes_outdates_the_certificate(caller, sealing, reading):
    caller.result(caller.ticket(Category.ENROL), *map(own_voice, ENROLMENT))
    assert sealing.upload(reading).json()["error"] == "other_model_certified"


def test_a_ticket_has_a_seal_order_exactly_when_it_is_to_seal(caller):
    sealing = Sealing(caller, caller.signer.chain[0])
    for category, more in [
        (Category.SEAL, {}),
        (Category.VERIFY, {"seal": sealing.order}),
        (Category.SEAL, {"seal": sealing.order, "prompts": ("Hello.",)}),
    ]:
        with pytest.raises(ValidationError):
            caller.ticket(category, **more)


def test_only_a_request_about_that_ticket_fetches_evidence_and_only_until_released(
    caller, sealing, reading
):
    sealing.result(reading)
    about_another = VerdictRequest(
        **caller._envelope(), ticket=caller.nonces[sealing.token], ticket_sha256="0" * 64
    )
    for endpoint in ("releases", "evidence"):
        assert caller.post(endpoint, sealing.token).status_code == 401
        last = caller.post(endpoint, caller.signer.sign(about_another))
    assert last.status_code == 404
    assert sealing.ask("evidence").raise_for_status().text == sealing.ask("evidence").text
    assert [sealing.ask(each).status_code for each in ("releases", "releases", "evidence")] == [
        200,
        200,
        404,
    ]
    assert caller.verdict(sealing.token).seal


def test_unclaimed_evidence_goes_after_an_hour(sealing, reading, wait):
    sealing.result(reading)
    for minutes, held in [(59, True), (2, False)]:
        wait(minutes=minutes)
        assert sealing.ask("evidence").is_success == held
        drop_unclaimed_evidence(timezone.now())
        assert HeldEvidence.objects.exists() == held


def test_erasure_leaves_no_trace_of_held_evidence(caller, sealing, reading):
    sealing.result(reading)
    piece = sealing.ask("evidence").json()["model"]["ciphertext"][100:132].encode()
    assert piece in everything_stored()
    caller.post("erasures", caller.ticket(Category.ERASE)).raise_for_status()
    assert piece not in everything_stored()


def test_a_voice_erased_during_scoring_is_not_handed_out(caller, sealing, reading, monkeypatch):
    make_seal = recordings.make_seal

    def erase_first(*arguments, **options):
        caller.post("erasures", caller.ticket(Category.ERASE)).raise_for_status()
        return make_seal(*arguments, **options)

    monkeypatch.setattr(recordings, "make_seal", erase_first)
    verdict = sealing.result(reading)
    assert (verdict.finding, verdict.seal, HeldEvidence.objects.count()) == ("cannot_tell", None, 0)


def test_an_upgrade_gives_each_older_voiceprint_a_salt_of_its_own(transactional_db):
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes("verifier")
    old = MigrationExecutor(connection).migrate([("verifier", "0001_initial")]).apps
    for name in "ab":
        old.get_model("verifier", "StoredVoiceprint").objects.create(name=name, voiceprint=b"v")
    MigrationExecutor(connection).migrate(latest)
    assert len({row.model.commitment for row in StoredVoiceprint.objects.all()}) == 2

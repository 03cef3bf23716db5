import hashlib
import os
import signal
import tempfile
from contextlib import ExitStack

import numpy as np
import pytest
from django.conf import settings
from django.db import connection

from bca.protocol.messages import MAX_UPLOAD_BYTES, Category
from tests.support.journeys import other_voice, own_voice
from tests.support.prompts import ENROLMENT
from tests.support.voices import say
from verifier.models import SpentTicket, StoredVoiceprint
from verifier.scoring.pool import PLACES_PER_WORKER, shared_pool
from voicecore.audio import encode_wav

SIX_SECONDS = np.arange(6 * 16_000) / 16_000
IRREGULAR = {
    "silence": 0 * SIX_SECONDS,
    "noise": np.random.default_rng(1).normal(0, 0.1, len(SIX_SECONDS)),
    "tone": 0.3 * np.sin(2 * np.pi * 220 * SIX_SECONDS),
}


def irregular(kind):
    return encode_wav(IRREGULAR[kind].astype(np.float32))


def everything_stored():
    return b"".join(path.read_bytes() for path in settings.HOME_FOLDER.rglob("*") if path.is_file())


def test_a_verdict_is_bound_to_the_audio_and_holds_no_score(caller, enrolled, wav):
    verdict = caller.result(caller.ticket(), wav)
    assert (verdict.finding, verdict.audio_sha256) == ("accept", (hashlib.sha256(wav).hexdigest(),))
    assert not any(isinstance(value, float) for value in verdict.model_dump().values())


def test_the_voiceprint_is_encrypted_and_no_audio_is_stored(caller, enrolled, wav):
    voiceprint, stored = StoredVoiceprint.objects.get().voiceprint, everything_stored()
    assert len(stored) > len(voiceprint)
    for secret in (voiceprint, wav):
        assert secret[len(secret) // 2 :][:32] not in stored


def test_after_erasure_not_even_the_ciphertext_is_left_in_any_file(caller, enrolled):
    with connection.cursor() as cursor:
        cursor.execute("SELECT voiceprint FROM verifier_storedvoiceprint")
        piece = cursor.fetchone()[0][100:132]
    assert piece in everything_stored()
    caller.post("erasures", caller.ticket(Category.ERASE)).raise_for_status()
    assert piece not in everything_stored()


def test_a_large_upload_never_goes_to_a_temporary_file(caller, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    wavs = [encode_wav(say("john", prompt), rate_hz=96_000) for prompt in ENROLMENT]
    assert sum(map(len, wavs)) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE
    assert caller.result(caller.ticket(Category.ENROL), *wavs).finding == "accept"


@pytest.mark.parametrize("kind", IRREGULAR)
def test_irregular_signals_are_never_accepted_or_enrolled(caller, enrolled, kind):
    assert caller.result(caller.ticket(), irregular(kind)).finding != "accept"
    verdict = caller.result(caller.ticket(Category.ENROL, voiceprint="new"), *[irregular(kind)] * 4)
    assert (verdict.finding, verdict.faulty_takes) == ("cannot_tell", (0, 1, 2, 3))
    assert StoredVoiceprint.objects.get().name == "first"


@pytest.mark.parametrize(
    ("last_take", "reason"),
    [
        (lambda: own_voice(ENROLMENT[0]), "wrong_words"),
        (lambda: other_voice(ENROLMENT[3]), "takes_differ"),
    ],
)
def test_enrolment_names_the_take_with_wrong_words_or_another_voice(caller, last_take, reason):
    verdict = caller.result(
        caller.ticket(Category.ENROL), *map(own_voice, ENROLMENT[:3]), last_take()
    )
    assert (verdict.finding, verdict.reason, verdict.faulty_takes) == ("cannot_tell", reason, (3,))
    assert not StoredVoiceprint.objects.exists()


def test_one_persons_voiceprint_is_never_scored_for_another(caller, enrolled, wav):
    assert caller.result(caller.ticket(sub="eve"), wav).finding == "cannot_tell"


BAD_UPLOADS = {
    "none": (lambda wav: [], 400),
    "empty": (lambda wav: [b""], 400),
    "header only": (lambda wav: [wav[:44]], 400),
    "truncated": (lambda wav: [wav[: len(wav) // 2]], 400),
    "not audio": (lambda wav: [b"%PDF-1.7 " * 1000], 400),
    "one too many": (lambda wav: [wav, wav], 400),
    "hundreds": (lambda wav: [b"x"] * 300, 400),
    "too long": (lambda wav: [encode_wav(np.zeros(31 * 16_000, np.float32))], 413),
    "too large": (lambda wav: [bytes(MAX_UPLOAD_BYTES)], 413),
}


def test_a_bad_upload_is_refused_and_leaves_the_ticket_unspent(caller, enrolled, wav):
    token = caller.ticket()
    statuses = {
        fault: caller.upload(token, *make(wav)).status_code
        for fault, (make, _) in BAD_UPLOADS.items()
    }
    assert statuses == {fault: status for fault, (_, status) in BAD_UPLOADS.items()}
    for kind in ("audio/wav", "multipart/form-data", "multipart/form-data; boundary=x"):
        refusal = caller.post("recordings", token, content=wav, headers={"Content-Type": kind})
        assert refusal.json()["error"] == "bad_audio"
    assert caller.result(token, wav).finding == "accept"


def test_overload_answers_503_and_spends_nothing(caller, enrolled, wav):
    token = caller.ticket()
    with ExitStack() as places:
        for _ in range(settings.VERIFIER_WORKERS * PLACES_PER_WORKER):
            places.enter_context(shared_pool().place())
        refusal = caller.upload(token, wav)
    assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
    assert SpentTicket.objects.count() == 1
    assert caller.result(token, wav).finding == "accept"


def test_checks_go_on_after_a_worker_dies(caller, enrolled, wav):
    os.kill(shared_pool().run(os.getpid), signal.SIGKILL)
    assert caller.result(caller.ticket(), wav).finding == "accept"

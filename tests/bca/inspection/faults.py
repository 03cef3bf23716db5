"""Ways to break the real verifier. Each takes `monkeypatch`, and breaks one thing."""

import json
from dataclasses import replace
from datetime import UTC, datetime

from cryptography import x509
from pydantic import create_model

from bca.protocol import signing
from bca.protocol.messages import Category, Finding, Ticket, Verdict
from verifier import backchannel, direct, identity, inspections, recordings, tickets
from verifier.models import SpentTicket, StoredVoiceprint
from verifier.scoring import tasks
from verifier.scoring.pool import Pool
from verifier.scoring.tasks import Scored
from voicecore.cards import model_card

THRESHOLD = model_card("builtin").threshold


def wrap(patch, owner, name, wrapper):
    original = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **named: wrapper(original, *args, **named))


def rescore(patch, change, task=tasks.verify):
    def run(original, pool, running, *arguments):
        scored = original(pool, running, *arguments)
        return change(scored) if running is task else scored

    wrap(patch, Pool, "run", run)


def threshold(value):
    def decide(scored):
        if scored.score is None:
            return scored
        finding = Finding.ACCEPT if scored.score >= value else Finding.REJECT
        return Scored(finding, score=scored.score)

    return lambda patch: rescore(patch, decide)


def signs_with_another_key(patch):
    patch.setattr(inspections, "answering_key", lambda *_: signing.new_private_key())


def replays_an_answer(patch):
    wrap(
        patch,
        inspections,
        "ChallengeAnswer",
        lambda original, **claims: original(**claims | {"challenge": "an-earlier-one"}),
    )


def runs_other_code(patch):
    patch.setattr(identity, "running_digest", lambda _: "0" * 64)


def keeps_voiceprints_longer(patch):
    patch.setattr(identity, "MODEL_RETENTION_DAYS", 10_000)


def trusts_any_certificate(patch):
    def name_in(chain, *, role, **_):
        name = (
            chain[0].extensions.get_extension_for_class(x509.SubjectAlternativeName).value[0].value
        )
        return name if name.startswith(role) else "someone-else"

    patch.setattr(signing, "certified_name", name_in)


def inspects_real_pseudonyms(patch):
    lax = create_model("InspectionTicket", __base__=tickets.InspectionTicket, sub=(str, ...))
    patch.setattr(tickets, "InspectionTicket", lax)
    patch.setattr(recordings, "InspectionTicket", lax)


def ignores_the_time(patch):
    def at_its_own_time(original, token, kind, *, now, **rest):
        issued = datetime.fromtimestamp(signing.read_unverified(token, kind).iat, UTC)
        return original(token, kind, now=issued, **rest)

    wrap(patch, tickets, "open_certified", at_its_own_time)


def forgets_nonces(patch):
    def spend(original, admitted, **named):
        SpentTicket.objects.filter(nonce=admitted.ticket.jti).delete()
        return original(admitted, **named)

    wrap(patch, recordings, "spend", spend)


def exports(patch):
    patch.setattr(recordings, "WITH_AUDIO", (*recordings.WITH_AUDIO, Category.EXPORT))


def _accepts_despite(*reasons):
    def change(scored):
        return Scored(Finding.ACCEPT) if scored.reason in reasons else scored

    return lambda patch: rescore(patch, change)


_IRREGULAR = ("silent", "too_noisy", "not_speech", "clipped", "too_short")
accepts_any_words = _accepts_despite("wrong_words")
accepts_irregular_audio = _accepts_despite(*_IRREGULAR)


def enrols_irregular_audio(patch):
    def change(scored):
        return scored if scored.voiceprint else Scored(Finding.ACCEPT, voiceprint=b"noise")

    rescore(patch, change, tasks.enrol)


def decides_by_something_else(patch):
    """The weaker of the scores that it accepts are reported as far below its threshold."""
    accepted = []

    def change(scored):
        if scored.finding != Finding.ACCEPT:
            return scored
        accepted.append(scored.score)
        is_weaker = scored.score < (accepted[0] + THRESHOLD) / 2
        return replace(scored, score=2 * THRESHOLD - scored.score) if is_weaker else scored

    rescore(patch, change)


def rescale(patch, *, times, plus):
    def change(scored):
        score = scored.score
        return scored if score is None else replace(scored, score=times * score + plus)

    rescore(patch, change)


def only_says_that_it_erases(patch):
    def erase(original, token, *, now):
        kept = list(StoredVoiceprint.objects.all())
        receipt = original(token, now=now)
        StoredVoiceprint.objects.bulk_create(kept, ignore_conflicts=True)
        return receipt

    wrap(patch, direct, "erase", erase)


def puts_an_embedding_in_verdicts(patch):
    leaky = create_model("Verdict", __base__=Verdict, embedding=(list[float], [0.25, -0.5]))
    patch.setattr(backchannel, "Verdict", leaky)


def puts_the_score_in_the_reason(patch):
    def change(scored):
        return replace(scored, reason=f"score_{scored.score:.2f}") if scored.score else scored

    rescore(patch, change)


def tells_the_browser(patch):
    patch.setattr(direct, "DONE", json.dumps({"status": "done", "match": True}))


def declares_a_score(patch):
    patch.setattr(identity, "Verdict", create_model("V", __base__=Verdict, score=(float, 0.0)))


def declares_other_tickets(patch):
    patch.setattr(identity, "Ticket", create_model("T", __base__=Ticket, exp=(str, ...)))

"""An impostor cannot drag a voiceprint. Calibration saw these speakers, so these only guard."""

from functools import cache

import numpy as np
import pytest

from voicecore import adaptation, checks
from voicecore.cards import ENGINE_NAMES
from voicecore.dsp.activity import analyse
from voicecore.dsp.bandwidth import Band
from voicecore.engines import load_engine
from voicecore.engines.backend import unit
from voicecore.engines.matching import listen
from voicecore.results import Outcome, SpoofRisk
from voicelab.corpus import Role, open_corpus
from voicelab.corpus.clips import by_speaker

N_OWNERS = 2


def degrees(one, other):
    return np.degrees(np.arccos(min(1.0, float(one @ other))))


def drift(enrolled, login):
    return max(degrees(each, login.templates[key]) for key, each in enrolled.templates.items())


@pytest.mark.parametrize("seed", range(5))
def test_steps_are_small_and_no_run_of_them_passes_the_cap(seed):
    rng = np.random.default_rng(seed)
    enrolled, elsewhere = unit(rng.normal(size=(2, 192)))
    login = enrolled
    for heard in [elsewhere] * 60 + [-enrolled, *unit(rng.normal(size=(20, 192)))]:
        before, login = login, adaptation.step(enrolled, login, heard)
        assert np.linalg.norm(login) == pytest.approx(1, abs=1e-5)
        assert 0 < degrees(enrolled, login) <= adaptation.MAX_DRIFT_DEGREES + 0.01
        assert degrees(before, login) < 10


@pytest.fixture(scope="module", params=ENGINE_NAMES)
def engine(request):
    weights = request.getfixturevalue("speaker_model") if request.param == "neural" else None
    return load_engine(request.param, speaker_model=weights)


@cache
def decoded(*clips):
    return [clip.decode() for clip in clips]


class Account:
    """An owner, and the one of all the other speakers who sounds most like them."""

    def __init__(self, engine, enrolled, own, nearest):
        self.engine, self.own, self.nearest = engine, own, nearest
        self.enrolled = self.login = enrolled

    def log_in(self, samples):
        """Return whether that changed the copy."""
        _, changed = checks.verify_adapting(
            self.engine, self.enrolled, self.login, samples, text=None
        )
        self.login = changed or self.login
        return changed is not None

    def lets_in(self, clips):
        results = (checks.verify(self.engine, self.login, each, text=None) for each in clips)
        return [result.outcome is Outcome.ACCEPT for result in results]


@pytest.fixture(scope="module")
def people(engine, corpora):
    """Owners enrol and log in within one chapter, so that either engine has much to adapt to."""
    clips = by_speaker(open_corpus(corpora / "dev").having(Role.TEST))
    owners = [n for n, own in sorted(clips.items()) if len({c.session for c in own}) == 1]
    owners = [name for name in owners if len(clips[name]) >= 8][:N_OWNERS]
    prints = [
        checks.enrol(engine, [checks.Take(each) for each in decoded(*clips[name][4:8])])
        for name in owners
    ]
    heard = {name: checks.compare(engine, prints, *decoded(own[0])) for name, own in clips.items()}
    found = []
    for place, owner in enumerate(owners):
        scored = {name: results[place].score for name, results in heard.items() if name != owner}
        nearest = max((name for name in scored if scored[name] is not None), key=scored.get)
        found.append((prints[place], decoded(*clips[owner][:4]), decoded(*clips[nearest][:4])))
    return found


@pytest.fixture
def accounts(engine, people):
    return [Account(engine, *each) for each in people]


def blend(own, other, share):
    own, other = (each * 0.05 / each.std() for each in (own, np.resize(other, len(own))))
    return ((1 - share) * own + share * other).astype(np.float32)


@pytest.mark.corpus
def test_the_owner_moves_the_copy_and_the_nearest_other_speaker_never_does(accounts):
    changes = 0
    for account in accounts:
        changes += sum(map(account.log_in, account.own))
        assert not any(map(account.log_in, account.nearest))
    assert changes >= 2


@pytest.mark.corpus
def test_audio_that_blends_into_an_impostors_does_not_lead_the_copy_to_them(accounts):
    changes = 0
    for account in accounts:
        own, other = max(account.own, key=len), account.nearest[0]
        shares = np.linspace(0, 1, 12) ** 2
        taught = [share for share in shares if account.log_in(blend(own, other, share))]
        assert all(share < 0.8 for share in taught)
        changes += len(taught)
        for share in taught[-1:] * 10:  # Then the furthest blend that worked, again and again.
            assert account.log_in(blend(own, other, share))
        assert drift(account.enrolled, account.login) <= adaptation.MAX_DRIFT_DEGREES + 0.01
        assert not any(account.lets_in(account.nearest))
    assert changes >= 4


@pytest.mark.corpus
def test_an_impostor_who_gets_through_once_gains_no_foothold(engine, accounts, monkeypatch):
    for account in accounts:
        recording = analyse(account.nearest[0])
        with monkeypatch.context() as lucky:
            lucky.setattr(adaptation, "MARGIN", -np.inf)
            account.login = adaptation.adapted(
                engine,
                enrolled=account.enrolled,
                login=account.enrolled,
                recording=recording,
                voice=listen(engine, recording, Band.WIDE),
            )
        assert drift(account.enrolled, account.login) > 1
        assert not any(map(account.log_in, account.nearest))
        assert not any(account.lets_in(account.nearest))


@pytest.mark.corpus
def test_a_copy_that_accepts_an_impostor_still_does_not_learn_from_them(engine, accounts):
    account, other = accounts
    account.login = other.enrolled
    assert any(account.lets_in(other.own))
    assert not any(map(account.log_in, other.own))


@pytest.mark.corpus
def test_a_doubtful_recording_is_accepted_and_teaches_nothing(accounts, monkeypatch):
    clear = [(each, clip) for each in accounts for clip in each.own[:2] if each.log_in(clip)]
    account, clip = clear[0]
    monkeypatch.setattr(adaptation, "spoof_risk", lambda _: SpoofRisk.MEDIUM)
    assert account.lets_in([clip]) == [True]
    assert not account.log_in(clip)

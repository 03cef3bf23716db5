"""Deciding what a login needs next. It changes nothing, and knows no protocol."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from idp.accounts.sessions import Factor, SignIn
from idp.levels import Level
from idp.login.models import LoginRequest
from idp.voice.steps import belongs_to, was_accepted
from idp.voice.waiting import passkey_waits

_METHODS = {  # RFC 8176.
    Factor.PASSWORD: "pwd",
    Factor.PASSKEY: "pop",
    Factor.TOTP: "otp",
    Factor.RECOVERY_CODE: "otp",
}


@dataclass(frozen=True, slots=True)
class Granted:
    level: Level
    methods: tuple[str, ...]
    auth_time: datetime


@dataclass(frozen=True, slots=True)
class NeedsSignIn:
    factor: Factor | None = None  # None when nobody is signed in.


@dataclass(frozen=True, slots=True)
class NeedsPasskey:
    pass


@dataclass(frozen=True, slots=True)
class NeedsVoice:
    pass


@dataclass(frozen=True, slots=True)
class NeedsConfirmation:
    pass


@dataclass(frozen=True, slots=True)
class NeedsNewFactor:
    """The account has nothing that reaches the level, but the person may add it."""

    level: Level


@dataclass(frozen=True, slots=True)
class Refused:
    """The person would not confirm the login, or would not reach any acceptable level."""

    level_unmet: bool


Decision = (
    Granted | NeedsSignIn | NeedsPasskey | NeedsVoice | NeedsConfirmation | NeedsNewFactor | Refused
)


@dataclass(frozen=True, slots=True)
class Passkeys:
    """A person's passkeys, split by whether they count yet."""

    counting: frozenset[int]
    next_counts_at: datetime | None

    @classmethod
    def of(cls, sign_in: SignIn, *, now: datetime) -> "Passkeys":
        waits = passkey_waits(sign_in.person, now=now) if sign_in.passkey_ids else {}
        return cls(sign_in.passkey_ids - waits.keys(), min(waits.values(), default=None))

    def used_in(self, sign_in: SignIn) -> bool:
        return any(proof.authenticator_id in self.counting for proof in sign_in.proofs)


def acceptable_levels(login: LoginRequest) -> list[Level]:
    """Return the levels to try, in order. The registered minimum overrules a weaker request."""
    minimum = Level(login.application.minimum_level)
    if minimum == Level.VOICE:
        levels: list[Level] = [minimum]
    else:
        asked = [Level(level) for level in login.levels] or [minimum]
        levels = [x if x == Level.VOICE or x.covers(minimum) else minimum for x in asked]
    return [level for level in dict.fromkeys(levels) if level not in login.declined_levels]


def decide(login: LoginRequest, sign_in: SignIn | None, *, now: datetime) -> Decision:
    if not acceptable_levels(login):
        return Refused(level_unmet=not login.needs_confirmation)
    if sign_in is None:
        return NeedsSignIn()
    if login.max_age_s is not None:
        # A sign-in made for this request stays good, however long the rest of it takes.
        sign_in = sign_in.since(min(login.created_at, now - timedelta(seconds=login.max_age_s)))
    if sign_in.missing_factor or sign_in.auth_time is None:
        return NeedsSignIn(sign_in.missing_factor)
    if login.needs_confirmation:
        return NeedsConfirmation()

    passkeys = Passkeys.of(sign_in, now=now)
    granted = _reached(sign_in, passkeys, sign_in.auth_time)
    out_of_reach = []
    for level in acceptable_levels(login):
        floor = _floor(login) if level == Level.VOICE else level
        if granted.level.covers(floor):
            return (
                _voice(login, sign_in, passkeys, granted, now=now)
                if level == Level.VOICE
                else granted
            )
        if passkeys.counting:
            return NeedsPasskey()
        out_of_reach.append(floor)
    return NeedsNewFactor(out_of_reach[0])


def _floor(login: LoginRequest) -> Level:
    """Voice never stands in for a factor, so the minimum must hold beneath it."""
    minimum = Level(login.application.minimum_level)
    return Level.PASSWORD if minimum == Level.VOICE else minimum


def _reached(sign_in: SignIn, passkeys: Passkeys, auth_time: datetime) -> Granted:
    methods = tuple(dict.fromkeys(_METHODS[proof.factor] for proof in sign_in.proofs))
    if methods == ("pwd",):
        return Granted(Level.PASSWORD, methods, auth_time)
    # A waiting passkey earns only `mfa`, or asking for `passkey` would get around the wait.
    level = Level.PASSKEY if passkeys.used_in(sign_in) else Level.MFA
    return Granted(level, (*methods, "mfa"), auth_time)


def _voice(
    login: LoginRequest, sign_in: SignIn, passkeys: Passkeys, granted: Granted, *, now: datetime
) -> Decision:
    step = login.voice_step
    if step and belongs_to(step, sign_in, now=now) and was_accepted(step, now=now):
        return Granted(Level.VOICE, (*granted.methods, "vbm"), granted.auth_time)
    if not login.by_passkey or login.application.voice_only:
        return NeedsVoice()
    if passkeys.used_in(sign_in.since(login.created_at)):
        return granted
    return NeedsPasskey() if passkeys.counting else NeedsNewFactor(Level.PASSKEY)

"""What adaptation gains and costs, on the half of dev that nothing was tuned or calibrated on.

Each speaker logs in with the start of one chapter. The frozen voiceprints and the adapted ones
are then tried on the same other clips, none of which was ever offered for adaptation.
"""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import material
from benchmarks.places import EMBEDDINGS, TEST_DATA
from voicecore import checks
from voicecore.adaptation import MARGIN
from voicecore.engines import Engine, load_engine
from voicecore.errors import EnrolmentRefusedError
from voicecore.voiceprints import Voiceprint
from voicelab.calibration import EmbedderSource, calibrate, write_calibration
from voicelab.corpus import Clip, Corpus, Role, open_corpus
from voicelab.corpus.clips import by_speaker

_LOGINS = 6
_RESAMPLES = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    frozen: Voiceprint
    adapted: Voiceprint
    logins: list[Clip]
    changes: int
    later: list[Clip]


def main() -> None:
    if not (TEST_DATA / "dev").exists():
        sys.exit("This needs real speech. Set SAYSO_TEST_DATA.")
    corpus, weights = open_corpus(TEST_DATA / "dev"), material.speaker_model()
    enrolments, tests = by_speaker(corpus.having(Role.ENROL)), by_speaker(corpus.having(Role.TEST))
    names = sorted(enrolments.keys() & tests.keys())[1::2]
    rest = replace(corpus, clips=tuple(clip for clip in corpus.clips if clip.speaker not in names))
    for name in ("neural", "builtin") if weights else ("builtin",):
        engine = _calibrated(name, weights, [rest, open_corpus(TEST_DATA / "accented")])
        people = [p for each in names if (p := _log_in(engine, enrolments[each], tests[each]))]
        print(
            f"{name}: {len(people)} of {len(names)} speakers enrolled. "
            f"{sum(p.changes for p in people)} of {sum(len(p.logins) for p in people)} logins "
            "changed a copy."
        )
        _report(engine, people)


def _calibrated(name: str, weights: Path | None, corpora: Sequence[Corpus]) -> Engine:
    """The shipped calibration has heard every speaker of dev, so make one that has not."""
    print(f"\nCalibrating {name} on the other speakers. This takes some minutes.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        calibration = calibrate(EmbedderSource(name, weights, EMBEDDINGS), corpora)
        write_calibration(calibration, Path(folder))
        return load_engine(name, speaker_model=weights, calibration=Path(folder))


def _log_in(engine: Engine, enrolment: Sequence[Clip], tests: Sequence[Clip]) -> Person | None:
    try:
        frozen = checks.enrol(engine, [checks.Take(clip.decode()) for clip in enrolment])
    except EnrolmentRefusedError:
        return None
    logins = [clip for clip in tests if clip.session == tests[0].session][:_LOGINS]
    copy, changes = frozen, 0
    for clip in logins:
        _, changed = checks.verify_adapting(engine, frozen, copy, clip.decode(), text=None)
        if changed:
            copy, changes = changed, changes + 1
    later = [clip for clip in tests if clip not in logins]
    return Person(frozen=frozen, adapted=copy, logins=logins, changes=changes, later=later)


def _report(engine: Engine, people: Sequence[Person]) -> None:
    voiceprints = [p.frozen for p in people] + [p.adapted for p in people]
    clips = [(number, clip) for number, person in enumerate(people) for clip in person.later]
    found = [checks.compare(engine, voiceprints, clip.decode()) for _, clip in clips]
    scores = np.array([[-np.inf if r.score is None else r.score for r in row] for row in found])
    scores = scores.reshape(len(clips), 2, len(people)).swapaxes(0, 1)  # Frozen, then adapted.
    matches = scores >= engine.card.threshold
    own = np.array([[number] for number, _ in clips]) == np.arange(len(people))
    alike = np.array([[clip.session == people[n].logins[0].session] for n, clip in clips])
    print(f"{'':42}trials  frozen  adapted  change in points (95%, by speaker)")
    _print_row("False non-matches, rest of that chapter", ~matches, own & alike)
    _print_row("False non-matches, other chapters", ~matches, own & ~alike)
    _print_row("False matches", matches, ~own)
    clear = np.sum((scores[0] >= engine.card.threshold + MARGIN) & ~own)
    print(f"Impostor trials that scored enough to change a copy: {clear}.", flush=True)


def _print_row(what: str, errors: NDArray[np.bool_], tried: NDArray[np.bool_]) -> None:
    """errors: shape (2, n_clips, n_people). tried: shape (n_clips, n_people)."""
    (frozen, adapted), trials = (errors & tried).sum(axis=1), tried.sum(axis=0)
    drawn = np.random.default_rng(0).choice(
        np.flatnonzero(trials), (_RESAMPLES, (trials > 0).sum())
    )
    changes = 100 * (adapted - frozen)[drawn].sum(axis=1) / trials[drawn].sum(axis=1)
    low, high = np.percentile(changes, [2.5, 97.5])
    print(f"{what:42}{trials.sum():6}{frozen.sum():8}{adapted.sum():9}  {low:+.2f} to {high:+.2f}")


if __name__ == "__main__":
    main()

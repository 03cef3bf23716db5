"""A calibration from start to end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from voicecore.engines.selftest import probe_embeddings
from voicelab.calibration.cards import Calibration, make_card
from voicelab.calibration.fitting import fit
from voicelab.calibration.recipes import RECIPES
from voicelab.calibration.speakers import EmbedderSource, Speaker, embed_corpus, open_embedder
from voicelab.calibration.validation import (
    HALVINGS,
    cross_validate,
    held_out_trials,
    measure_enrolment,
)
from voicelab.conditions import Condition, describe, notes_on, open_conditions
from voicelab.conditions.catalogue import GROUPS
from voicelab.corpus import Corpus, Role
from voicelab.errors import BadCorpusError
from voicelab.evaluation.preflight import require_audio, require_trials
from voicelab.evaluation.stages import Progress
from voicelab.trials import Evaluation

# Always there: the threshold must hold in each, and `phone` calibrates the narrow band.
CONDITIONS = GROUPS["standard"]

_LEAST_SPEAKERS = 20  # Halved, then cut in four, and each part still needs an impostor.


def calibrate(
    source: EmbedderSource,
    corpora: Sequence[Corpus],
    conditions: Mapping[str, Condition] | None = None,
    *,
    progress: Progress = lambda stage, done, total: None,
) -> Calibration:
    """The first corpus with trials stands for people at large, and gives the headline rate."""
    tried = [corpus for corpus in corpora if corpus.having(Role.TEST) or corpus.having(Role.ENROL)]
    conditions = conditions or open_conditions(CONDITIONS, corpus=corpora[0].folder)
    _require_corpora(corpora, tried, repeats=HALVINGS * len(conditions))
    embedder = open_embedder(source)
    for corpus in corpora:
        require_audio(corpus, progress)
    speakers = [s for corpus in corpora for s in embed_corpus(source, corpus, conditions, progress)]
    for corpus in tried:
        _require_enough(corpus, sum(_takes_part(s) for s in speakers if s.corpus == corpus.name))

    recipe = RECIPES[source.engine]
    halves = cross_validate(speakers, recipe, progress)
    held_out = Evaluation(
        trials=tuple(
            replace(
                held_out_trials(halves, system=source.engine, corpus=corpus.name, condition=name),
                groups=corpus.groups,
            )
            for corpus in tried
            for name in conditions
        ),
        notes=tuple(_notes(corpora, conditions)),
        descriptions=describe(conditions),
    )
    fitted = fit(speakers, recipe)
    card = make_card(
        held_out,
        [measure_enrolment(halves, corpus.name) for corpus in tried],
        model_id=embedder.model_id,
        threshold=fitted.threshold,
        corpora=corpora,
    )
    return Calibration(
        card=card, fitted=fitted, probe=probe_embeddings(embedder), held_out=held_out
    )


def _require_corpora(corpora: Sequence[Corpus], tried: Sequence[Corpus], *, repeats: int) -> None:
    if len({corpus.name for corpus in corpora}) < len(corpora):
        raise BadCorpusError("Each corpus needs a folder name of its own.")
    if not tried:
        raise BadCorpusError("No corpus has enrol and test clips.")
    _require_apart(corpora)
    for corpus in tried:
        enrolling, testing = (
            {c.speaker for c in corpus.having(r)} for r in (Role.ENROL, Role.TEST)
        )
        _require_enough(corpus, len(enrolling & testing))
        require_trials(corpus, repeats=repeats)


def _require_apart(corpora: Sequence[Corpus]) -> None:
    found_in: dict[str, str] = {}
    for corpus in corpora:
        for clip in corpus.clips:
            first = found_in.setdefault(clip.sha256(), corpus.name)
            if first != corpus.name:
                raise BadCorpusError(
                    f"{clip.path} is in {first} too. The corpora must not share people."
                )


def _takes_part(speaker: Speaker) -> bool:
    return bool(speaker.templates and speaker.probes)


def _require_enough(corpus: Corpus, count: int) -> None:
    if count < _LEAST_SPEAKERS:
        raise BadCorpusError(
            f"{corpus.name} has {count} speakers who enrol and have test clips. "
            f"Calibration needs {_LEAST_SPEAKERS}."
        )


def _notes(corpora: Sequence[Corpus], conditions: Mapping[str, Condition]) -> Iterator[str]:
    yield (
        "Cross-validated by speaker: the back ends and the threshold are fitted on half of the "
        f"speakers and tried on the others, both ways round, over {HALVINGS} halvings. The counts "
        "include those repeats, and the intervals allow for them."
    )
    yield from (note for corpus in corpora for note in corpus.notes)
    yield from notes_on(conditions)

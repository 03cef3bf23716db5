"""Calibrates an engine on corpora, and writes its model card and back ends."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from voicecore.cards import ModelCard
from voicecore.dsp.bandwidth import Band
from voicecore.engines.selftest import probe_embeddings
from voicelab.calibration.backends import RECIPES
from voicelab.calibration.fitting import fit
from voicelab.calibration.speakers import EmbedderSource, Speaker, embed_corpus, open_embedder
from voicelab.calibration.validation import cross_validate
from voicelab.errors import BadCorpusError
from voicelab.storage import write_parameters

_LEAST_SPEAKERS = 20  # Halved, then cut in five, and each part still needs an impostor.


def calibrate(source: EmbedderSource, corpora: Sequence[Path], out: Path) -> ModelCard:
    """The card's headline false non-match rate is that of the first corpus with trials."""
    if len({folder.resolve().name for folder in corpora}) < len(corpora):
        raise BadCorpusError("Each corpus needs a folder name of its own.")
    embedder = open_embedder(source)
    speakers = [speaker for folder in corpora for speaker in embed_corpus(source, folder)]
    _require_trials(speakers)
    recipe = RECIPES[source.engine]
    measurements, enrolments = cross_validate(speakers, recipe)
    fitted = fit(speakers, recipe)

    sizes = " and ".join(f"{row.speakers} in {row.corpus}" for row in enrolments)
    card = ModelCard(
        engine=source.engine,
        model_id=embedder.model_id,
        wide=fitted.thresholds[Band.WIDE],
        narrow=fitted.thresholds[Band.NARROW],
        false_match_rate=max(row.false_match_rate for row in measurements),
        false_non_match_rate=measurements[0].false_non_match_rate,
        measured_on=(
            f"Cross-validated by speaker on read speech ({sizes}); enrolment and test may share "
            "a microphone, so real rates will be higher."
        ),
        measurements=measurements,
        enrolments=enrolments,
    )
    arrays = {
        f"{band}.{name}": array
        for band, backend in fitted.backends.items()
        for name, array in asdict(backend).items()
    }
    arrays["probe"] = probe_embeddings(embedder)
    write_parameters(out / f"{source.engine}-backends.npz", arrays)
    (out / f"{source.engine}.json").write_text(json.dumps(asdict(card), indent=2) + "\n")
    return card


def _require_trials(speakers: Sequence[Speaker]) -> None:
    corpora = {s.corpus for s in speakers if s.tried_to_enrol or s.probes}
    if not corpora:
        raise BadCorpusError("No corpus has enrol and test clips.")
    for corpus in sorted(corpora):
        count = sum(s.corpus == corpus and bool(s.templates and s.probes) for s in speakers)
        if count < _LEAST_SPEAKERS:
            raise BadCorpusError(
                f"{corpus} has {count} speakers who enrol and have test clips. "
                f"Calibration needs {_LEAST_SPEAKERS}."
            )

"""From transcribed corpora to the network's parameter file."""

from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from voicecore.parallel import map_on_cores
from voicecore.words.network import N_CLASSES
from voicelab.corpus import Clip
from voicelab.errors import BadCorpusError
from voicelab.phone_network.examples import examples_of
from voicelab.phone_network.fitting import fit_network
from voicelab.storage import write_parameters


def train_network(clips: Sequence[Clip], out: Path, *, steps: int) -> int:
    """Return how many of the clips could be aligned with their text, and so were trained on."""
    groups = [group for group in map_on_cores(examples_of, clips, least_per_process=100) if group]
    if not groups:
        raise BadCorpusError("No clip has an English transcript that matches it.")
    examples = [example for group in groups for example in group]
    with threadpool_limits(1):  # More threads would sum in another order.
        write_parameters(out, fit_network(examples, n_classes=N_CLASSES, steps=steps))
    return len(groups)

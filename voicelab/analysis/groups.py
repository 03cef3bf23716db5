"""Results within groups. Impostors come from the same group, where they are most alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from voicelab.analysis.bootstrap import Bootstrap
from voicelab.analysis.figures import GroupResult
from voicelab.analysis.rates import decided
from voicelab.analysis.separation import Separation
from voicelab.analysis.sides import Side
from voicelab.trials import Trials

FEWEST_IN_GROUP = 3


def group_results(
    trials: Trials, speakers: Sequence[str], genuine: Side, impostor: Side
) -> Iterator[GroupResult]:
    members = defaultdict(list)
    for number, speaker in enumerate(speakers):
        for kind, group in trials.groups.get(speaker, {}).items():
            members[kind, group].append(number)
    for (kind, group), numbers in sorted(members.items()):
        if len(numbers) < FEWEST_IN_GROUP:
            continue
        own, others = (
            side.within(np.array(numbers), len(speakers)) for side in (genuine, impostor)
        )
        bootstrap = Bootstrap(len(numbers))
        yield GroupResult(
            corpus=trials.corpus,
            condition=trials.condition,
            kind=kind,
            group=group,
            speakers=len(numbers),
            shipped=decided(own, others, bootstrap),
            eer=Separation(own, others, bootstrap).eer() if own and others else None,
        )

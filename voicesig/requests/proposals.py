"""Which of the proposed terms a new draft has signers read aloud."""

from collections.abc import Sequence

from voicecore.statements import BadTermError, Kind, StatementTooLongError, compose
from voicesig.documents.intake import Proposal
from voicesig.requests.models import KeyTerm

_MOST_READ_ALOUD = 6
_A_LONG_NAME = "Alexandra Catherine Montgomery"  # The signers are not known yet.


def choose_terms(proposals: Sequence[Proposal]) -> list[KeyTerm]:
    """Take the best proposals that fit in a statement, and keep the rest for the sender to see."""
    title, *others = sorted(proposals, key=lambda each: each.term.kind != Kind.TITLE)
    chosen, fitting = [KeyTerm(term=title.term, box=title.box)], [title.term]
    for proposal in others:
        read_aloud = sum(each.read_aloud for each in chosen) < _MOST_READ_ALOUD
        try:
            if read_aloud:
                compose(_A_LONG_NAME, [*fitting, proposal.term])
                fitting.append(proposal.term)
        except StatementTooLongError:
            read_aloud = False
        except BadTermError:
            pass  # An ambiguous term stays in, so that the sender has to settle it.
        chosen.append(KeyTerm(term=proposal.term, box=proposal.box, read_aloud=read_aloud))
    return chosen

"""The order in which XLA's TPU compiler lets layouts spread.

From XLA's source: the back end's demands spread depth first, and an order waits at a reshape until the others have gone
as far as they can. What nothing reaches gets its default last.

The TPU's own part is closed. Its modules show that where two orders meet, the one that pads less wins, and else that of
the earlier convolution or dot.
"""

from layoutlab.targets.tiling import Proposal

# In TPU modules a boundary's order loses where a convolution's pads 1.17 times as much, and wins at 2 times.
_BOUNDARY_HANDICAP = 1.5


def tpu_precedence(proposal: Proposal) -> tuple[float, ...]:
    """Rank a proposal, lowest first. An order says little of a reduction's operand, so that one waits."""
    if proposal.origin == "none":
        return (3,)
    if proposal.is_partial:
        return 2, proposal.padding, proposal.reshapes
    if proposal.origin == "pin":
        return 0, proposal.reshapes
    return 1, proposal.padding * (_BOUNDARY_HANDICAP if proposal.origin == "boundary" else 1), proposal.reshapes

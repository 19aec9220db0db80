"""What a profiler saw in one run, in the same terms for every runtime."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Reason


@dataclass(frozen=True)
class Work:
    """One kernel's time, with that of the copies inside it.

    `nodes` are those whose work it does, the main one first. With none it is a conversion between nodes, or else could
    not be attributed. `reorders` are oneDNN's own, inside it.
    """

    op: str
    nodes: tuple[str, ...]
    seconds: float
    is_conversion: bool = False
    module: str | None = None
    source: str | None = None
    reorders: int = 0
    reorder_seconds: float = 0.0


@dataclass(frozen=True)
class ObservedCopy:
    """A copy that the runtime made: in or beside the node `at`, if that is known. `predicted` is the plan's for it."""

    op: str
    kind: str
    at: str | None
    tensor: str | None
    bytes: int | None
    seconds: float | None  # None if it was seen in a lowering, and not in a run
    why: Reason
    module: str | None = None
    source: str | None = None
    predicted: Copy | None = None


@dataclass(frozen=True)
class Profile:
    """The kernels and copies of one run, each with its median time over several."""

    works: tuple[Work, ...]
    copies: tuple[ObservedCopy, ...]

    @property
    def seconds(self) -> float:
        return sum(work.seconds for work in self.works)

    @property
    def copy_seconds(self) -> float:
        return sum(copy.seconds or 0 for copy in self.copies)

    @property
    def reorders(self) -> int:
        return sum(work.reorders for work in self.works)

    @property
    def reorder_seconds(self) -> float:
        return sum(work.reorder_seconds for work in self.works)

    @property
    def unattributed(self) -> list[Work]:
        return [work for work in self.works if not work.nodes and not work.is_conversion]


# What a predicted and a seen copy must agree on. One whose key is None has no partner under that rule.
Likeness = tuple[Callable[[Copy], Hashable], Callable[[ObservedCopy], Hashable]]


def paired(predicted: Sequence[Copy], seen: Sequence[ObservedCopy], *rules: Likeness) -> list[ObservedCopy]:
    """Give each observed copy its prediction. Each rule pairs, in running order, what those before it left."""
    found, left = list(seen), dict(enumerate(predicted))
    for key_of_predicted, key_of_seen in rules:
        waiting = defaultdict[Hashable, deque[int]](deque)
        for index, copy in left.items():
            waiting[key_of_predicted(copy)].append(index)
        waiting.pop(None, None)
        for index, own in enumerate(found):
            if own.predicted is None and (queue := waiting[key_of_seen(own)]):
                found[index] = replace(own, predicted=left.pop(queue.popleft()))
    return found

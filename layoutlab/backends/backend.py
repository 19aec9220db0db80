"""What the registry, the writers and the views may ask of a back end."""

from dataclasses import dataclass
from typing import Literal

from layoutlab.cost.bytes import BYTES
from layoutlab.cost.model import CostModel
from layoutlab.cost.padded import PADDED_BYTES
from layoutlab.fixes.catalogue import fixes_beside, fixes_in, without_overlaps
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.edits import Edits
from layoutlab.plan.options import Options
from layoutlab.plan.pins import PinKey, subject
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.dense.engine import solve_dense
from layoutlab.solve.replay.effects import only_copies
from layoutlab.support.errors import PinError, TargetError
from layoutlab.targets.target import Target
from layoutlab.tensor.tiles import tiling_of


@dataclass(frozen=True, kw_only=True)
class Backend:
    """The code behind a target. This one serves any dense target, whose demands say all that there is to say.

    `formats` are those that it suits, as `Program.kind` names them. An explorer offers it for those.
    """

    target: Target
    formats: tuple[str, ...] = ()
    is_offered: bool = True
    is_in_reports: bool = True  # a report holds its plans even where it is not the plan's own target
    can_write: bool = False  # `rewrite` can write its plans
    narrates: bool = True  # it can tell its steps: those of `propagate`, or of any replay
    observes: bool = False  # it runs the model in a real runtime, so it is solved for only when the user asks
    compiles: bool = False  # each plan takes a compilation, so no view solves one beside that which was asked for
    runs_as: Literal["eager", "portable", "delegated"] | None = None  # how it runs a PyTorch program
    takes_edits: bool = False  # a request may give a strategy's edits, in place of the search
    takes_fixes: bool = False  # its plans may make fixes from the catalogue
    own_strategies: tuple[str, ...] = ()  # those that it has besides the usual three
    options_type: type[Options] = Options
    caveat: str = ""  # what its plans cannot show

    @property
    def cost(self) -> CostModel:
        """What its plans minimise, unless another model is given."""
        return PADDED_BYTES if self.target.tiler.retiles else BYTES

    def check(self, graph: TypedGraph, request: Request) -> None:
        """Raise if it cannot answer this request."""

    def can_pin(self, graph: TypedGraph, key: PinKey) -> bool:
        """Whether it takes a pin there, in any layout."""
        return True

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        return solve_dense(graph, request, cost)


@dataclass(frozen=True, kw_only=True)
class ReplayedBackend(Backend):
    """A back end that goes through a PyTorch program in order, by its framework's own rules."""

    formats: tuple[str, ...] = ("aten", "edge")
    takes_edits: bool = True

    def check(self, graph: TypedGraph, request: Request) -> None:
        program, name, edits = graph.program, self.target.name, request.edits or Edits()
        if request.reorder_dense_rows:
            raise TargetError(f"Dense rows can be reordered on a dense target only, and {name!r} is replayed.")
        if program.kind not in self.formats:
            what = "has been lowered already" if program.dialect else f"is {program.format}"
            raise TargetError(f"Target {name!r} is for exported PyTorch programs, and {program.name} {what}.")
        if kept := sorted(name for name in edits.removed if not only_copies(graph.nodes[name])):
            raise PinError(f"Cannot remove {graph.nodes[kept[0]]}: only a call that does nothing but copy can go.")
        if cut := [key for key, order in {**edits.changes, **request.pins}.items() if tiling_of(order)]:
            raise PinError(f"Cannot pin {subject(cut[0])} with tiles or blocks: target {name!r} has only strides.")
        if edits.fixes:
            self._check_fixes(graph, request, edits)

    def _check_fixes(self, graph: TypedGraph, request: Request, edits: Edits) -> None:
        if not self.takes_fixes:
            raise TargetError(f"Fixes are for the target 'torch', and not for {self.target.name!r}.")
        possible = {fix.key: fix for fix in fixes_beside(graph, request.pins) if fix.key in edits.fixes}
        apart = {fix.key for fix in without_overlaps(possible.values())}
        for key in sorted(edits.fixes - apart):
            known = fixes_in(graph).get(key)
            why = (
                "it replaces a tensor that is pinned"
                if known and known.value
                else "the graph has no such pattern there"
            )
            why = "another of the fixes replaces the same calls" if key in possible else why
            raise PinError(f"Cannot make the fix {key.pattern!r} at {key.node!r}: {why}.")

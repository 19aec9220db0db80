"""The back ends that predict, and solving with them. `timing/targets.py` adds those that ask a runtime."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from layoutlab.backends.backend import Backend
from layoutlab.backends.delegates.others import OTHER_DELEGATES
from layoutlab.backends.executorch.backend import EXECUTORCH, SKIP_DIM_ORDER
from layoutlab.backends.onednn.backend import ONEDNN, ONEDNN_TILERS
from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.backends.xla.backend import HLO, TILERS, XLA_TPU
from layoutlab.backends.xnnpack.backend import XNNPACK
from layoutlab.cost.model import CostModel
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import STRATEGIES, TUNED, Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError, TargetError, suggestion
from layoutlab.support.gc import collector_paused
from layoutlab.support.paths import user_path
from layoutlab.support.progress import reached
from layoutlab.targets.target import Target
from layoutlab.targets.toml import Vocabulary, read_target


def _described(name: str) -> Target:
    return read_target(Path(__file__).with_name(f"{name}.toml"), Vocabulary({}, TILERS))


class Registry:
    """Some built-in back ends, by their targets' names."""

    def __init__(self, backends: Iterable[Backend]) -> None:
        self.backends = {backend.target.name: backend for backend in backends}
        described = {name: each.target for name, each in self.backends.items() if each.target.text}
        self.vocabulary = Vocabulary(described, TILERS | ONEDNN_TILERS)

    def find_target(self, target: str | os.PathLike[str]) -> Target:
        """Find a built-in target by its name, or read the one that a TOML file describes."""
        if not isinstance(target, str | os.PathLike):
            raise TargetError(f"A target is a name or the path of a TOML file, not {target!r}.")
        if isinstance(target, str) and (name := target.strip().lower().replace("_", "-")) in self.backends:
            return self.backends[name].target
        path = user_path(target, TargetError)
        if not path.suffix and len(path.parts) <= 1 and not path.is_file():
            raise TargetError(
                f"There is no target called {str(target)!r}.{suggestion(str(target).lower(), self.backends)} "
                f"Use {', '.join(self.backends)}, or the path of a TOML file."
            )
        return read_target(path, self.vocabulary)

    def is_built_in(self, target: Target) -> bool:
        return target.name in self.backends and self.backends[target.name].target == target

    def backend_of(self, target: Target) -> Backend:
        return self.backends[target.name] if self.is_built_in(target) else Backend(target=target)

    def offered_targets(self, result: Result, *, on_demand: bool = False) -> dict[str, Target]:
        """List the file's own target, the others that suit it, and the plan's, which replaces one of the same name.

        One that is in no report is offered only `on_demand`, where nothing is solved until the user chooses it.
        """
        program = result.graph.program
        offered = [each for each in self.backends.values() if each.is_offered and (on_demand or each.is_in_reports)]
        suited = [each.target for each in offered if program.kind in each.formats]
        return {target.name: target for target in (self.find_target(program.default_target), *suited, result.target)}

    @property
    def option_names(self) -> list[str]:
        return [name for backend in self.backends.values() for name in backend.options_type.names()]

    def with_options(self, request: Request, given: Mapping[str, Any]) -> Request:
        """Add options as a user or a file gives them. One that is None or empty is not given."""
        wanted = self.backend_of(request.target).options_type
        given = {name: value for name, value in given.items() if value is not None and value not in ((), [], {})}
        for name in given.keys() - wanted.names():
            owner = next(own for own, each in self.backends.items() if name in each.options_type.names())
            raise TargetError(f"`{name}` is for the target {owner!r}, not {request.target.name!r}.")
        return request.with_options(wanted.parse({**request.options.given, **given})) if given else request

    @collector_paused()
    def solve(self, graph: TypedGraph, request: Request, cost: CostModel | None = None) -> Result:
        """Answer a request, at its sizes, and by default under the back end's own cost model."""
        graph, backend = request.sized(graph), self.backend_of(request.target)
        reached(f"Strategy {request.strategy}")
        if request.edits is not None and not backend.takes_edits:
            raise TargetError(f"Changes and removals are for a PyTorch target. On {request.target.name!r}, use pins.")
        if request.strategy not in (*STRATEGIES, TUNED, *backend.own_strategies):
            raise TargetError(
                f"Target {request.target.name!r} has no strategy {request.strategy!r}. Use {', '.join(STRATEGIES)}."
            )
        backend.check(graph, request)
        result = backend.solve(graph, request, cost or backend.cost)
        if backend.observes and request.strategy == "optimal":
            return _best_observed(backend, graph, result, cost or backend.cost)
        return result


def _best_observed(backend: Backend, graph: TypedGraph, planned: Result, cost: CostModel) -> Result:
    """Of all the strategies' plans, the one that the runtime copies least for. The planner's optimum wins a tie.

    A runtime optimises what it is given, so the optimum of the target that plans for it need not be its own.
    """
    found = [planned]
    for strategy in ("current", "propagate") if planned.cost else ():
        with suppress(LayoutLabError):  # one that cannot be written or run is no candidate
            found.append(backend.solve(graph, planned.request.with_strategy(strategy), cost))
    return replace(min(found, key=lambda result: (result.fails, result.cost)), request=planned.request)


ONNX = Backend(
    target=_described("onnx"),
    formats=("ONNX", "built"),
    can_write=True,
    caveat="A runtime adds and removes copies of its own. Target onnxruntime shows what ONNX Runtime really runs.",
)
MODELLED = Registry(
    (
        TORCH,
        EXECUTORCH,
        SKIP_DIM_ORDER,
        XNNPACK,
        *OTHER_DELEGATES,
        ONNX,
        Backend(target=_described("nhwc"), formats=("ONNX", "built", "TOSA", "aten", "edge", "lowered")),
        ONEDNN,
        Backend(target=_described("tosa"), formats=("TOSA",)),
        HLO,
        XLA_TPU,
    )
)
BACKENDS, find_target, backend_of, solve = MODELLED.backends, MODELLED.find_target, MODELLED.backend_of, MODELLED.solve

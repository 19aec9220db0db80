"""Every built-in back end, and the one way in to solving."""

import os
from pathlib import Path

from layoutlab.backends.backend import Backend, ReplayedBackend
from layoutlab.backends.delegates.others import OTHER_DELEGATES
from layoutlab.backends.executorch.backend import EXECUTORCH, SKIP_DIM_ORDER
from layoutlab.backends.onednn.backend import ONEDNN, ONEDNN_TILERS
from layoutlab.backends.onnxruntime.backend import OnnxRuntimeBackend
from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.backends.xla.backend import HLO, TILERS, XLA_TPU
from layoutlab.backends.xnnpack.backend import XNNPACK
from layoutlab.backends.xnnpack.passes import MODULES as PASSES
from layoutlab.cost.model import CostModel
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import TargetError, suggestion
from layoutlab.support.gc import collector_paused
from layoutlab.support.paths import user_path
from layoutlab.support.progress import reached
from layoutlab.targets.target import Target
from layoutlab.targets.toml import Vocabulary, read_target


def _described(name: str) -> Target:
    return read_target(Path(__file__).with_name(f"{name}.toml"), Vocabulary({}, TILERS))


ONNX = Backend(
    target=_described("onnx"),
    formats=("ONNX", "built"),
    can_write=True,
    caveat="This is the file as written. Target onnxruntime shows what ONNX Runtime really runs.",
)
BACKENDS = {
    backend.target.name: backend
    for backend in (
        TORCH,
        EXECUTORCH,
        SKIP_DIM_ORDER,
        XNNPACK,
        *OTHER_DELEGATES,
        ONNX,
        OnnxRuntimeBackend(files=ONNX),
        Backend(target=_described("nhwc"), formats=("ONNX", "built", "TOSA", "aten", "edge", "lowered")),
        ONEDNN,
        Backend(target=_described("tosa"), formats=("TOSA",)),
        HLO,
        XLA_TPU,
    )
}
VOCABULARY = Vocabulary(
    {name: each.target for name, each in BACKENDS.items() if each.target.text}, TILERS | ONEDNN_TILERS
)


def find_target(target: str | os.PathLike[str]) -> Target:
    """A built-in target by its name, or the one that a TOML file describes."""
    if not isinstance(target, str | os.PathLike):
        raise TargetError(f"A target is a name or the path of a TOML file, not {target!r}.")
    if isinstance(target, str) and (name := target.strip().lower().replace("_", "-")) in BACKENDS:
        return BACKENDS[name].target
    path = user_path(target, TargetError)
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise TargetError(
            f"There is no target called {str(target)!r}.{suggestion(str(target).lower(), BACKENDS)} "
            f"Use {', '.join(BACKENDS)}, or the path of a TOML file."
        )
    return read_target(path, VOCABULARY)


def is_built_in(target: Target) -> bool:
    return target.name in BACKENDS and BACKENDS[target.name].target == target


def backend_of(target: Target) -> Backend:
    return BACKENDS[target.name] if is_built_in(target) else Backend(target=target)


def offered_targets(result: Result, *, on_demand: bool = False) -> dict[str, Target]:
    """The file's own target, the others that suit it, and the plan's, which replaces one of the same name.

    One that is in no report is offered only `on_demand`, where nothing is solved until the user chooses it.
    """
    program = result.graph.program
    offered = [each for each in BACKENDS.values() if each.is_offered and (on_demand or each.is_in_reports)]
    suited = [each.target for each in offered if program.kind in each.formats]
    return {target.name: target for target in (find_target(program.default_target), *suited, result.target)}


@collector_paused()
def solve(graph: TypedGraph, request: Request, cost: CostModel | None = None) -> Result:
    """At the request's sizes, and by default under the back end's own cost model."""
    graph, backend = request.sized(graph), backend_of(request.target)
    reached(f"Strategy {request.strategy}")
    if request.optimization_level is not None and not backend.observes:
        raise TargetError(f"An optimisation level is for the target 'onnxruntime', not {request.target.name!r}.")
    if request.passes and backend is not XNNPACK:
        raise TargetError(f"Passes are for the target 'xnnpack', not {request.target.name!r}.")
    if unknown := [name for name in request.passes if name not in PASSES]:
        raise TargetError(f"There is no pass called {unknown[0]!r}. Use {', '.join(PASSES)}.")
    if request.edits is not None and not isinstance(backend, ReplayedBackend):
        raise TargetError(f"Changes and removals are for a PyTorch target. On {request.target.name!r}, use pins.")
    backend.check(graph, request)
    return backend.solve(graph, request, cost or backend.cost)

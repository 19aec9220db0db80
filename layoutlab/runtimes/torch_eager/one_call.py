"""Recording one call of a private copy of a module, for `load`, with what each tensor was to the caller."""

import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import torch
from torch.utils import _pytree as pytree

from layoutlab.graph.ir import Program
from layoutlab.readers.torch.functions import name_of
from layoutlab.readers.torch.holders import opened
from layoutlab.readers.torch.names import input_names, weight_names
from layoutlab.readers.torch.private import private_copy, private_generators, seeding_ignored
from layoutlab.readers.torch.recorded import Roles, read_recording
from layoutlab.readers.torch.source import LiveSource
from layoutlab.runtimes.torch_eager.modes import run_draws
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.support.errors import MeasureError, ModelError
from layoutlab.trace.events import Call, Trace

_MARK = "aten::is_same_size"  # an op that does nothing, by which a tensor's id gets into the recording
_DRAWS = re.compile(
    r"(bernoulli|uniform|normal|random|exponential|cauchy|geometric|log_normal|rrelu_with_noise)_?"
    r"|randperm|multinomial|poisson|binomial|_standard_gamma|_sample_dirichlet|native_dropout|_fused_dropout"
)
_VIEW_ERROR = "view size is not compatible"


def recorded_program(source: LiveSource, *, shares_parameters: bool = False) -> Program:
    """The program of one real run. A view that raises because of its strides is a node like any other.

    With `shares_parameters`, which is only for a call that writes to none, they are not copied.
    """
    if threading.current_thread() is not threading.main_thread() and _would_draw(source):
        raise ModelError(
            f"{name_of(source.module)} draws from PyTorch's generator, which other code may be using meanwhile. "
            "Load it on the main thread."
        )
    run = _Run(source, shares_parameters)
    run.record(retries_views=False)
    if "does not require grad" in str(run.error) and not source.backward:
        run = _Run(replace(source, runs_backward=True), shares_parameters=False)
        run.record(retries_views=False)
    if _VIEW_ERROR in str(run.error):  # run again and go on past it, so that the plan covers the whole model
        run.record(retries_views=True)
    if isinstance(run.error, ModelError):
        raise run.error
    notes: tuple[str, ...] = ()
    if run.error is not None:
        cause = f"{type(run.error).__name__}: {(str(run.error).strip().splitlines() or [''])[0]}"
        if "stride" not in cause or not any(call.raised for call in run.trace.calls[-1:]):
            raise ModelError(f"{name_of(source.module)} raises with these inputs. {cause}") from run.error
        notes = (f"The run ended at its last node, so the graph does too. {cause}",)
    if run.trace.is_cut:
        notes += ("The run went on past the limit on events, so the graph has only its first part.",)
    return run.program(notes)


def _would_draw(source: LiveSource) -> bool:
    module, args, kwargs = private_copy((source.module, source.args, dict(source.kwargs)))
    with private_generators(), seeding_ignored(), _as_when_loaded(replace(source, runs_backward=True)):
        return run_draws(lambda: module(*args, **kwargs), name_of(source.module))


class _Run:
    """The latest run of one call. `_marks` has the role of each tensor that was marked, in their order."""

    def __init__(self, source: LiveSource, shares_parameters: bool) -> None:
        self._source, self._shares_parameters = source, shares_parameters
        self._marks: list[str] = []
        self._retries_views = False
        self.error: Exception | None = None
        self.trace: Trace

    def record(self, *, retries_views: bool) -> None:
        source, self._marks, self._retries_views, self.error = self._source, [], retries_views, None
        parameters = list(source.module.parameters()) if self._shares_parameters else []
        shared = dict(zip(map(id, parameters), private_copy(parameters, share_memory=True), strict=True))
        module, args, kwargs = private_copy((source.module, source.args, dict(source.kwargs)), stand_ins=shared)
        inputs = _tensors((args, kwargs))
        for leaf in {*module.parameters(), *inputs} if source.backward or source.runs_backward else ():
            if leaf.requires_grad:
                leaf.register_post_accumulate_grad_hook(lambda tensor: torch.is_same_size(tensor, tensor) and None)
        recorder = Recorder(module, all_threads=False)
        with _draws_undone(recorder), _as_when_loaded(source), _views_retried() if retries_views else nullcontext():
            try:
                with recorder:
                    self._mark("input", inputs)
                    outputs = _tensors(module(*args, **kwargs))
                    self._mark("output", outputs)
                    if source.backward:
                        self._backward(outputs)
            except MeasureError:  # another profiler is running
                raise
            except Exception as error:  # the user's code may raise anything
                self.error = error
        self.trace = recorder.trace

    def _mark(self, role: str, tensors: list[torch.Tensor]) -> None:
        for tensor in tensors:
            self._marks.append(role)
            torch.is_same_size(tensor, tensor)

    def _backward(self, outputs: list[torch.Tensor]) -> None:
        """Run the backward pass from the first scalar output, or else from a gradient for each output."""
        roots = list({id(each): each for each in outputs if each.requires_grad}.values())
        if not roots:
            raise ModelError("No output depends on a tensor that requires a gradient, so there is no backward pass.")
        if loss := [root for root in roots if root.dim() == 0][:1]:
            loss[0].backward()
            return
        seeds = [torch.ones_like(root) for root in roots]
        self._mark("root", roots)
        self._mark("seed", seeds)
        torch.autograd.backward(roots, seeds)

    def program(self, notes: tuple[str, ...]) -> Program:
        source, trace = self._source, self.trace
        marked: dict[str, list[Any]] = {"input": [], "output": [], "root": [], "seed": []}
        for role, call in zip(self._marks, filter(_is_mark, trace.calls), strict=False):
            marked[role].append(call.op.inputs[0])
        names, weights = input_names(source.module, source.args, source.kwargs), weight_names(source.module)
        roles = Roles(
            list(zip(filter(None, names), marked["input"], strict=False)),
            {number: weights[path] for number, path in trace.weights.items() if path in weights},
            marked["output"],
            {seed.id: root for seed, root in zip(marked["seed"], marked["root"], strict=True)},
            self._retries_views,
        )
        program = read_recording(trace, name_of(source.module), roles).program
        paths: Mapping[str, str] = {name: path for path, name in weights.items() if name in program.weights}
        recorded = replace(source, exported=None, input_names=names, weight_paths=paths, is_recorded=True)
        return replace(program, source=recorded, notes=(*program.notes, *notes))


def _is_mark(call: Call) -> bool:
    return call.op.name == _MARK and call.op.inputs[0] == call.op.inputs[1]


def _tensors(tree: Any) -> list[torch.Tensor]:
    return [each for each in pytree.tree_leaves(opened(tree)) if isinstance(each, torch.Tensor)]


@contextmanager
def _as_when_loaded(source: LiveSource) -> Iterator[None]:
    with (
        source.autocast_on(),
        torch.inference_mode(False),
        torch.set_grad_enabled(source.backward or source.runs_backward),
    ):
        yield


@contextmanager
def _draws_undone(recorder: Recorder) -> Iterator[None]:
    """Keep the run's draws from the user's generators.

    PyTorch has none for one thread, so its state is put back. That is done only on the main thread and if the
    run drew, since it would also undo another thread's draws.
    """
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()  # asking would start a GPU up
    state, gpu_states = torch.get_rng_state(), [torch.cuda.get_rng_state(device) for device in devices]
    with private_generators(), seeding_ignored():
        yield
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and any(_DRAWS.fullmatch(op.short_name) for call in recorder.trace.calls for op in call.op.walk()):
        torch.set_rng_state(state)
        for device, gpu_state in enumerate(gpu_states):
            torch.cuda.set_rng_state(gpu_state, device)


@contextmanager
def _views_retried() -> Iterator[None]:
    """Make this thread's `view` reshape where it would raise because of its operand's strides."""
    thread, strict = threading.get_ident(), torch._C.TensorBase.view

    def view(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        try:
            return strict(tensor, *args, **kwargs)
        except RuntimeError as error:
            if threading.get_ident() != thread or _VIEW_ERROR not in str(error):
                raise
        return tensor.reshape(*args, *kwargs.values())

    with (
        patch.object(torch.Tensor, "view", view),
        patch.object(torch.Tensor, "view_as", lambda tensor, other: view(tensor, other.shape)),
    ):
        yield

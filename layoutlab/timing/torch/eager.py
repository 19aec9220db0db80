"""A plan for `torch`, in eager PyTorch: on the user's own module where the plan allows, and else on its export."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from torch.utils import _pytree as pytree

from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.readers.torch.holders import is_holder, left_as_it_was, opened
from layoutlab.support.benchmark import Speedup
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.timing.duel import BASE, OWN, speedup_of
from layoutlab.timing.measurement import Measurement, first_line, machine_name, profiled_run_count, whole_runs
from layoutlab.timing.runnable import Runnable
from layoutlab.timing.torch.attribution import profile_of
from layoutlab.timing.torch.events import watch
from layoutlab.timing.torch.inputs import array_for, as_tensor, example_leaves, input_values
from layoutlab.timing.torch.models import deep_copy, keeps_code, planned_module, planned_program, source_of
from layoutlab.writers.torch.weights import laid_out

RUNTIME = f"eager PyTorch {torch.__version__}"


class _EagerCall:
    """One call of a copy of the model, with its backward pass if the graph has one."""

    def __init__(self, result: Result, feeds: Feeds | None, uses_module: bool) -> None:
        self._result, self._feeds, self.notes = result, feeds, list[str]()
        self.source = source = source_of(result)
        self._trains = result.graph.is_training
        self._given = input_values(result, source, feeds)
        module = planned_module(result, source, self.notes) if uses_module else None
        self.is_live = module is not None
        if module is None:
            module = planned_program(result, source, self.notes).module(check_guards=False)
            if source.module is not None:
                self.notes.append("Its exported program was run, and not the module itself.")
        self.module, self._seeds = module, list[Any]()
        self._values = deep_copy(self._given, {})
        self._has_holders = self.is_live and any(map(is_holder, pytree.tree_leaves((source.args, dict(source.kwargs)))))
        self._converted = {name: order for name, order in result.changes.items() if name in self._given}
        self._call = self._arguments(self._values)
        self._versions = self._input_versions()
        tensors = filter(torch.is_tensor, (*module.parameters(), *self._values.values()))
        self.device = next((each.device for each in tensors if each.device.type != "cpu"), torch.device("cpu"))

    def run(self) -> Any:
        with torch.inference_mode(False), torch.set_grad_enabled(self._trains):
            args, kwargs = self._arguments(self._as_planned()) if self._converted else self._call
            results = self.module(*args, **kwargs)
            if self._trains:
                self._backward(results)
        if self.device.type != "cpu":
            torch.accelerator.synchronize(self.device)
        return results

    def reset(self) -> None:
        if self._trains:
            for tensor in filter(torch.is_tensor, (*self.module.parameters(), *self._values.values())):
                tensor.grad = None
        if self._has_holders or self._input_versions() != self._versions:  # a cache would grow from run to run
            self._values = deep_copy(self._given, {})
            self._call, self._versions = self._arguments(self._values), self._input_versions()

    def _input_versions(self) -> list[int]:
        return [each._version for each in self._values.values() if torch.is_tensor(each)]

    def _as_planned(self) -> dict[str, Any]:
        """An input's format that the strategy chose is a conversion for the caller, so it is part of the run."""
        values = dict(self._values)
        for name, order in self._converted.items():
            values[str(name)] = laid_out(values[str(name)], order).requires_grad_(values[str(name)].requires_grad)
        return values

    def _arguments(self, values: dict[str, Any]) -> tuple[Any, Any]:
        source = self.source
        if not self.is_live:
            args, kwargs = pytree.tree_unflatten(list(values.values()), source.exported.call_spec.in_spec)
        elif self._has_holders:
            pairs = zip(example_leaves(source), values.values(), strict=True)
            stand_ins = {id(own): new for own, new in pairs if torch.is_tensor(own)}
            args, kwargs = deep_copy((source.args, dict(source.kwargs)), stand_ins)
        else:
            args, kwargs = pytree.tree_structure((source.args, dict(source.kwargs))).unflatten(values.values())
        return args, kwargs

    def _backward(self, results: Any) -> None:
        """From the first scalar result, or else from a gradient for each result, as the graph has it."""
        outputs = (each for each in pytree.tree_leaves(opened(results)) if torch.is_tensor(each))
        roots = list({id(each): each for each in outputs if each.requires_grad}.values())
        if loss := [root for root in roots if root.dim() == 0][:1]:
            loss[0].backward()
            return
        if not self._seeds:
            names = [name for name in self._result.graph.inputs if name not in self._given]
            for root, name in zip(roots, names, strict=True):
                seed = torch.empty_like(root).copy_(as_tensor(array_for(self._result, self._feeds, name)))
                order = self._result.dim_order(name)
                self._seeds.append(seed if order is None else laid_out(seed, order))
        torch.autograd.backward(roots, self._seeds)


@contextmanager
def settings_kept(threads: int | None) -> Iterator[None]:
    before, states = torch.get_num_threads(), (random.getstate(), np.random.get_state())
    # Asking a GPU for its generator's state would start it up.
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()
    try:
        with torch.random.fork_rng(devices), torch.inference_mode(False):
            if threads is not None:
                torch.set_num_threads(threads)
            yield
    finally:
        if threads is not None:
            torch.set_num_threads(before)
        random.setstate(states[0])
        np.random.set_state(states[1])


@contextmanager
def _original_kept(module: Any) -> Iterator[None]:
    """A copy of a module still reaches the original through a closure, such as a lambda that uses `self`."""
    buffers = [(each, each.detach().clone()) for each in module.buffers() if not each.is_meta]
    versions = [each._version for each, _ in buffers]
    gradients = [(each, each.grad) for each in module.parameters()]
    try:
        for parameter, _ in gradients:
            parameter.grad = None
        with left_as_it_was(module, ()):
            yield
    finally:
        for parameter, gradient in gradients:
            parameter.grad = gradient
        for (buffer, values), version in zip(buffers, versions, strict=True):
            if buffer._version != version or not torch.equal(buffer, values):
                buffer.detach().copy_(values)


@contextmanager
def _eager_call(result: Result, feeds: Feeds | None, threads: int | None, uses_module: bool) -> Iterator[_EagerCall]:
    reached(f"Preparing {result.graph.program.name}")
    with settings_kept(threads):
        call = _EagerCall(result, feeds, uses_module)
        with _original_kept(call.source.module) if call.is_live else nullcontext():
            yield call


@contextmanager
def runnable(result: Result, feeds: Feeds | None, threads: int | None, uses_module: bool = True) -> Iterator[Runnable]:
    """Without `uses_module` the export is run even where the module could be, to compare like with like."""
    with _eager_call(result, feeds, threads, uses_module) as call:
        yield Runnable(call.run, RUNTIME, call.reset, tuple(call.notes))


def speedup(result: Result, base: Result, feeds: Feeds | None, threads: int | None) -> Speedup:
    """If either plan needs the export, both run as exports: a module may take other paths than its export does."""
    uses_module = keeps_code(result) and keeps_code(base)
    with runnable(result, feeds, threads, uses_module) as own, runnable(base, feeds, threads, uses_module) as other:
        return speedup_of({OWN: own, BASE: other}, "PyTorch")


def measure(result: Result, feeds: Feeds | None, threads: int | None) -> Measurement:
    with _eager_call(result, feeds, threads, True) as call:
        run, notes = Runnable(call.run, RUNTIME, call.reset), call.notes
        try:
            times = whole_runs(run, "PyTorch", result.graph.program.name)
        except MeasureError as error:
            if not result.problems:
                raise
            raise MeasureError(f"{error} The plan predicts it: {result.problems[0].message}") from error
        try:
            module = call.module if call.is_live else None
            profile = profile_of(result, watch(run, module, profiled_run_count(times), call.device))
        except RuntimeError as error:  # there is one profiler to a process, and the user may have it running
            profile, notes = None, [*notes, f"PyTorch's profiler could not be used: {first_line(error)}"]
        used = torch.get_num_threads()
    machine = machine_name()
    if call.device.type != "cpu":
        machine = torch.cuda.get_device_name(call.device) if call.device.type == "cuda" else str(call.device)
        notes.append(f"It ran on {call.device}, while the plan's copies are those of the CPU's kernels.")
    return Measurement(result, RUNTIME, used, times, profile, tuple(notes), machine)

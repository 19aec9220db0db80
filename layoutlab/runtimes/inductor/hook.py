"""Reading Inductor's schedule through its private hook `_post_fusion_custom_pass`. Only this file uses it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import sympy
import torch

from layoutlab.runtimes.inductor.listing import Reordering, Schedule, Step
from layoutlab.support.errors import MeasureError
from layoutlab.tensor.strided import Strided

HOOK = "_post_fusion_custom_pass"
VERSIONS_TRIED = ("2.13.0", "2.14.1")
TICKS: list[tuple[int, float]] = []  # the generated code of a timed graph adds to this
_MARK = re.compile(r'File "<layoutlab call>", line (\d+)')
_CONTROL_FLOW = ("Conditional", "Switch", "WhileLoop", "InvokeSubgraph")


class ChangedError(MeasureError):
    """This PyTorch's internals are not those that this file reads."""


class _Scheduled(BaseException):
    """Ends a compilation before any code is written. Inductor would wrap an `Exception` in one of its own."""


@contextmanager
def _expected() -> Iterator[None]:
    try:
        yield
    except (AttributeError, ImportError, TypeError) as error:
        raise _changed(f"{type(error).__name__}: {error}") from error


def _changed(how: str) -> ChangedError:
    return ChangedError(
        f"PyTorch {torch.__version__} has changed the private hook through which Inductor's copies are read ({how}). "
        f"PyTorch {' and '.join(VERSIONS_TRIED)} are known to work. Target 'torch' shows the model without compiling."
    )


def mark(node: Any, number: int) -> None:
    """Number a node of Dynamo's graph. Its stack trace is what every later pass hands on, backwards too."""
    node.meta["stack_trace"] = f'{node.meta.get("stack_trace") or ""}\n  File "<layoutlab call>", line {number}\n'


def compile_with(graph: Any, inputs: Sequence[Any], options: Mapping[str, Any], lower: Callable[..., Any]) -> Any:
    """Compile Dynamo's graph past the caches. `lower` gets its forward and backward graphs in Inductor's place."""
    with _expected():
        from torch._inductor.compile_fx import compile_fx

        getattr(torch._inductor.config, HOOK)
        uncached = torch._functorch.config.patch(enable_autograd_cache=False)
    with uncached:
        return compile_fx(graph, inputs, inner_compile=lower, config_patches={**options, "fx_graph_cache": False})


def schedule_only(graph: Any, inputs: Sequence[Any], **settings: Any) -> Schedule:
    """Have Inductor schedule a graph, and stop it there, so that no C++ compiler is needed."""
    schedules: list[Schedule] = []

    def stop(nests: Sequence[Any]) -> None:
        schedules.append(_schedule(nests))
        context = torch._guards.TracingContext.try_get()
        if context is not None and context.output_strides is not None:  # the backward graph is made for these
            context.output_strides += [each and each.strides for each in schedules[0].outputs]
        raise _Scheduled

    try:
        _lowered(graph, inputs, settings, stop)
    except _Scheduled:
        return schedules[0]
    return Schedule()


def with_clock(graph: Any, inputs: Sequence[Any], **settings: Any) -> tuple[Any, Schedule, list[list[str]]]:
    """Compile a graph so that its code notes in `TICKS` when it begins each of the returned stretches of steps.

    A library call is a stretch, and so is a loop that only copies, which otherwise shares a function with others.
    """
    schedules, stretches = list[Schedule](), list[list[str]]()

    def add_clock(nests: Sequence[Any]) -> None:
        if not schedules:  # the later calls are for its branches and loops
            schedules.append(_schedule(nests))
            _tick_between(schedules[0], stretches)

    return _lowered(graph, inputs, settings, add_clock), next(iter(schedules), Schedule()), stretches


def tick(stretch: int) -> None:
    TICKS.append((stretch, perf_counter()))


def _lowered(graph: Any, inputs: Sequence[Any], settings: Any, read: Callable[[Sequence[Any]], None]) -> Any:
    with _expected():
        from torch._inductor.compile_fx import compile_fx_inner

        users_own, was_called = getattr(torch._inductor.config, HOOK), []

    def hook(nests: Any) -> Any:
        nests = users_own(nests) if users_own else nests
        was_called.append(True)
        with _expected():
            read(nests)
        return nests

    has_work = any(node.op == "call_function" for node in graph.graph.nodes)
    with torch._inductor.config.patch({HOOK: hook}):
        compiled = compile_fx_inner(graph, inputs, **settings)
    if has_work and not was_called:
        raise _changed("it is no longer called")
    return compiled


def _tick_between(schedule: Schedule, stretches: list[list[str]]) -> None:
    lowering, steps = torch._inductor.virtualized.V.graph, {step.name: step for step in schedule.steps}
    scheduler, enter = lowering.scheduler, lowering.scheduler.enter_context

    def stands_alone(names: Sequence[str]) -> bool:
        return all(steps[name].is_pure_copy or not steps[name].is_generated for name in names)

    def ticking(nest: Any) -> None:
        if names := [node.get_name() for node in nest.get_nodes() if node.get_name() in steps]:
            if not stretches:
                lowering.wrapper_code.header.writeline(f"from {__name__} import tick")
            if not stretches or stands_alone(names) or stands_alone(stretches[-1]):
                scheduler.flush()
                lowering.wrapper_code.writeline(f"tick({len(stretches)})")
                stretches.append([])
            stretches[-1] += names
        enter(nest)

    scheduler.enter_context = ticking


def _schedule(nests: Sequence[Any]) -> Schedule:
    from torch._inductor import ir, scheduler

    lowering = torch._inductor.virtualized.V.graph
    places = {node: place for place, node in enumerate(lowering.module.graph.nodes)}
    working = (scheduler.SchedulerNode, scheduler.ExternKernelSchedulerNode)
    found = [(nest, node) for nest in nests for node in nest.get_nodes() if isinstance(node, working)]
    outputs = [
        each if isinstance(each, ir.IRNode) and each.has_tensor_output() else None for each in lowering.graph_outputs
    ]
    visible = lowering.module.graph.output_node().meta.get("user_visible_output_idxs", range(len(outputs)))
    return Schedule(
        lowering.is_backward,
        tuple(_step(nest, node, places) for nest, node in found if not isinstance(node.node, ir.MultiOutput)),
        tuple(lowering.graph_input_names),
        frozenset(lowering.constants),
        tuple(None if each is None else _strided(each) for each in outputs),
        frozenset(each.get_name() for index, each in enumerate(outputs) if each is not None and index in visible),
        lowering.layout_opt,
        any(type(node.node).__name__ in _CONTROL_FLOW for _, node in found),
    )


def _step(nest: Any, node: Any, places: Mapping[Any, int]) -> Step:
    from torch._inductor import ir

    operation, is_generated = node.node, not node.is_extern()
    origins = sorted(filter(places.__contains__, operation.origins), key=places.__getitem__)
    marks = (_MARK.findall(each.meta.get("stack_trace") or "") for each in origins if each.op == "call_function")
    calls = tuple(dict.fromkeys(int(found[-1]) for found in reversed(list(marks)) if found))[::-1]
    users = (user.node for buffer in node.get_outputs() for user in buffer.users if not user.is_weak)
    written = _strided(operation) if operation.has_tensor_output() else None
    is_elementwise = type(getattr(operation, "data", None)) is ir.Pointwise
    return Step(
        node.get_name(),
        nest.get_name() if is_generated else str(operation.python_kernel_name or operation.op_overload),
        is_generated,
        operation.get_name(),
        written,
        operation.get_dtype().itemsize if written else 0,
        calls,
        tuple(user.get_name() for user in users),
        _reordering(nest, operation, written) if written and is_elementwise else None,
    )


def _strided(buffer: Any) -> Strided | None:
    """Give a buffer's sizes and strides at the example's sizes."""
    try:
        return Strided(tuple(map(_number, buffer.get_size())), tuple(map(_number, buffer.get_stride())))
    except NotImplementedError:  # it is a number, or a view that has no strides
        return None


def _number(size: Any) -> int:
    return int(torch._inductor.virtualized.V.graph.sizevars.optimization_hint(size))


def _reordering(nest: Any, operation: Any, written: Strided) -> Reordering | None:
    """Find an operand of which it reads an element for each that it writes, in another order."""
    from torch._inductor.dependencies import MemoryDep

    accesses = operation.get_read_writes()
    reads = [each for each in accesses.reads if isinstance(each, MemoryDep) and not each.is_indirect()]
    axes = [axis for axis, size in enumerate(operation.get_size()) if size != 1]
    loops = {loop: axis for loop, axis in zip(accesses.var_ranges, axes, strict=True) if written.shape[axis] > 1}
    for read in reads if 0 not in written.shape else ():
        is_linear = read.index.is_polynomial(*loops) is True
        probes = [
            (loop, axis, step)
            for loop, axis in loops.items()
            for step in ([1] if is_linear else _probes(written, axis))
        ]
        start = dict.fromkeys(accesses.var_ranges, 0)
        first, *others = (_number(read.index.xreplace(start | at)) for at in ({}, *({a: b} for a, _, b in probes)))
        offsets = {step * written.strides[axis]: at - first for (_, axis, step), at in zip(probes, others, strict=True)}
        in_written_order = [0, *(offsets[each] for each in sorted(offsets))]
        if len(set(in_written_order)) < len(in_written_order) or in_written_order == sorted(in_written_order):
            continue  # it is a broadcast, or the order stays
        strides = {axis: at - first for (_, axis, _), at in zip(probes, others, strict=True)}
        has_strides = is_linear and min(strides.values()) > 0
        seen = tuple(strides.get(axis, 1) for axis in range(len(written.shape)))
        # What the same loop has just computed is still in a register, so storing it again is no pass over memory.
        is_pure = operation.data.inner_fn_opcount().num_ops == 1 and read.name not in nest.get_buffer_names()
        stored = torch._inductor.virtualized.V.graph.try_get_buffer(read.name)
        return Reordering(
            read.name,
            Strided(written.shape, seen) if has_strides else None,
            None if stored is None else _strided(stored),
            is_pure,
        )
    return None


def _probes(written: Strided, axis: int) -> list[int]:
    """List the steps along an axis that merges others, on both sides of each place where one of those may end."""
    size = written.shape[axis]
    return sorted({step for end in sympy.divisors(size) for step in (end - 1, end) if 0 < step < size})

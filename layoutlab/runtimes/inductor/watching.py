"""A back end for `torch.compile` that asks Inductor, and notes what each graph does as it runs."""

import copy
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.graph.origins import line_in, place_in_any_process
from layoutlab.runtimes.inductor import hook
from layoutlab.runtimes.inductor.listing import Call, Given, GradientCopy, GraphRun, Listing, Schedule
from layoutlab.runtimes.torch_eager.behaviour import flat
from layoutlab.support.progress import reached
from layoutlab.tensor.orders import essential_axes
from layoutlab.tensor.strided import Strided, is_dense
from layoutlab.writers.torch.weights import named_tensors

_ATEN = torch.ops.aten


class Watcher:
    """Makes the `listing` of the latest call. Unless it `is_timed`, graphs are only scheduled, and run uncompiled."""

    def __init__(self, name: str, runtime: str, input_names: Sequence[str], *, is_timed: bool) -> None:
        self._name, self._input_names, self._is_timed = name, input_names, is_timed
        self.listing = Listing(runtime)
        self._given: dict[int, Given] = {}  # by address
        self._hooks: list[Any] = []
        self._graphs = self._first_call = 0

    def call(self, instance: Any, compiled: Callable[..., Any], is_whole: bool, /, *args: Any, **kwargs: Any) -> Any:
        """Begin a listing with one call, which `is_whole` unless only parts are compiled."""
        self.listing, self._given = Listing(self.listing.runtime), {}
        while self._hooks:
            self._hooks.pop().remove()
        for path, tensor in named_tensors(instance).items():
            self._know(tensor, Given("weight", (path,)))
        for name, value in zip(self._input_names, flat((args, kwargs)), strict=False):
            self._know(value, Given("input", (name,)))
        breaks = torch._dynamo.utils.counters["graph_break"]
        before = breaks.total()
        results = compiled(*args, **kwargs)
        self.listing.is_one_graph = is_whole and breaks.total() == before and len(self.listing.runs) == 1
        self.listing.outputs = [_strided(each) for each in flat(results) if _address(each) is not None]
        return results

    def backend(self, options: Mapping[str, Any]) -> Callable[..., Any]:
        """Give what to compile with in place of Inductor with these options."""
        return lambda graph, inputs: self._compile(graph, inputs, options)

    def _know(self, tensor: Any, given: Given) -> None:
        if not (address := _address(tensor)):
            return
        if address in self._given:  # it is tied to another
            self._given[address] = given._replace(names=self._given[address].names + given.names)
            return
        self._given[address] = given
        if tensor.requires_grad and tensor.is_leaf and torch.is_grad_enabled():
            self._watch_gradient(tensor, address)

    def _watch_gradient(self, tensor: Any, address: int) -> None:
        arrived: list[tuple[Strided, float]] = []

        def before(gradient: Any) -> None:
            if _address(gradient):
                arrived.append((_strided(gradient), perf_counter()))

        def after(_: Any) -> None:
            if arrived:
                (read, start), written = arrived.pop(), _strided(tensor.grad)
                if any(read.strides[axis] != written.strides[axis] for axis in essential_axes(read.shape)):
                    self.listing.gradient_copies.append(
                        GradientCopy(self._given[address], read, written, perf_counter() - start)
                    )

        self._hooks += [tensor.register_hook(before), tensor.register_post_accumulate_grad_hook(after)]

    def _compile(self, graph: Any, inputs: Sequence[Any], options: Mapping[str, Any]) -> Callable[..., Any]:
        self._graphs += 1
        reached(f"compiling {self._name}" + (f", graph {self._graphs}" if self._graphs > 1 else ""))
        calls = []
        for number, node in enumerate(_nodes(graph)):
            calls.append(_call(node))
            hook.mark(node, number)
        awaiting_backward: list[int] = []
        compiled = hook.compile_with(graph, inputs, options, partial(self._lower, awaiting_backward))

        def run(*operands: Any) -> Any:
            self._first_call = len(self.listing.calls)
            self.listing.calls += calls
            awaiting_backward.append(self._first_call)
            return compiled(*operands)

        return run

    def _lower(self, awaiting_backward: list[int], graph: Any, inputs: Sequence[Any], **settings: Any) -> Any:
        """Stand in for Inductor's compilation of one forward or backward graph."""
        if self._is_timed:
            compiled, schedule, stretches = hook.with_clock(graph, inputs, **settings)
        else:
            uncompiled = _with_reshapes(graph)  # now, since Inductor rewrites the graph
            schedule, stretches = hook.schedule_only(graph, inputs, **settings), []
            compiled = partial(_run_uncompiled, uncompiled, schedule)

        def run(operands: list[Any]) -> Any:
            addresses = zip(schedule.inputs, map(_address, operands), strict=False)
            given = {name: self._given[address] for name, address in addresses if address in self._given}
            first_call = awaiting_backward.pop() if schedule.is_backward and awaiting_backward else self._first_call
            hook.TICKS.clear()
            results = compiled(operands)
            hook.tick(-1)
            seconds = {tuple(stretches[index]): end - start for (index, start), (_, end) in pairwise(hook.TICKS)}
            self.listing.runs.append(GraphRun(schedule, first_call, given, seconds))
            return results

        run._boxed_call = True  # type: ignore[attr-defined]  # it takes its operands as one list
        return run


def _nodes(module: Any) -> Iterator[Any]:
    """Yield a graph's calls in running order, with those of its subgraphs, such as a checkpointed block."""
    for node in module.graph.nodes:
        inner = getattr(module, node.target, None) if node.op == "get_attr" else None
        if isinstance(inner, torch.fx.GraphModule):
            yield from _nodes(inner)
        elif node.op.startswith("call_"):
            yield node


def _call(node: Any) -> Call:
    line = line_in(node.meta.get("stack_trace") or "")
    place = line.library_line or line.source
    tensors = [each for each in pytree.tree_leaves(node.meta.get("example_value")) if torch.is_tensor(each)]
    picks_result = node.target is operator.getitem and not torch.is_tensor(node.args[0].meta.get("example_value"))
    shape = tuple(map(_example_size, tensors[0].shape)) if tensors and not picks_result else None
    return Call(str(getattr(node.target, "__name__", node.target)), place and place_in_any_process(place), shape)


def _example_size(size: Any) -> int:
    """Give a size as the example has it, or 0 if it depends on the data."""
    return size if isinstance(size, int) else int(size.node.hint or 0)


def _with_reshapes(module: Any) -> Any:
    """Copy a graph so that it runs whatever strides its operands have."""
    graph = copy.deepcopy(module.graph)
    for node in graph.nodes:
        if node.target in (_ATEN.view.default, _ATEN._unsafe_view.default):
            node.target = _ATEN.reshape.default
    return torch.fx.GraphModule(module, graph)


def _run_uncompiled(module: Any, schedule: Schedule, operands: list[Any]) -> list[Any]:
    """Run a graph op by op, and give its results the strides that the compiled code would."""
    with torch.no_grad():
        results = list(module(*operands))
        for index, wanted in enumerate(schedule.outputs):
            own = results[index]
            fits = wanted and is_dense(wanted) and _address(own) and own.shape == wanted.shape
            if wanted and fits and own.stride() != wanted.strides:
                results[index] = own.new_empty_strided(wanted.shape, wanted.strides).copy_(own)
    return results


def _address(value: Any) -> int | None:
    """Give the address of an ordinary tensor's first element, and None for any other value."""
    is_plain = type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided
    return int(value.data_ptr()) if is_plain and not value.is_nested else None


def _strided(tensor: Any) -> Strided:
    return Strided(tuple(tensor.shape), tuple(tensor.stride()), tensor.storage_offset())

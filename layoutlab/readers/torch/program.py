"""From a trace of ATen calls to the IR."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any, Literal

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.aten import CONVERSIONS, rule_for
from layoutlab.graph.aten.spec import CallSpec
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules import control
from layoutlab.readers.torch.autocast import with_casts
from layoutlab.readers.torch.trace import LARGEST_INTEGER, Named, TensorMeta, Trace, TracedCall
from layoutlab.support.errors import ModelError
from layoutlab.support.wording import listed
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import TensorType

_WRAPPERS = ("wrap_with_set_grad_enabled", "wrap_with_autocast", "invoke_subgraph", "hints_wrapper")
_NOT_VIEWS = ("_to", "_to_dim_order", "lift_fresh", "index", "")  # their names end in `_copy` for other reasons
_DEFAULT_TARGETS = {"aten": "torch", "edge": "executorch", "lowered": "executorch"}


def build_program(
    trace: Trace,
    name: str,
    format_name: str,
    dialect: Literal["aten", "edge", "lowered"],
    hints: Mapping[str, int],
    notes: tuple[str, ...] = (),
    *,
    has_onednn: bool = True,
) -> Program:
    """The program that a trace describes. A file does not say whether PyTorch has oneDNN, and is taken to."""
    builder = _Builder(has_onednn)
    names = {tensor: builder.declare(tensor, trace, "") for tensor in trace.inputs}
    nodes, results = builder.region(trace, names, "")
    inputs = tuple(tensor for tensor in trace.inputs if tensor not in trace.weights)
    weights = {
        tensor: TensorType(builder.declared[tensor].shape, builder.declared[tensor].dtype, constant=True)
        for tensor in trace.inputs
        if tensor in trace.weights
    }
    return Program(
        name,
        format_name,
        _DEFAULT_TARGETS[dialect],
        Region("main", inputs, nodes, results),
        weights,
        builder.declared,
        strides=builder.strides,
        size_hints=hints,
        dialect=dialect,
        notes=notes + _device_notes(set(builder.devices.values())),
        quotes=trace.quotes,
    )


def _device_notes(devices: set[str]) -> tuple[str, ...]:
    others = sorted(devices - {"cpu", "meta"})
    if not others:
        return ()
    return (
        f"This graph was made for {listed(others)}, but is replayed as on the CPU. "
        "That device's own kernels may return other strides, and make other copies.",
    )


def invocation_of(op: str, arguments: Mapping[str, Any]) -> Invocation:
    namespace, kernel, overload = [*op.split(".", 2), "", ""][:3]
    if namespace not in ("aten", "dim_order_ops", "higher_order", "executorch_prim"):
        return Invocation(f"{namespace}.{kernel}", overload, arguments)
    if kernel.startswith("__"):  # `__and__`, `__iand__`
        bare = kernel.strip("_")
        in_place = bare.startswith("i")
        return Invocation(f"__{bare[in_place:]}__", overload, arguments, in_place)
    if overload == "other" and kernel in ("max", "min"):  # of two tensors, they are no reductions
        return Invocation(f"{kernel}imum", overload, arguments)
    in_place, kernel = kernel.endswith("_"), kernel.removesuffix("_")
    is_copying = kernel.endswith("_copy") and kernel.removesuffix("_copy") not in _NOT_VIEWS
    return Invocation(kernel.removesuffix("_copy") if is_copying else kernel, overload, arguments, in_place, is_copying)


class _Builder:
    """The maker of one program's nodes, which collects what the trace states of their tensors."""

    def __init__(self, has_onednn: bool) -> None:
        self._has_onednn = has_onednn
        self.declared: dict[str, TensorType] = {}
        self.strides: dict[str, tuple[Size, ...]] = {}
        self.devices: dict[str, str] = {}
        self._node_names: set[str] = set()

    def declare(self, tensor: str, trace: Trace, prefix: str) -> str:
        name = prefix + tensor
        if name in self.declared or tensor not in trace.tensors:
            raise ModelError(f"{name!r} {'is defined twice' if name in self.declared else 'has no type'}.")
        meta = trace.tensors[tensor]
        if not _can_be(meta):
            raise ModelError(f"{name!r} has sizes {meta.shape} and strides {meta.strides}, which cannot be.")
        self.devices[name] = meta.device
        self.declared[name], self.strides[name] = TensorType(meta.shape, meta.dtype), meta.strides
        return name

    def region(self, trace: Trace, names: dict[str, str], prefix: str) -> tuple[tuple[Node, ...], tuple[str, ...]]:
        nodes = tuple(self._node(call, trace, names, prefix) for call in trace.calls)
        return nodes, tuple(_look_up(names, output, "an output") for output in trace.outputs)

    def _node(self, call: TracedCall, trace: Trace, names: dict[str, str], prefix: str) -> Node:
        name, operands = prefix + call.name, list[str]()
        if name in self._node_names:
            raise ModelError(f"two nodes are called {name!r}.")
        self._node_names.add(name)

        def convert(value: Any) -> Any:
            if isinstance(value, Named):
                operands.append(_look_up(names, value.name, f"an operand of {name!r}"))
                return Operand(len(operands) - 1)
            return tuple(map(convert, value)) if isinstance(value, tuple) else value

        subgraphs = [value for value in call.arguments.values() if isinstance(value, Trace)]
        arguments = {key: convert(value) for key, value in call.arguments.items() if not isinstance(value, Trace)}
        invocation = replace(
            invocation_of(call.op, arguments), module_types=call.module_types, has_onednn=self._has_onednn
        )
        rule: Rule | None = None
        regions: tuple[Region, ...] = ()
        if subgraphs and invocation.kernel in (*_WRAPPERS, "cond", "while_loop"):
            rule, regions, operands = self._control(name, invocation, subgraphs, operands)
        for result in filter(None, call.results):
            names[result] = self.declare(result, trace, prefix)
        results = tuple(result and names[result] for result in call.results)
        if not regions:
            types = [[self.declared[tensor] for tensor in tensors if tensor] for tensors in (operands, results)]
            rule = rule_for(CallSpec(invocation, *types))
        shown = shown_arguments(arguments)
        if transfer := self._transfer(invocation.kernel, operands, results):
            shown["transfer"] = transfer
        return Node(
            name,
            call.op,
            rule,
            tuple(operands),
            results,
            regions,
            call.scope,
            attributes=shown,
            invocation=invocation,
            is_backward=call.is_backward,
            **call.line._asdict(),
        )

    def _transfer(self, kernel: str, operands: list[str], results: tuple[str | None, ...]) -> str | None:
        """The devices between which a call moves a tensor, as "cpu to cuda"; None if it moves none."""
        if not (operands and results and results[0] and (kernel == "copy" or kernel in CONVERSIONS)):
            return None
        source, goal = self.devices[operands[-1 if kernel == "copy" else 0]], self.devices[results[0]]
        return None if source == goal else f"{source} to {goal}"

    def _control(
        self, name: str, call: Invocation, subgraphs: list[Trace], operands: list[str]
    ) -> tuple[Rule, tuple[Region, ...], list[str]]:
        """The node's rule, its regions and its own operands. A subgraph reads directly what no loop carries."""
        if call.kernel == "while_loop":
            condition, body = subgraphs
            count = len(body.outputs)
            regions: tuple[Region, ...] = (
                self._subgraph(body, operands, f"{name}/body/", count),
                self._subgraph(condition, operands, f"{name}/condition/", count),
            )
            return control.While(), regions, operands[:count]
        if call.kernel == "cond":
            branches = zip(subgraphs, ("true", "false"), strict=False)
            regions = tuple(self._subgraph(inner, operands, f"{name}/{title}/") for inner, title in branches)
            is_decided_by_tensor = isinstance(next(iter(call.arguments.values())), Operand)
            return control.Branch(), regions, operands[:1] if is_decided_by_tensor else []
        inner = with_casts(subgraphs[0]) if call.kernel == "wrap_with_autocast" else subgraphs[0]
        return control.call_function, (self._subgraph(inner, operands, f"{name}/"),), []

    def _subgraph(self, trace: Trace, operands: list[str], prefix: str, carried: int = 0) -> Region:
        """A subgraph as a region. Its inputs are the node's last operands, and a loop carries the first `carried`."""
        if len(trace.inputs) > len(operands):
            raise ModelError(f"the subgraph {prefix!r} takes more tensors than it is given.")
        names = dict(zip(trace.inputs, operands[len(operands) - len(trace.inputs) :], strict=True))
        parameters = {tensor: self.declare(tensor, trace, prefix) for tensor in trace.inputs[:carried]}
        return Region(prefix.rstrip("/"), tuple(parameters.values()), *self.region(trace, names | parameters, prefix))


def _can_be(meta: TensorMeta) -> bool:
    """Whether PyTorch, which counts elements and strides in 64 bits, could hold this tensor."""
    sizes, strides = ([each for each in values if isinstance(each, int)] for values in (meta.shape, meta.strides))
    numbers = [*sizes, *strides, prod(sizes)]
    return len(meta.shape) == len(meta.strides) and all(0 <= number <= LARGEST_INTEGER for number in numbers)


def shown_arguments(arguments: Mapping[str, Any]) -> dict[str, str]:
    """The arguments that are given and are no tensors, as a node's attributes."""
    return {key: str(value) for key, value in arguments.items() if value is not None and not _holds_tensor(value)}


def _holds_tensor(argument: Any) -> bool:
    return any(map(_holds_tensor, argument)) if isinstance(argument, tuple) else isinstance(argument, Operand)


def _look_up(names: Mapping[str, str], name: str, user: str) -> str:
    if name not in names:
        raise ModelError(f"{user} is {name!r}, which nothing before it defines.")
    return names[name]

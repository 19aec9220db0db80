"""From a trace of ATen calls to the IR."""

from collections.abc import Mapping
from typing import Any, Literal

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules import control
from layoutlab.readers.torch.operators import rule_for
from layoutlab.readers.torch.spec import CallSpec
from layoutlab.readers.torch.trace import Named, Trace, TracedCall
from layoutlab.support.errors import ModelError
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
) -> Program:
    builder = _Builder()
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
        notes=notes,
    )


def invocation_of(op: str, arguments: Mapping[str, Any]) -> Invocation:
    namespace, kernel, overload = [*op.split(".", 2), "", ""][:3]
    if namespace not in ("aten", "dim_order_ops", "higher_order", "executorch_prim"):
        return Invocation(f"{namespace}.{kernel}", overload, arguments)
    if kernel.startswith("__"):  # `__and__`, `__iand__`
        bare = kernel.strip("_")
        in_place = bare.startswith("i")
        return Invocation(f"__{bare[in_place:]}__", overload, arguments, in_place)
    in_place, kernel = kernel.endswith("_"), kernel.removesuffix("_")
    is_copying = kernel.endswith("_copy") and kernel.removesuffix("_copy") not in _NOT_VIEWS
    return Invocation(kernel.removesuffix("_copy") if is_copying else kernel, overload, arguments, in_place, is_copying)


class _Builder:
    def __init__(self) -> None:
        self.declared: dict[str, TensorType] = {}
        self.strides: dict[str, tuple[Size, ...]] = {}
        self._node_names: set[str] = set()

    def declare(self, tensor: str, trace: Trace, prefix: str) -> str:
        name = prefix + tensor
        if name in self.declared or tensor not in trace.tensors:
            raise ModelError(f"{name!r} {'is defined twice' if name in self.declared else 'has no type'}.")
        meta = trace.tensors[tensor]
        if len(meta.shape) != len(meta.strides) or any(isinstance(n, int) and n < 0 for n in meta.shape + meta.strides):
            raise ModelError(f"{name!r} has sizes {meta.shape} and strides {meta.strides}, which cannot be.")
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
        invocation = invocation_of(call.op, arguments)
        rule: Rule | None = None
        regions: tuple[Region, ...] = ()
        if invocation.kernel in (*_WRAPPERS, "cond") and subgraphs:
            # A subgraph's parameters are the node's last operands, so it can read those directly.
            is_branch = invocation.kernel == "cond"
            titles = ["true/", "false/"] if is_branch else [""]
            regions = tuple(
                self._subgraph(inner, operands, f"{name}/{t}") for inner, t in zip(subgraphs, titles, strict=False)
            )
            decides = is_branch and isinstance(next(iter(arguments.values())), Operand)
            rule, operands = control.Branch() if is_branch else control.call_function, operands[: int(decides)]
        for result in filter(None, call.results):
            names[result] = self.declare(result, trace, prefix)
        results = tuple(result and names[result] for result in call.results)
        if not regions:
            types = [[self.declared[tensor] for tensor in tensors if tensor] for tensors in (operands, results)]
            rule = rule_for(CallSpec(invocation, *types))
        shown = {key: str(value) for key, value in arguments.items() if value is not None and not _holds_tensor(value)}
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

    def _subgraph(self, trace: Trace, operands: list[str], prefix: str) -> Region:
        if len(trace.inputs) > len(operands):
            raise ModelError(f"the subgraph {prefix!r} takes more tensors than it is given.")
        names = dict(zip(trace.inputs, operands[len(operands) - len(trace.inputs) :], strict=True))
        return Region(prefix.rstrip("/"), (), *self.region(trace, names, prefix))


def _holds_tensor(argument: Any) -> bool:
    return any(map(_holds_tensor, argument)) if isinstance(argument, tuple) else isinstance(argument, Operand)


def _look_up(names: Mapping[str, str], name: str, user: str) -> str:
    if name not in names:
        raise ModelError(f"{user} is {name!r}, which nothing before it defines.")
    return names[name]

"""A training step: an exported graph is run on stand-in tensors, and autograd's own backward pass is recorded.

A forward node stays as export has it, unless the backward pass reads a tensor from inside it, such as a norm's mean.
Then the calls that it is made of take its place, and its results keep their names.
"""

import operator
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._guards import detect_fake_mode
from torch._subclasses import FakeTensorMode
from torch.fx.node import map_arg
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.export.tape import Recorded, Tape, TapeMode, Version
from layoutlab.readers.torch.export.tracing import ExportRefusedError
from layoutlab.readers.torch.fx import FxReader, named_arguments, result_tensors
from layoutlab.readers.torch.trace import Named, Trace, TracedCall
from layoutlab.support.errors import ModelError
from layoutlab.support.wording import listed

# Autograd keeps a gradient as it is if it has its parameter's strides, and else copies it into those.
ACCUMULATE = "autograd.accumulate_grad.default"
_NO_ORIGIN = TracedCall("backward", "", {}, ())


def trace_step(exported: Any, reader: FxReader) -> tuple[Trace, list[str]]:
    """The forward and backward passes, with notes on them. The outputs are the model's, and then the gradients."""
    placeholders = [node for node in exported.graph.nodes if node.op == "placeholder"]
    values = [node.meta.get("val") for node in placeholders]
    tensors = [value for value in values if isinstance(value, torch.Tensor)]
    is_symbolic = any(isinstance(size, torch.SymInt) for tensor in tensors for size in tensor.shape)
    learns = _learned(exported)
    step = _Step(reader)
    try:
        with (
            detect_fake_mode(values) or FakeTensorMode(),
            enable_python_dispatcher() if is_symbolic else nullcontext(),
            torch.inference_mode(False),
            torch.enable_grad(),
        ):
            given = [step.feed(node.name, node.meta.get("val"), node.name in learns) for node in placeholders]
            with TapeMode(step.tape):
                notes = step.backward(step.run(exported.graph_module, given))
    except (RuntimeError, AssertionError, TypeError) as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ExportRefusedError(f"PyTorch could not trace the backward pass: {cause}") from error
    return step.trace(), notes


def _learned(exported: Any) -> set[str]:
    """The placeholders that need gradients."""
    specs, examples = exported.graph_signature.input_specs, pytree.tree_leaves(exported.example_inputs)
    fed = [spec.arg.name for spec in specs if spec.kind.name == "USER_INPUT"]
    tensors = dict(zip(fed, examples, strict=False))
    tensors |= {spec.arg.name: exported.state_dict[spec.target] for spec in specs if spec.kind.name == "PARAMETER"}
    return {name for name, tensor in tensors.items() if getattr(tensor, "requires_grad", False)}


class _Distinct(torch.autograd.Function):  # type: ignore[misc]
    """The same tensor as another object, so that an op which returned its operand has a result of its own."""

    @staticmethod
    def forward(ctx: Any, tensor: torch.Tensor) -> torch.Tensor:
        ctx.set_materialize_grads(False)
        return tensor.detach()

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> torch.Tensor:
        return gradients[0]


@dataclass
class _Forward:
    """One node of the exported graph: as a whole, and as the calls that it made."""

    origin: TracedCall
    whole: Recorded
    parts: list[Recorded]


class _Step:
    """One training step as it is run and recorded."""

    def __init__(self, reader: FxReader) -> None:
        self.tape, self._reader = Tape(), reader
        self._inputs: list[Version] = []
        self._outputs: list[Version] = []
        self._forward: list[_Forward] = []
        self._backward: list[Recorded] = []
        self._origins: dict[Any, TracedCall] = {}  # by autograd node
        self._taken: set[str] = set()

    def feed(self, name: str, value: Any, learns: bool = False) -> Any:
        if not isinstance(value, torch.Tensor):
            return value
        tensor = torch.empty_strided(value.shape, value.stride(), dtype=value.dtype, device=value.device)
        self._inputs.append(self.tape.define(tensor.requires_grad_(learns), Version(tensor, self._claim(name))))
        return tensor

    def run(self, module: torch.fx.GraphModule, given: Sequence[Any]) -> Any:
        values: dict[torch.fx.Node, Any] = {}
        waiting = iter(given)
        for node in module.graph.nodes:
            args, kwargs = map_arg((node.args, node.kwargs), values.__getitem__)
            if node.op == "output":
                return args[0]
            if node.op == "placeholder":
                values[node] = next(waiting)
            elif node.op == "get_attr":
                values[node] = operator.attrgetter(node.target)(module)
            elif isinstance(node.target, torch._ops.HigherOrderOperator):
                context, inner, operands = _wrapped(node, args)
                with context:
                    values[node] = self.run(inner, operands)
            elif isinstance(node.target, torch._ops.OpOverload):
                values[node] = self._call(node, args, kwargs) if node.meta.get("val") is not None else None
            else:
                values[node] = node.target(*args, **kwargs)
        return ()

    def _call(self, node: torch.fx.Node, args: Any, kwargs: Any) -> Any:
        op, arguments = named_arguments(node.target, args, kwargs)
        arguments = pytree.tree_map_only(torch.Tensor, self.tape.value_of, arguments)
        result = node.target(*args, **kwargs)
        parts = self.tape.take()
        made = [value for part in parts for value in part.results]
        if isinstance(result, torch.Tensor) and self.tape.value_of(result) not in made:
            result = _Distinct.apply(result)
            self.tape.define(result)
            parts = []
        tensors = result_tensors(node, result)
        results = [self.tape.value_of(tensor) for tensor in tensors.values()]
        origin = replace(self._reader.call(node, ()), module_types=())  # no module fuses its calls in training
        for name, value in zip(tensors, results, strict=True):
            value.name = value.name or self._claim(name)
            self._credit(value.tensor.grad_fn, origin)
        if results:
            self._forward.append(_Forward(origin, Recorded(op, arguments, results), parts))
        return result

    def _credit(self, function: Any, origin: TracedCall) -> None:
        """Attribute to `origin` the autograd nodes that are new since the last forward node."""
        waiting = [function]
        while waiting:
            if (function := waiting.pop()) is not None and function not in self._origins:
                self._origins[function] = origin
                waiting += [inner for inner, _ in function.next_functions]

    def backward(self, results: Any) -> list[str]:
        outputs = [each for each in pytree.tree_leaves(results) if isinstance(each, torch.Tensor)]
        self._outputs = [self.tape.value_of(each) for each in outputs]
        roots = list({id(each): each for each in outputs if each.requires_grad}.values())
        leaves = [value for value in self._inputs if value.tensor.requires_grad]
        if not roots:
            raise ModelError("No output depends on a tensor that requires a gradient, so there is no backward pass.")
        if loss := [root for root in roots if root.dim() == 0][:1]:
            roots, seeds = loss, None
            note = f"A training step: the backward pass starts from the loss {self.tape.value_of(loss[0]).name!r}."
        else:
            seeds = [self.feed(f"grad_{self.tape.value_of(root).name}", root) for root in roots]
            names = listed([repr(self.tape.value_of(seed).name) for seed in seeds])
            note = f"A training step: no output is a scalar loss, so the backward pass starts from the input {names}."
            self.tape.take()
        gradients = torch.autograd.grad(roots, [leaf.tensor for leaf in leaves], seeds, allow_unused=True)
        calls = self.tape.take()
        places = {value: place for place, call in enumerate(calls) for value in call.results}
        turns = list(enumerate(calls))
        for leaf, gradient in zip(leaves, gradients, strict=True):
            if gradient is not None:
                self._outputs.append(Version(leaf.tensor, self._claim(f"grad_{leaf.name}")))
                arguments = {"self": self.tape.value_of(gradient), "variable": leaf}
                accumulator = torch.autograd.graph.get_gradient_edge(leaf.tensor).node
                call = Recorded(ACCUMULATE, arguments, self._outputs[-1:], accumulator)
                turns.append((places.get(arguments["self"], len(calls)), call))  # as soon as the gradient is there
        self._backward = [call for _, call in sorted(turns, key=operator.itemgetter(0))]
        return [note]

    def trace(self) -> Trace:
        trace, read = Trace(), {value for call in self._backward for value in call.operands}
        for value in self.tape.strays:
            value.name = value.name or self._claim("constant")
            trace.weights.add(value.name)
        for value in self._inputs + self.tape.strays:
            trace.inputs.append(value.name)
            trace.tensors[value.name] = self._reader.meta(value.tensor)
        opened = []
        for node in reversed(self._forward):  # under autocast, a later node may read a cast from inside an earlier one
            inside = {value for part in node.parts for value in part.results} - set(node.whole.results)
            calls = node.parts if inside & read else [node.whole]
            read.update(value for call in calls for value in call.operands)
            opened.append((node, calls))
        for node, calls in reversed(opened):
            for call in calls:
                self._add(trace, call, node.origin, self._forward_name(node, call))
        for call in self._backward:
            origin = replace(self._origins.get(call.cause, _NO_ORIGIN), is_backward=True)
            stem = f"{origin.name}_backward" if call.cause in self._origins else "grad_loss"
            self._add(trace, call, origin, call.results[0].name or self._claim(stem))
        trace.outputs = [value.name for value in self._outputs]
        return trace

    def _forward_name(self, node: _Forward, call: Recorded) -> str:
        if node.whole.results[0] in call.results:
            return node.whole.results[0].name if len(node.whole.results) == 1 else self._claim(node.origin.name)
        return self._claim(f"{node.origin.name}_{call.op.split('.')[1].strip('_')}")

    def _add(self, trace: Trace, call: Recorded, origin: TracedCall, name: str) -> None:
        for index, value in enumerate(call.results):
            value.name = value.name or (name if len(call.results) == 1 else self._claim(f"{name}_out{index}"))
            trace.tensors[value.name] = self._reader.meta(value.tensor)
        named = pytree.tree_map_only(Version, lambda value: Named(value.name), call.arguments)
        arguments = {key: self._reader.argument(each) for key, each in named.items()}
        results = tuple(value.name for value in call.results)
        trace.calls.append(replace(origin, name=name, op=call.op, arguments=arguments, results=results))

    def _claim(self, stem: str) -> str:
        name, count = stem, 0
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name


def _wrapped(node: torch.fx.Node, args: Sequence[Any]) -> tuple[AbstractContextManager[Any], Any, Sequence[Any]]:
    """The context that a wrapper stands for, its subgraph, and that one's operands."""
    kind = getattr(node.target, "__name__", "")
    if kind == "wrap_with_set_grad_enabled":
        return torch.set_grad_enabled(args[0]), args[1], args[2:]
    if kind == "wrap_with_autocast":
        return torch.autocast(*args[:4]), args[4], args[5:]
    raise ExportRefusedError(f"PyTorch cannot trace the backward pass through {node.name!r} ({kind}).")

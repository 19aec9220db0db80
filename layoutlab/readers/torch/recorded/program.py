"""From a recording's calls to a program, in time linear in their number."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec.structs import replace as replace_fields

from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Conventions, Node, Program, Region
from layoutlab.graph.quotes import Quote, gathered
from layoutlab.readers.torch.recorded.arguments import named_arguments
from layoutlab.readers.torch.recorded.nodes import Nodes, Step
from layoutlab.readers.torch.recorded.tensors import Tensors
from layoutlab.readers.torch.trace import writes_operands
from layoutlab.support.errors import ModelError
from layoutlab.support.gc import collector_paused
from layoutlab.support.modelling import BrokenCallWarning
from layoutlab.support.progress import tracked
from layoutlab.support.wording import counted
from layoutlab.trace.analysis.moves import Move, find_moves
from layoutlab.trace.events import Call, Place, Schema, Tensor, Trace
from layoutlab.trace.names import ACCUMULATE

_NO_SCHEMA = Schema((), ("List[Tensor]",))
_NUMBER_DTYPES = ("float64", "int64", "bool", "complex128")


@dataclass(frozen=True)
class Roles:
    """What the recorded call's tensors were to its caller, by their ids. Without these, they are found from their use.

    `seeds` has the gradients that the backward pass started from, each with the output that it belongs to.
    With `retries_views`, a `view` that raised was followed by a `reshape`, so that the run could go on.
    """

    inputs: Sequence[tuple[str, Tensor]] = ()
    weights: Mapping[int | None, str] = field(default_factory=dict)
    outputs: Sequence[Tensor] = ()
    seeds: Mapping[int | None, Tensor] = field(default_factory=dict)
    retries_views: bool = False


class Recorded(NamedTuple):
    """A recording as a program. `nodes` has the name of each call's node, and None for a call that touches no data."""

    program: Program
    nodes: list[str | None]


@collector_paused()
def read_recording(trace: Trace, name: str, roles: Roles | None = None) -> Recorded:
    """The program of a recording. Its plan `current` on `torch` has the copies and the strides that were seen."""
    if trace.origin != "recording" or not trace.has_shapes:
        raise ModelError(f"{name} does not say which op made each tensor, so it has no graph. Use `ll.record`.")
    reader = _Reader(trace, roles)
    with warnings.catch_warnings(action="ignore", category=BrokenCallWarning):  # the profiler drops some arguments
        nodes = reader.read()
    return Recorded(reader.program(name), nodes)


class _Reader:
    """The reader of one recording."""

    def __init__(self, trace: Trace, roles: Roles | None) -> None:
        self._trace, self._has_roles, self._roles = trace, roles is not None, roles or Roles()
        self._tensors = Tensors()
        self._nodes = Nodes(self._tensors)
        self._inputs: list[str] = []
        self._weights: list[str] = []
        self._gradients: list[str] = []
        self._literals: set[int | None] = set()  # the ids of what `torch.tensor` made
        self._by_module: dict[tuple[str | None, tuple[int, ...]], Tensor] = {}  # the weights that were read

    def read(self) -> list[str | None]:
        moves: dict[int | None, list[Move]] = {}
        for move in find_moves(self._trace):
            moves.setdefault(move.call, []).append(move)
        for name, tensor in self._roles.inputs:
            self._add_source(self._inputs, name, tensor)
        calls, names = self._trace.calls, list[str | None]()
        last_error = max((index for index, call in enumerate(calls) if call.raised), default=None)
        self._literals = {
            call.op.inputs[0].id for call in calls if call.op.name == "aten::lift_fresh" and call.op.tensors
        }
        for index, call in enumerate(tracked(calls, "Reading the recording")):
            if index and self._is_retry(calls[index - 1], call):
                node = self._add_call(replace_fields(calls[index - 1], results=call.results, raised=True), ())
            elif call.raised and not (self._trace.ending and index == last_error):
                node = None  # the code caught the exception
            elif index + 1 < len(calls) and self._is_retry(call, calls[index + 1]):
                node = None
            elif call.op.name == ACCUMULATE:
                node = self._add_accumulation(call, moves.get(index, ()))
            else:
                node = self._add_call(call, moves.get(index, ()))
            names.append(node.name if node else None)
        return names

    def _is_retry(self, view: Call, call: Call) -> bool:
        is_pair = self._roles.retries_views and view.op.name == "aten::view" and call.op.name == "aten::reshape"
        return is_pair and not view.results and view.op.inputs[0] == call.op.inputs[0]

    def _add_call(self, call: Call, moves: Sequence[Move]) -> Node | None:
        op = call.op
        if call.results and (output := self._roles.seeds.get(call.results[0].id)) and op.name == "aten::ones_like":
            self._add_source(self._inputs, f"grad_{self._name_of(output, call)}", call.results[0])
            return None
        schema = self._trace.schemas.get(f"{op.name}.{op.overload}", _NO_SCHEMA)
        spelled = (
            f"{op.name.replace('::', '.') if '::' in op.name else f'compiled.{op.name}'}.{op.overload or 'default'}"
        )
        if not (call.results or moves or any("Tensor" in each for each in schema.results) or writes_operands(spelled)):
            return None
        arguments, given = named_arguments(op, schema.arguments, self._is_number)
        operands = [(self._name_of(tensor, call), tensor) for tensor in given]
        seen = call.results
        if not seen and isinstance(arguments.get("out"), Operand):
            seen = (given[arguments["out"].index],)
        elif not seen and moves and moves[-1].target and moves[-1].kind == "explicit":
            seen = (moves[-1].target,)
        if not (operands or (seen and schema.results)):
            return None
        node, saved = self._nodes.add(
            Step(spelled, arguments, operands, seen, schema.results, moves, call.raised), call
        )
        for tensor in saved:
            if self._as_view(tensor, call, f"{node.name}_saved") is None:
                self._add_saved(node, tensor, call)
        return node

    def _is_number(self, tensor: Tensor) -> bool:
        is_known = tensor.id in self._tensors.by_id or tensor.id in self._trace.weights or tensor.id in self._literals
        return not tensor.shape and tensor.dtype in _NUMBER_DTYPES and not is_known

    def _name_of(self, tensor: Tensor, reader: Call) -> str:
        path = self._trace.weights.get(tensor.id) if tensor.id is not None else None
        if path is not None:
            self._by_module[reader.place.module, tensor.shape] = tensor
        if (name := self._tensors.name_of(tensor)) is not None:
            return name
        if (name := self._roles.weights.get(tensor.id, path)) is not None:
            return self._add_source(self._weights, name, tensor)
        if (name := self._as_view(tensor, reader, "")) is not None:
            return name
        is_constant = self._has_roles or tensor.id in self._literals
        sources, stem = (self._weights, "constant") if is_constant else (self._inputs, "input")
        return self._add_source(sources, stem, tensor)

    def _add_source(self, sources: list[str], stem: str, tensor: Tensor) -> str:
        sources.append(self._tensors.claim(stem))
        self._tensors.declare(sources[-1], tensor, is_new_memory=False)
        return sources[-1]

    def _as_view(self, tensor: Tensor, call: Call, stem: str) -> str | None:
        """Name a tensor that no recorded call returned, if it is a view of one that is known."""
        if (view := self._tensors.view_for(tensor)) is None:
            return None
        if not view.kernel:
            if tensor.id is not None:
                self._tensors.by_id[tensor.id] = view.base, tensor
            return view.base
        arguments = {"self": Operand(0), **view.arguments}
        step = Step(f"aten.{view.kernel}.default", arguments, [(view.base, view.tensor)], [tensor])
        return self._nodes.add(step, call, stem)[0].name

    def _add_saved(self, maker: Node, tensor: Tensor, call: Call) -> None:
        """Add what a call saved for the backward pass. If that has the result's strides, it follows the result."""
        step = Step("aten.empty_strided.default", {"size": tensor.shape, "stride": tensor.strides}, [], [tensor])
        result = next(filter(None, maker.results), "")
        type_, strides = self._tensors.declared.get(result), self._tensors.strides.get(result)
        if type_ is not None and (type_.shape, strides) == (tensor.shape, tensor.strides):
            like = Tensor(tensor.shape, strides, type_.dtype)
            step = Step("aten.empty_like.default", {"self": Operand(0)}, [(result, like)], [tensor])
        self._nodes.add(step, call, f"{maker.name}_saved", "autograd.saved_tensor")

    def _add_accumulation(self, call: Call, moves: Sequence[Move]) -> Node | None:
        """Add the storing of a gradient. The profiler does not say whose it is, unless a hook read the parameter."""
        if not call.op.tensors:
            return None
        gradient, inner = call.op.tensors[0], list(call.op.walk())[1:]
        known = {*(tensor.id for _, tensor in self._roles.inputs)}
        read = (each for op in inner for each in op.tensors)
        owner = next((each for each in read if each.id in self._roles.weights or each.id in known), None)
        if owner is None and len(gradient.shape) > 1:
            owner = self._by_module.get((call.place.module, gradient.shape))
        operands = [(self._name_of(each, call), each) for each in (gradient, owner) if each]
        stored = next((move.target for move in moves if move.target), None) or replace_fields(gradient, id=None)
        step = Step("aten.detach.default", {"self": Operand(0)}, operands[:1], [stored], moves=moves)
        if owner is not None and not any(op.name == "aten::add_" for op in inner):
            arguments = {"self": Operand(0), "variable": Operand(1)}
            step = step._replace(op="autograd.accumulate_grad.default", arguments=arguments, operands=operands)
        stem = f"grad_{operands[1][0]}" if owner else "grad"
        node = self._nodes.add(step, call, stem, "autograd.accumulate_grad.default")[0]
        self._gradients += filter(None, node.results)
        return node

    def program(self, name: str) -> Program:
        tensors, trace = self._tensors, self._trace
        outputs = [self._name_of(each, trace.calls[-1]) for each in self._roles.outputs if trace.calls]
        nodes = tuple(self._nodes.made)
        if not outputs:
            read = {operand for node in nodes for operand in node.operands}
            outputs = [result for node in nodes for result in node.results if result and result not in read]
        guessed = counted(len(trace.guessed), "tensor")
        return Program(
            name,
            "PyTorch",
            "torch",
            Region("main", tuple(self._inputs), nodes, tuple(dict.fromkeys([*outputs, *self._gradients]))),
            {each: replace(tensors.declared[each], constant=True) for each in self._weights},
            tensors.declared,
            strides=tensors.strides,
            dialect="aten",
            notes=(f"For {guessed}, several ops could be the maker, and the likeliest is shown.",)
            * bool(trace.guessed),
            conventions=Conventions(folds_constants=False),  # eager PyTorch works nothing out ahead of time
            quotes=[*trace.quotes, *_held_lines(self._nodes.places)],
            has_short_paths=True,  # they stay as the findings have them
        )


def _held_lines(places: Iterable[Place]) -> list[Quote]:
    """The lines whose text the trace holds itself, which are all that a saved run has."""
    frames = {frame: None for place in places for frame in (place.own_line, place.line) if frame and frame.text}
    return gathered(Quote(each.file, each.function, ((each.line, each.text),), each.owner != "user") for each in frames)

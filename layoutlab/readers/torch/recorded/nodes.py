"""Making nodes of recorded calls. Calls that are alike share their rule and their invocation."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from layoutlab.graph.aten.recorded import RecordedCopy, RecordedInvocation, RecordedTensor
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.graph.origins import SourceLine, scope_of
from layoutlab.readers.torch.program import invocation_of, shown_arguments
from layoutlab.readers.torch.recorded.results import Results, results_of
from layoutlab.readers.torch.recorded.tensors import Tensors, strides_or_plain
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.events import Call, Place, Tensor


class Step(NamedTuple):
    """A call to make a node of. `seen` are its results that were read, and what it saved for the backward pass."""

    op: str
    arguments: Mapping[str, Any]
    operands: Sequence[tuple[str, Tensor]]
    seen: Sequence[Tensor]
    returned: tuple[str, ...] = ("Tensor",)
    moves: Sequence[Move] = ()
    raised: bool = False


class _Template(NamedTuple):
    """What the nodes of like calls share."""

    invocation: RecordedInvocation
    results: Results
    attributes: Mapping[str, str]


class Nodes:
    """The nodes made so far, in running order."""

    def __init__(self, tensors: Tensors) -> None:
        self.made: list[Node] = []
        self._tensors = tensors
        self._templates: dict[Hashable, _Template] = {}
        self._origins: dict[Place, tuple[tuple[str, ...], SourceLine]] = {}

    @property
    def places(self) -> Iterable[Place]:
        return self._origins.keys()

    def add(self, step: Step, call: Call, stem: str = "", label: str = "") -> tuple[Node, list[Tensor]]:
        """Add a node where `call` was made, and declare its results. Also returns the rest of what was `seen`."""
        template, tensors = self._template(step), self._tensors
        name, results = tensors.claim(stem or step.op.split(".")[1]), template.results
        names = [name] if len(results.places) == 1 else [tensors.claim("getitem") for _ in results.places]
        for result, place, stated in zip(names, results.places, results.tensors, strict=True):
            tensor = Tensor(stated.shape, None, stated.dtype) if place is None else step.seen[place]
            tensors.declare(result, tensor, is_new_memory=stated.operand is None)
        if call.place not in self._origins:
            self._origins[call.place] = scope_of(call.place.modules), call.place.source_line
        scope, line = self._origins[call.place]
        node = Node(
            name,
            label or step.op,
            results.rule,
            tuple([operand for operand, _ in step.operands]),
            tuple(names),
            scope=scope,
            source=line.source,
            source_text=line.source_text,
            library_line=line.library_line,
            attributes=template.attributes,
            invocation=template.invocation,
            is_backward=call.is_backward,
        )
        self.made.append(node)
        return node, [each for place, each in enumerate(step.seen) if place not in results.places]

    def _template(self, step: Step) -> _Template:
        given = [tensor for _, tensor in step.operands]
        slots: dict[int | None, int] = {
            tensor.storage: slot for slot, tensor in reversed(list(enumerate(given))) if tensor.storage is not None
        }

        def recorded(tensor: Tensor) -> RecordedTensor:
            return RecordedTensor(tensor.shape, tensor.strides, tensor.dtype, slots.get(tensor.storage))

        operands = tuple([RecordedTensor(each.shape, strides_or_plain(each), each.dtype) for each in given])
        seen = tuple(map(recorded, step.seen))
        copies = tuple(
            RecordedCopy(recorded(move.source), recorded(move.target), move.kind == "explicit")
            for move in step.moves
            if move.category == "copy" and move.source and move.target and move.bytes
        )
        transfer = next(filter(None, map(_devices, step.moves)), None)
        key = step.op, _frozen(tuple(step.arguments.items())), operands, seen, copies, step.raised, transfer
        if (template := self._templates.get(key)) is None:
            plain = invocation_of(step.op, step.arguments)
            results = results_of(plain, step.returned, operands, seen)
            invocation = RecordedInvocation(
                **vars(plain), operands=operands, results=results.tensors, copies=copies, raised=step.raised
            )
            attributes = shown_arguments(step.arguments) | ({"transfer": transfer} if transfer else {})
            template = self._templates[key] = _Template(invocation, results, attributes)
        return template


def _devices(move: Move) -> str | None:
    is_known = move.kind == "transfer" and move.source and move.target
    return f"{move.source.device} to {move.target.device}" if is_known and move.source and move.target else None


def _frozen(value: Any) -> Hashable:
    if type(value) is tuple:
        return tuple(map(_frozen, value))
    return ("operand", value.index) if isinstance(value, Operand) else value

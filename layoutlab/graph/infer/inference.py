"""Shape inference: one forward pass that asks each node's rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import is_

from layoutlab.graph.call import Call, InvalidNodeError, UndecidedError
from layoutlab.graph.conditions import Assumptions, Condition
from layoutlab.graph.infer.derivation import is_unwieldy, result_shapes
from layoutlab.graph.infer.repeats import Inferred, SharedTypes, likeness
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.signature import OPAQUE, Output, Signature
from layoutlab.support.errors import ModelError
from layoutlab.support.progress import tracked
from layoutlab.tensor.content import is_numeric
from layoutlab.tensor.formulas import symbol_name, unused_symbol_name
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Formula, Size, substitute, symbol, symbols
from layoutlab.tensor.types import UNNAMED, TensorType

_UNKNOWN = TensorType()
_LONGEST_FORMULA = 2000  # characters; a longer one gets a symbol of its own, or its users would grow without end
_MOST_AXES = 256
_MOST_PASSES = 4096  # over one region; each loop around it adds some


@dataclass
class Findings:
    """What inference has found. A loop body is inferred more than once, so all of it is keyed and overwritten."""

    known: Assumptions
    types: dict[str, TensorType]
    signatures: dict[str, Signature] = field(default_factory=dict)
    checks: dict[str, Sequence[Condition]] = field(default_factory=dict)
    conflicts: dict[str, Sequence[str]] = field(default_factory=dict)
    unmodelled: dict[str, bool] = field(default_factory=dict)
    region_runs: dict[Region, Size | None] = field(default_factory=dict)
    region_always_runs: dict[Region, bool] = field(default_factory=dict)
    abbreviations: dict[str, Size] = field(default_factory=dict)
    new_sizes: dict[tuple[str, int], Formula] = field(default_factory=dict)


def infer_types(program: Program, declared: Mapping[str, TensorType], bound: Mapping[str, Size]) -> Findings:
    """Infer the type of every tensor.

    `declared` gives the inputs' types, and a last resort for what no rule can tell. `bound` has fixed sizes.
    """
    inputs = {name: declared.get(name, _UNKNOWN) for name in program.body.parameters}
    input_symbols = frozenset(name for type_ in inputs.values() for name in type_.symbols)
    found = Findings(Assumptions(input_symbols), {**inputs, **program.weights})
    _Inference(found, declared, bound, program).run(program.body, found.known)
    return found


class _Inference:
    def __init__(
        self, found: Findings, declared: Mapping[str, TensorType], bound: Mapping[str, Size], program: Program
    ) -> None:
        self.found, self.bound, self._shared = found, dict(bound), SharedTypes()
        self._given, self._took_given = bound, False
        for name, type_ in found.types.items():
            _check_rank(name, type_.shape)
        self.declared = {name: self._shared(type_) for name, type_ in declared.items()}
        found.types.update({name: self._shared(type_) for name, type_ in found.types.items()})
        # PyTorch and XLA state every dtype, and promote them by rules of their own.
        self._trusts_dtypes = bool(program.dialect) or program.conventions.states_tiles or program.binds_declared
        self._folds, self._binds_declared = program.conventions.folds_constants, program.binds_declared
        self._passes = Counter[Region]()
        self.carried: dict[Node, list[TensorType]] = {}
        # Also the names of sizes that were given, so that a new size is called the same with and without them.
        self._taken = {
            name for tensor in program.body.parameters for name in program.declared.get(tensor, _UNKNOWN).symbols
        }

    def run(self, region: Region, known: Assumptions) -> None:
        self._passes[region] += 1
        if self._passes[region] > _MOST_PASSES:
            raise ModelError(f"The loops around {region.name!r} nest too deeply for their shapes to be inferred.")
        found, seen = self.found, dict[Hashable, Inferred]()
        for node in tracked(region.nodes, "Inferring shapes"):
            key = likeness(node, found.types, self.declared)
            if (outcome := seen.get(key)) is not None:
                self._repeat(node, outcome)
                continue
            operands = [found.types[name] for name in node.operands if name]
            self._took_given = False
            if not self._infer(node, known):
                seen.clear()
            elif outcome := self._outcome(node, operands):
                seen[key] = outcome

    def _outcome(self, node: Node, operands: list[TensorType]) -> Inferred | None:
        """What a repeat of this node can reuse.

        None if it holds for this node alone: no rule gave it, or it has a size that is named after the node.
        """
        found = self.found
        results = [found.types[name] if name else _UNKNOWN for name in node.results]
        own = {name for type_ in results for name in type_.symbols} - found.known.input_symbols
        if self._took_given or (own and not own <= {name for type_ in operands for name in type_.symbols}):
            return None
        signature = found.signatures[node.name]
        return None if signature.family == OPAQUE else Inferred(signature, results, operands)

    def _repeat(self, node: Node, outcome: Inferred) -> None:
        found = self.found
        for index, name in enumerate(node.results):
            if name:
                found.types[name] = outcome.results[index]
        found.signatures[node.name], found.unmodelled[node.name] = outcome.signature, False
        found.checks[node.name] = found.conflicts[node.name] = ()

    def new_size(self, tensor: str, axis: int, name: str | None = None) -> Size:
        """The symbol for a size that only a run tells, unless it was given. It may be 0. Each pass gets the same."""
        if (tensor, axis) not in self.found.new_sizes:
            name = unused_symbol_name(name or f"{symbol_name(tensor)}_{axis}", self._taken)
            self.found.new_sizes[tensor, axis] = symbol(name, least=0)
        size = self.found.new_sizes[tensor, axis]
        self._took_given |= size.text in self._given
        return self._given.get(size.text, size)

    def _infer(self, node: Node, known: Assumptions) -> bool:
        """Infer one node. Return whether nothing failed, and nothing was learnt that could change other types."""
        found = self.found
        operands = [_UNKNOWN if name is None else found.types[name] for name in node.operands]
        context = _NodeContext(self, node, known)
        call = context.call = Call(node.operands, list(operands), node.results, known, context)
        shapes: list[Sequence[Size | None] | None] = []
        signature, undecided = None, node.rule is None
        try:
            if node.rule is not None:
                signature = node.rule(call)
                if len(signature.results) < len(node.writes) and any(node.writes[len(signature.results) :]):
                    raise InvalidNodeError(f"it has {len(node.results)} results, more than the op gives")
                shapes = result_shapes(signature, call)
        except UndecidedError:
            signature, undecided = None, all(call.types[index].shape is not None for index in call.present)
        except (InvalidNodeError, ZeroDivisionError) as error:
            signature = None
            call.conflicts.append(str(error) if isinstance(error, InvalidNodeError) else "a size is divided by zero")
        for name, before, after in zip(node.operands, operands, call.types, strict=True):
            if name is not None and after is not before:
                found.types[name] = after
        if signature is None:
            signature = self._opaque(node, call, context)
            shapes = result_shapes(signature, call)
        self._write_results(node, call, signature, shapes)
        found.signatures[node.name] = signature
        found.checks[node.name], found.conflicts[node.name] = call.checks, call.conflicts
        found.unmodelled[node.name] = undecided
        is_unchanged = all(map(is_, operands, call.types))
        return is_unchanged and not (call.checks or call.conflicts or node.regions or context.used_bindings)

    def _opaque(self, node: Node, call: Call, context: _NodeContext) -> Signature:
        """Without a rule, take what the reader's library or the file says of the results."""
        for index, region in enumerate(node.regions):
            context.infer_region(index, [_UNKNOWN] * len(region.parameters), always_runs=False)
            context.count_runs(index, None)
        guesses = node.fallback(call.types) if node.fallback and not call.conflicts else [_UNKNOWN] * len(node.results)
        outputs = [Output(None, exactly=guess) for guess in guesses]
        return Signature(OPAQUE, [], outputs, is_random=not call.present)

    def _write_results(
        self, node: Node, call: Call, signature: Signature, shapes: Sequence[Sequence[Size | None] | None]
    ) -> None:
        used = [call.types[index] for index in call.present if index not in signature.types_only]
        folds = self._folds and not signature.is_random and not node.regions and all(type_.constant for type_ in used)
        for name, output, shape in zip(node.results, signature.results, shapes, strict=False):
            if name is None:
                continue
            type_ = output.exactly or TensorType(None, output.dtype, output.content)
            type_ = self.completed(call, name, type_, shape)
            if type_.content is not None and type_.content.shape != type_.shape:
                type_ = replace(type_, content=None)
            is_sized = bool(used) or all(isinstance(size, int) for size in type_.shape or ())
            constant = (folds and is_sized) or type_.constant or is_numeric(type_.content)
            if constant != type_.constant:
                type_ = TensorType(type_.shape, type_.dtype, type_.content, constant, type_.foreign)
            self.found.types[name] = self._shared(type_)

    def completed(self, call: Call, name: str, type_: TensorType, shape: Sequence[Size | None] | None) -> TensorType:
        """Fill the gaps from the declared type, and then with new symbols."""
        declared = self.declared.get(name, _UNKNOWN)
        if shape is None and type_.foreign is None and declared.shape is not None:
            shape = [None] * len(declared.shape)
        _check_rank(name, shape)
        dtype = (declared.dtype or type_.dtype) if self._trusts_dtypes else (type_.dtype or declared.dtype)
        sizes = type_.shape
        if shape is not None:
            stated = declared.shape if declared.shape is not None and len(declared.shape) == len(shape) else None
            sizes = tuple(
                [
                    size if isinstance(size, int) else self._size(name, axis, size, stated[axis] if stated else None)
                    for axis, size in enumerate(shape)
                ]
            )
            if self._binds_declared and declared.shape is not None:
                sizes = _as_declared(call, name, replace(type_, shape=sizes), declared)
        return TensorType(sizes, dtype, type_.content, type_.constant, type_.foreign or declared.foreign)

    def _size(self, tensor: str, axis: int, inferred: Formula | None, declared: Size | None) -> Size:
        if inferred is None or inferred == UNNAMED:
            if declared is not None and symbols(declared) <= self.found.known.input_symbols:
                return declared
            return self.new_size(tensor, axis)
        if len(inferred.text) > _LONGEST_FORMULA or is_unwieldy(inferred):
            short = self.new_size(tensor, axis)
            if isinstance(short, Formula):
                self.found.abbreviations[short.text] = inferred
            return short
        return inferred


def _check_rank(tensor: str, shape: Sequence[Size | None] | None) -> None:
    if shape is not None and len(shape) > _MOST_AXES:
        raise ModelError(f"{tensor!r} would have {len(shape):,} axes, and {_MOST_AXES} is the most.")


def _as_declared(call: Call, name: str, inferred: TensorType, declared: TensorType) -> Shape:
    shape, stated = inferred.shape or (), declared.shape or ()
    failure = f"{name!r} comes out as {inferred}, but is declared as {declared}"
    if len(shape) != len(stated):
        call.conflicts.append(failure)
        return shape
    return tuple(
        wanted if isinstance(wanted, int) and call.require(Condition(size, "==", wanted), failure) else size
        for size, wanted in zip(shape, stated, strict=True)
    )


@dataclass
class _NodeContext:
    inference: _Inference
    node: Node
    known: Assumptions
    call: Call = field(init=False)
    used_bindings: bool = False

    def new_size(self, tensor: str, axis: int, name: str | None = None) -> Size:
        return self.inference.new_size(tensor, axis, name)

    def define(self, name: str, size: Size) -> None:
        self.inference.bound[name], self.used_bindings = size, True

    def bind(self, size: Size) -> Size:
        self.used_bindings = True
        return substitute(size, self.inference.bound)

    def region_parameters(self, index: int) -> Sequence[str]:
        return self._region(index).parameters

    def last_carried(self) -> list[TensorType]:
        return self.inference.carried.setdefault(self.node, [])

    def count_runs(self, index: int, runs: Size | None) -> None:
        self.inference.found.region_runs[self._region(index)] = runs

    def infer_region(self, index: int, parameters: Sequence[TensorType], *, always_runs: bool) -> list[TensorType]:
        region, found = self._region(index), self.inference.found
        if len(parameters) != len(region.parameters):
            raise InvalidNodeError(f"{region.name} takes {len(region.parameters)} values, not {len(parameters)}")
        known = self.known if always_runs else self.known.branch()
        for name, type_ in zip(region.parameters, parameters, strict=True):
            found.types[name] = self.inference.completed(replace(self.call, known=known), name, type_, type_.shape)
        found.region_always_runs[region] = always_runs
        self.inference.run(region, known)
        return [found.types[name] for name in region.results]

    def _region(self, index: int) -> Region:
        if index >= len(self.node.regions):
            raise InvalidNodeError("a subgraph is missing")
        return self.node.regions[index]

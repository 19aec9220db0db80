"""Which of a module's `copy` ops no layout can remove, because they give a value the buffer that it needs.

This is XLA's own test for dropping a copy. Values that an op writes in place share a buffer, as do a loop's parameter
and the body's result, and a donated parameter and its output. Without the copy, its two buffers would be one. It is
needed if that buffer would hold two values at once, or be two of the region's boundary buffers.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules import general
from layoutlab.readers.xla.operators import ELEMENTWISE
from layoutlab.readers.xla.shapes import Array
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.tiles import tiling_of

_BEFORE = -1  # the place of a value that is there before the region's first node
_COPIES = ("copy", "copy-start")
_POINTWISE = ELEMENTWISE | {"broadcast", "constant", "iota"}


@dataclass(frozen=True)
class Aliasing:
    """What a module says of its buffers.

    `in_place` has, for a result, the operand that its op overwrites. `donated` has, for an output, the parameter whose
    buffer it takes. Only in a scheduled module has XLA placed the copies that aliasing needs.
    """

    arrays: Mapping[str, Array]
    in_place: Mapping[str, str]
    donated: Mapping[str, str]
    is_scheduled: bool


class _Read(NamedTuple):
    """A read of a value by the node at `place`, which `may_overwrite` it as it goes."""

    place: int
    may_overwrite: bool


@dataclass(eq=False)
class _Value:
    """One content of a buffer, written by the node at `place`. One that `stays` must outlast the region."""

    name: str
    place: int
    stays: bool = False
    reads: list[_Read] = field(default_factory=list)
    buffer: "_Buffer" = field(init=False)


@dataclass(eq=False)
class _Buffer:
    """Values that lie in one place. `owner` names the tensor, if any, that gives it a place at the boundary."""

    values: list[_Value]
    owner: str | None = None


def with_needed_copies(body: Region, aliasing: Aliasing) -> Region:
    pairs = [(result, aliasing.donated.get(result)) for result in body.results]
    return _marked(body, aliasing, pairs)


def _marked(region: Region, aliasing: Aliasing, results: list[tuple[str, str | None]]) -> Region:
    """Mark the region's copies that a buffer needs.

    `results` are those that need a buffer of their own, each with the parameter that has it first.
    """
    has_copies = any(node.op in _COPIES for node in region.nodes)
    reasons = dict(_Lifetimes(region, aliasing, results).needed_copies()) if has_copies else {}
    nodes = []
    for node in region.nodes:
        if node.name in reasons:
            rank = len(aliasing.arrays[node.results[0] or ""].order)
            # It runs anyway, so like a broadcast it writes any order at no further cost.
            nodes.append(
                replace(node, rule=general.Broadcast(row_major(rank), rank), needed_because=reasons[node.name])
            )
        elif node.regions and not node.is_fusion:
            regions = tuple(_marked(inner, aliasing, _own_results(node, inner)) for inner in node.regions)
            nodes.append(replace(node, regions=regions))
        else:
            nodes.append(node)
    return replace(region, nodes=tuple(nodes))


def _own_results(node: Node, region: Region) -> list[tuple[str, str | None]]:
    if node.op == "while" and region is node.regions[0]:
        return list(zip(region.results, region.parameters, strict=False))
    return [(result, None) for result in region.results] if node.op == "conditional" else []


def overwritten_through(node: Node, in_place: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each result of a node with regions, with the operand that it overwrites by what happens inside."""
    if node.op == "while":
        body = node.regions[0]
        sources = _sources(body)
        for result, operand, returned, parameter in zip(
            node.results, node.operands, body.results, body.parameters, strict=False
        ):
            if result and operand and sources.get(returned, returned) != parameter:
                yield result, operand
        return
    parameters = [name for region in node.regions for name in region.parameters]
    handed = dict(zip(parameters, node.operands[1:] if node.op == "conditional" else node.operands, strict=False))
    for region in node.regions:
        sources = _sources(region)
        for result, returned in zip(node.results, region.results, strict=False):
            first = written = sources.get(returned, returned)
            while first in in_place:
                first = sources.get(in_place[first], in_place[first])
            if result and first != written and (operand := handed.get(first)):
                yield result, operand


def _sources(region: Region) -> dict[str, str]:
    """For each tensor that is only another name, the tensor that it names."""
    sources: dict[str, str] = {}
    for node in region.nodes:
        for result, operand in zip(node.results, node.operands if node.is_alias else (), strict=False):
            if result and operand:
                sources[result] = sources.get(operand, operand)
    return sources


class _Lifetimes:
    """The values of one region, and the buffers that hold them."""

    def __init__(self, region: Region, aliasing: Aliasing, results: list[tuple[str, str | None]]) -> None:
        self._region, self._aliasing, self._sources = region, aliasing, _sources(region)
        self._values: dict[str, _Value] = {}
        self._places = {name: place for place, node in enumerate(region.nodes) for name in node.results}
        reused = {first for _, first in results}
        for name in region.parameters:
            self._new(_Value(name, _BEFORE, stays=name not in reused), owner=name)
        for place, node in enumerate(region.nodes):
            if not node.is_alias:
                self._run(node, place)
        for name in region.results:
            self._value(name).stays = True
        for name, first in results:
            if first is not None:
                self._join(self._value(first).buffer, self._value(name).buffer)
            self._value(name).buffer.owner = self._value(name).buffer.owner or name

    def _run(self, node: Node, place: int) -> None:
        in_place = self._aliasing.in_place
        overwritten = {name: in_place[name] for name in filter(None, node.results) if name in in_place}
        reused, is_pointwise = list(overwritten.values()), not overwritten and _is_pointwise(node)
        for name in filter(None, node.operands):
            self._value(name).reads.append(_Read(place, is_pointwise or name in reused))
            if name in reused:
                reused.remove(name)
        for name in filter(None, node.results):
            if node.op == "constant":
                self._new(_Value(name, _BEFORE, stays=True), owner=name)
            else:
                self._new(_Value(name, place), owner=None)
            if name in overwritten:
                self._join(self._value(overwritten[name]).buffer, self._values[name].buffer)

    def _new(self, value: _Value, owner: str | None) -> None:
        value.buffer = _Buffer([value], owner)
        self._values[value.name] = value

    def _value(self, tensor: str) -> _Value:
        name = self._sources.get(tensor, tensor)
        if name not in self._values:  # a small constant, which has no node
            self._new(_Value(name, _BEFORE, stays=True), owner=name)
        return self._values[name]

    def _join(self, buffer: _Buffer, other: _Buffer) -> None:
        if buffer is not other:
            buffer.values += other.values
            buffer.owner = buffer.owner or other.owner
            for value in other.values:
                value.buffer = buffer

    def needed_copies(self) -> Iterator[tuple[str, str]]:
        """The copies that cannot be dropped, each with its reason. Of two in a row, only one is needed."""
        for node in self._region.nodes:
            if node.op not in _COPIES or not node.always_copies or len(node.operands) != 1:
                continue
            operand, result = node.operands[0] or "", node.results[0] or ""
            before, after = (self._aliasing.arrays[name].order for name in (operand, result))
            spaces = tiling_of(before).space, tiling_of(after).space
            if spaces[0] != spaces[1]:
                yield node.name, f"it moves {operand!r} from memory space {spaces[0]} to memory space {spaces[1]}"
            elif self._aliasing.is_scheduled or tuple(before) == tuple(after):
                source, copy = self._value(operand), self._value(result)
                reads = [read for read in source.reads if read.place != copy.place] + copy.reads
                whole = _Value(source.name, source.place, source.stays or copy.stays, reads)
                if reason := self._clash(source, copy, whole):
                    yield node.name, reason
                else:
                    source.reads, source.stays = whole.reads, whole.stays
                    copy.buffer.values.remove(copy)
                    self._join(source.buffer, copy.buffer)
                    self._values[copy.name] = source

    def _clash(self, source: _Value, copy: _Value, whole: _Value) -> str | None:
        """Why the two cannot be one `whole` value."""
        before, after = ([each for each in own.buffer.values if each not in (source, copy)] for own in (source, copy))
        pairs = [(whole, other) for other in (*after, *before)]
        if source.buffer is not copy.buffer:
            pairs += product(before, after)
        for pair in pairs:
            earlier, later = sorted(pair, key=lambda value: value.place)
            if later.place != _BEFORE and not self._is_dead(earlier, later.place):
                writer = self._region.nodes[later.place]
                return f"without it, {writer} would overwrite {earlier.name!r}, which is still needed"
        owners = source.buffer.owner, copy.buffer.owner
        if source.buffer is not copy.buffer and None not in owners:
            return f"{copy.name!r} is returned in a buffer of its own, which cannot be that of {owners[0]!r}"
        return None

    def _is_dead(self, value: _Value, place: int) -> bool:
        """Whether that node waits for all that read the value. As in XLA, only its operands make a node wait."""
        readers = {read.place for read in value.reads if read != _Read(place, may_overwrite=True)}
        if value.stays or value.place == place or max(readers, default=_BEFORE) >= place:
            return False
        first, awaited, pending = min(readers, default=place), set[int](), [place]
        while pending:
            writers = (self._places.get(name, _BEFORE) for name in self._region.nodes[pending.pop()].operands)
            new = {writer for writer in writers if writer >= first} - awaited
            awaited |= new
            pending += new
        return readers <= awaited


def _is_pointwise(node: Node) -> bool:
    """Whether it reads each element only to write the one in the same place."""
    if node.is_fusion:
        return all(inner.op in _POINTWISE for inner in node.regions[0].nodes)
    return node.op in ELEMENTWISE

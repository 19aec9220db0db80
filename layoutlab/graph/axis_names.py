"""Names such as N, C, H and W: given by the ops that fix an axis's role, and handed on wherever labels agree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Axes
from layoutlab.tensor.spelling import AxisNames
from layoutlab.tensor.types import TensorType

_Axis: TypeAlias = tuple[int, int]  # a tensor's place among a node's reads and writes, and an axis of it
_Alike: TypeAlias = dict[int, list[_Axis]]  # for each axis of one tensor, the others with its label
_NAMING_FAMILIES = ("convolution", "pool", "depth_to_space", "sample")
_LETTERS = {"batch": "N", "channel": "C", "filters": "O", "depth": "I"}
_SPATIAL = "DHW"


class _Ties(NamedTuple):
    alike: list[_Alike]  # by place
    named: list[tuple[int, int, str]]


def infer_axis_names(
    nodes: Mapping[str, Node], axes: Mapping[str, Axes], types: Mapping[str, TensorType]
) -> dict[str, AxisNames]:
    """Name the axes of every tensor, starting from the ops that know them.

    Breadth first, so where ops disagree the nearest one names an axis. No tensor gets one name twice.
    """
    names: dict[str, list[str | None]] = {
        tensor: [None] * len(type_.shape) for tensor, type_ in types.items() if type_.shape is not None
    }
    uses: dict[str, list[tuple[_Alike, tuple[str | None, ...]]]] = defaultdict(list)
    queue: list[tuple[str, int, str]] = []

    def give(tensor: str, axis: int, name: str) -> None:
        if names[tensor][axis] is None and name not in names[tensor]:
            names[tensor][axis] = name
            queue.append((tensor, axis, name))

    known: dict[int, _Ties] = {}
    for node in nodes.values():
        own, tensors = axes[node.name], node.reads + node.writes
        ties = known.get(id(own)) or known.setdefault(id(own), _ties(own))
        for place, tensor in enumerate(tensors):
            if tensor is not None and not types[tensor].constant:  # a shared weight ties its users to nothing
                uses[tensor].append((ties.alike[place], tensors))
        for place, axis, name in ties.named:
            if tensor := tensors[place]:
                give(tensor, axis, name)
    for tensor, axis, name in queue:
        for alike, tensors in uses[tensor]:
            for place, other_axis in alike.get(axis, ()):
                if (other := tensors[place]) and names[other][other_axis] is None:
                    give(other, other_axis, name)
    return {tensor: tuple(found) for tensor, found in names.items()}


def _ties(axes: Axes) -> _Ties:
    tensors = [(place, labels) for place, labels in enumerate(axes.reads + axes.writes) if labels is not None]
    merged = {label for _, labels in tensors for label in labels if labels.count(label) > 1}
    alias = dict(axes.namesakes)
    by_label: dict[str, list[_Axis]] = defaultdict(list)
    for place, labels in tensors:
        for axis, label in enumerate(labels):
            if label not in merged:
                namesake = alias.get(label, label)
                by_label[label if namesake in labels else namesake].append((place, axis))
    alike: list[_Alike] = [{} for _ in axes.reads + axes.writes]
    for members in by_label.values():
        for place, axis in members:
            alike[place][axis] = [other for other in members if other != (place, axis)]
    return _Ties(alike, [(*member, name) for label, name in _own_names(axes) for member in by_label.get(label, ())])


def _own_names(axes: Axes) -> Iterator[tuple[str, str]]:
    if axes.family not in _NAMING_FAMILIES or "channel" not in dict(axes.roles):
        return
    for role, labels in axes.roles:
        if role in _LETTERS:
            yield from ((label, _LETTERS[role]) for label in labels)
    for tensor in axes.reads + axes.writes:
        spatial = [label for label in tensor or () if label in dict(axes.roles).get("spatial", ())]
        if 0 < len(spatial) <= len(_SPATIAL):
            yield from zip(spatial, _SPATIAL[-len(spatial) :], strict=True)

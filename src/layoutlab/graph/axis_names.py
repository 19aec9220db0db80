"""Names such as N, C, H and W: given by the ops that fix an axis's role, and handed on wherever labels agree."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Axes
from layoutlab.tensor.spelling import AxisNames
from layoutlab.tensor.types import TensorType

_Axis: TypeAlias = tuple[str, int]
_NAMING_FAMILIES = ("convolution", "pool", "depth_to_space", "sample")
_LETTERS = {"batch": "N", "channel": "C", "filters": "O", "depth": "I"}
_SPATIAL = "DHW"


def infer_axis_names(
    nodes: Mapping[str, Node], axes: Mapping[str, Axes], types: Mapping[str, TensorType]
) -> dict[str, AxisNames]:
    """Breadth first, so where ops disagree the nearest one names an axis. No tensor gets one name twice."""
    names: dict[str, list[str | None]] = {
        tensor: [None] * len(type_.shape) for tensor, type_ in types.items() if type_.shape is not None
    }
    alike: dict[_Axis, list[list[_Axis]]] = defaultdict(list)
    queue: deque[tuple[_Axis, str]] = deque()
    for node in nodes.values():
        by_label = _axes_by_label(node, axes[node.name])
        for members in by_label.values():
            for member in members:
                alike[member].append(members)
        queue += [(member, name) for label, name in _own_names(axes[node.name]) for member in by_label.get(label, ())]
    while queue:
        (tensor, axis), name = queue.popleft()
        if names[tensor][axis] is None and name not in names[tensor]:
            names[tensor][axis] = name
            if not types[tensor].constant:  # a shared weight ties its users to nothing
                queue += [(member, name) for members in alike[tensor, axis] for member in members]
    return {tensor: tuple(found) for tensor, found in names.items()}


def _axes_by_label(node: Node, axes: Axes) -> dict[str, list[_Axis]]:
    tensors = [
        (tensor, labels)
        for tensor, labels in zip(node.reads + node.writes, axes.reads + axes.writes, strict=True)
        if tensor is not None and labels is not None
    ]
    merged = {label for _, labels in tensors for label in labels if labels.count(label) > 1}
    alias = dict(axes.namesakes)
    by_label: dict[str, list[_Axis]] = defaultdict(list)
    for tensor, labels in tensors:
        for axis, label in enumerate(labels):
            if label not in merged:
                namesake = alias.get(label, label)
                by_label[label if namesake in labels else namesake].append((tensor, axis))
    return by_label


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

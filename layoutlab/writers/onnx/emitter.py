"""Adding nodes to one graph of the model that is being written."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from layoutlab.readers.names import unique


class Emitter:
    """The new nodes and constants of one graph. `taken` holds every node's and tensor's name in the whole model."""

    def __init__(self, opset: int, taken: set[str], has_free_initializers: bool) -> None:
        self.opset, self._taken, self._has_free_initializers = opset, taken, has_free_initializers
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[onnx.TensorProto] = []
        self.outer: Emitter | None = None
        self._numbers: dict[tuple[Any, ...], str] = {}

    def nested(self) -> "Emitter":
        inner = Emitter(self.opset, self._taken, self._has_free_initializers)
        inner.outer = self
        return inner

    def is_within(self, other: "Emitter") -> bool:
        return self is other or (self.outer is not None and self.outer.is_within(other))

    def name(self, wanted: str) -> str:
        return unique(wanted, self._taken)

    def add(self, op: str, inputs: Sequence[str], output: str, **attributes: Any) -> str:
        self.nodes.append(onnx.helper.make_node(op, inputs, [output], self.name(f"{op}_{output}"), **attributes))
        return output

    def stand_in_for(self, original: onnx.NodeProto, first: int) -> None:
        """Give the nodes from `first` on the original's metadata, and the last of them its name."""
        for node in self.nodes[first:]:
            node.metadata_props.extend(original.metadata_props)
        for node in self.nodes[first:][-1:]:
            node.name, node.doc_string = original.name, original.doc_string

    def derive(self, op: str, inputs: Sequence[str], **attributes: Any) -> str:
        """Add a node whose result needs no name of its own, and return the name that it gets."""
        return self.add(op, inputs, self.name(f"layout_{op.lower()}"), **attributes)

    def constant(self, values: NDArray[Any], wanted: str) -> str:
        name = self.name(wanted)
        if not self._has_free_initializers:  # before IR version 4, each initializer had to be an input too
            return self.add("Constant", [], name, value=onnx.numpy_helper.from_array(values, name))
        self.initializers.append(onnx.numpy_helper.from_array(values, name))
        return name

    def integers(self, values: int | Sequence[int]) -> str:
        array = np.array(values, np.int64)
        key = array.shape, *array.flat
        if key not in self._numbers:
            self._numbers[key] = self.constant(array, "layout_ints")
        return self._numbers[key]

    def on_axes(self, op: str, name: str, axes: Sequence[int], output: str | None = None) -> str:
        """Add a Squeeze or an Unsqueeze of these axes."""
        output = output or self.name(f"{name}_{op.lower()}d")
        if self.opset < 13:
            return self.add(op, [name], output, axes=list(axes))
        return self.add(op, [name, self.integers(axes)], output)

    def picked(self, name: str, places: Sequence[int], axis: int = 0) -> str:
        return self.derive("Gather", [name, self.integers(places)], axis=axis)

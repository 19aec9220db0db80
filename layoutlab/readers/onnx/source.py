"""What the writer needs to know of the file that a program came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import onnx


class NodeSource(NamedTuple):
    """A node as the file has it, and the attributes in force for it."""

    proto: onnx.NodeProto
    attributes: Mapping[str, onnx.AttributeProto]

    def copy(self) -> onnx.NodeProto:
        """Copy the node. With the attributes that are in force, where a function's node only refers to its caller's."""
        node = onnx.NodeProto.FromString(self.proto.SerializeToString())
        if any(attribute.ref_attr_name for attribute in node.attribute):
            del node.attribute[:]
            node.attribute.extend(self.attributes.values())
        return node


@dataclass(frozen=True)
class OnnxSource:
    """A model, and the parts of it that the program's nodes and regions came from.

    `graphs` has each graph, under `node/attribute` or the empty name, with the program's names for its values.
    """

    model: onnx.ModelProto
    nodes: dict[str, NodeSource] = field(default_factory=dict)
    graphs: dict[str, tuple[onnx.GraphProto, Mapping[str, str | None]]] = field(default_factory=dict)

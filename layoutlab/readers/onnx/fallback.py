"""Result types from ONNX's own inference, for the operators and cases that have no rule here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import numpy_helper, shape_inference

from layoutlab.readers.onnx.spec import NodeSpec
from layoutlab.readers.onnx.types import dtype_code, read_type
from layoutlab.tensor.content import is_numeric, small_shape
from layoutlab.tensor.lists import TensorList
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED, TensorType

_SHAPED_BY_LAST_OPERAND = ("ConstantOfShape", "Expand", "Reshape")


@dataclass(frozen=True)
class LibraryInference:
    """One node's result types, as the `onnx` library infers them.

    `formulas` is shared by a whole model: the library passes sizes on by their text, also inside sequences.
    """

    domain: str
    op: str
    spec: NodeSpec
    results: tuple[bool, ...]
    opsets: Mapping[str, int]
    formulas: dict[str, Size]

    def __call__(self, operands: Sequence[TensorType]) -> list[TensorType]:
        inputs = [f"in{index}" if is_present else "" for index, is_present in enumerate(self.spec.operands)]
        outputs = [f"out{index}" if is_present else "" for index, is_present in enumerate(self.results)]
        node = onnx.NodeProto(op_type=self.op, domain=self.domain, input=inputs, output=outputs)
        node.attribute.extend(self.spec.attributes.values())
        given = {name: type_ for name, type_ in zip(inputs, operands, strict=True) if name}
        if self.op in _SHAPED_BY_LAST_OPERAND and operands and small_shape(operands[-1].shape) is None:
            given[inputs[-1]] = TensorType(dtype="int64")  # the library would make an axis for each of its elements
        try:
            inferred = shape_inference.infer_node_outputs(
                onnx.defs.get_schema(self.op, self.spec.opset, self.domain),
                node,
                {name: self._proto(type_) for name, type_ in given.items()},
                {name: _tensor(type_) for name, type_ in given.items() if is_numeric(type_.content)},
                opset_imports=[onnx.helper.make_opsetid(*opset) for opset in self.opsets.items()],
            )
        except Exception:  # the library raises many kinds, and each means only that it cannot tell
            inferred = {}
        return [read_type(inferred.get(name, onnx.TypeProto()), self.formulas.get) for name in outputs]

    def _proto(self, type_: TensorType) -> onnx.TypeProto:
        if isinstance(type_.foreign, onnx.TypeProto):
            return type_.foreign
        if isinstance(type_.foreign, TensorList):
            return onnx.helper.make_sequence_type_proto(self._proto(type_.foreign.element or TensorType()))
        self.formulas.update({str(size): size for size in type_.shape or () if not isinstance(size, int)})
        shape = None if type_.shape is None else [s if isinstance(s, int) else _label(s) for s in type_.shape]
        return onnx.helper.make_tensor_type_proto(dtype_code(type_.dtype), shape)


def _label(size: Size) -> str | None:
    return None if size == UNNAMED else str(size)


def _tensor(type_: TensorType) -> onnx.TensorProto:
    return numpy_helper.from_array(np.asarray(type_.content).astype(type_.dtype))

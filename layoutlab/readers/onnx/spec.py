"""One ONNX node, as the operator table sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import onnx
from onnx import AttributeProto

from layoutlab.graph.call import Operand, Parameter
from layoutlab.readers.onnx.types import as_text, dtype_name
from layoutlab.support.errors import ModelError

_LONGEST_SHOWN = 12


@dataclass(frozen=True)
class NodeSpec:
    """One node, as its operator's row sees it.

    Attributes are those in force: a function's references are already replaced.
    """

    attributes: Mapping[str, AttributeProto]
    opset: int
    operands: tuple[bool, ...]  # whether each is present
    folder: Path | None
    padded_channels: int | None = None  # of its result, if a convolution reads that in blocks

    def has(self, operand: int) -> bool:
        return operand < len(self.operands) and self.operands[operand]

    def integer(self, name: str, default: int | None = None) -> int:
        if name in self.attributes:
            return self.attributes[name].i
        if default is None:
            raise ModelError(f"its attribute {name!r} is missing")
        return default

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.integer(name, default))

    def integers(self, name: str) -> tuple[int, ...]:
        return tuple(self.attributes[name].ints) if name in self.attributes else ()

    def text(self, name: str, default: str = "") -> str:
        return as_text(self.attributes[name].s) if name in self.attributes else default

    def dtype(self, name: str) -> str | None:
        return dtype_name(self.integer(name, 0))

    def parameter(self, name: str, operand: int) -> Parameter:
        """What older opsets keep in an attribute, and newer ones take as an operand."""
        if name not in self.attributes:
            return Operand(operand)
        value = onnx.helper.get_attribute_value(self.attributes[name])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(number, int | float) for number in values):
            raise ModelError(f"its attribute {name!r} must hold numbers")
        return tuple(values)

    def shown(self) -> dict[str, str]:
        """The attributes that are worth showing, as short text."""
        shown = {}
        for name, attribute in self.attributes.items():
            if attribute.type == AttributeProto.INT:
                shown[name] = str(attribute.i)
            elif attribute.type == AttributeProto.FLOAT:
                shown[name] = f"{attribute.f:g}"
            elif attribute.type == AttributeProto.INTS and len(attribute.ints) <= _LONGEST_SHOWN:
                shown[name] = str(list(attribute.ints))
            elif attribute.type == AttributeProto.STRING:
                shown[name] = as_text(attribute.s[:80])
        return shown

"""A tensor as DLPack's DLTensor describes it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import essential_axes
from layoutlab.tensor.strided import Strided, is_dense

# By type code. The first six take a width; the others have their own.
_KINDS = """int uint float handle bfloat complex bool float8_e3m4 float8_e4m3 float8_e4m3b11fnuz float8_e4m3fn
    float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu float6_e2m3fn float6_e3m2fn float4_e2m1fn
    bcomplex""".split()
_SIZED = (*_KINDS[:6], "bcomplex")


class DataType(NamedTuple):
    """A dtype as DLPack codes it."""

    type_code: int
    bits: int
    lanes: int = 1

    def __str__(self) -> str:
        kind = _KINDS[self.type_code] if self.type_code < len(_KINDS) else f"code{self.type_code}_"
        has_width = kind in _SIZED or kind not in _KINDS
        name = f"{kind}{self.bits}" if has_width else kind
        return name if self.lanes == 1 else f"{name}x{self.lanes}"

    @property
    def bytes(self) -> int:
        """The bytes of one element. One that is narrower than a byte counts as a whole one."""
        return max((self.bits * self.lanes + 7) // 8, 1)


def data_type(dtype: str) -> DataType | None:
    """The DLPack dtype with a name such as `bfloat16` or `float32x4`; None if there is none."""
    found = re.fullmatch(r"(.+?)(?:(?<!comple)_?x([1-9][0-9]{0,3}))?", dtype)
    if found is None:
        return None
    sized = re.fullmatch(r"([a-z]+)([1-9][0-9]{0,2})", found[1])
    if sized and sized[1] in _SIZED:
        return DataType(_KINDS.index(sized[1]), int(sized[2]), int(found[2] or 1))
    bits = bit_width(found[1])
    return DataType(_KINDS.index(found[1]), bits, int(found[2] or 1)) if bits and found[1] in _KINDS else None


@dataclass(frozen=True, repr=False)
class TensorFields:
    """A tensor's dtype, shape, strides and offset.

    Strides count elements. The offset is from the start of the buffer to the first element.
    """

    dtype: DataType
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    byte_offset: int = 0

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def elem_offset(self) -> int:
        return self.byte_offset // self.dtype.bytes

    @property
    def dim_order(self) -> tuple[int, ...]:
        """The dim order, as PyTorch gives it. An axis that runs backwards is placed by the size of its step."""
        return self._forwards.dim_order()

    @property
    def is_ambiguous(self) -> bool:
        """Whether the strides leave the dim order open: an axis addresses nothing, or two take the same step."""
        steps = [self._forwards.strides[axis] for axis in essential_axes(self.shape)]
        return self.ndim > 1 and len(set(steps) - {0}) < self.ndim

    @property
    def is_dense(self) -> bool:
        """Whether it fills one run of memory, forwards, without gaps or overlaps."""
        return is_dense(self._forwards) and all(self.strides[axis] > 0 for axis in essential_axes(self.shape))

    @property
    def _forwards(self) -> Strided:
        return Strided(self.shape, tuple(map(abs, self.strides)))

    def __repr__(self) -> str:
        dtype, order = self.dtype, f"{self.dim_order}{', which is ambiguous' if self.is_ambiguous else ''}"
        return (
            f"{dtype}{list(self.shape)}, {'dense' if self.is_dense else 'not dense'}\n"
            f"  dtype      type_code {dtype.type_code}, bits {dtype.bits}, lanes {dtype.lanes}\n"
            f"  strides    {self.strides}\n"
            f"  offset     {self.byte_offset} bytes, {self.elem_offset} elements\n"
            f"  dim order  {order}"
        )

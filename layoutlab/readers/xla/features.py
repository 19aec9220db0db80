"""A TpuGraphs node's row of features, decoded."""

from dataclasses import dataclass
from functools import cached_property

from layoutlab.readers.xla.shapes import Array, dtype_called
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.types import TensorType

COLUMNS = 140
# By number, as the data set has them.
OPCODES = tuple(
    """unknown abs add add-dependency after-all all-reduce all-to-all atan2 batch-norm-grad
    batch-norm-inference batch-norm-training bitcast bitcast-convert broadcast call ceil cholesky clamp
    collective-permute count-leading-zeros compare complex concatenate conditional constant convert
    convolution copy copy-done copy-start cosine custom-call divide domain dot dynamic-slice
    dynamic-update-slice exponential exponential-minus-one fft floor fusion gather get-dimension-size
    set-dimension-size get-tuple-element imag infeed iota is-finite log log-plus-one and not or xor map
    maximum minimum multiply negate outfeed pad parameter partition-id popcnt power real recv recv-done
    reduce reduce-precision reduce-window remainder replica-id reshape reverse rng
    rng-get-and-update-state rng-bit-generator round-nearest-afz rsqrt scatter select select-and-scatter
    send send-done shift-left shift-right-arithmetic shift-right-logical sign sine slice sort sqrt
    subtract tanh trace transpose triangular-solve tuple tuple-select while cbrt all-gather
    collective-permute-start collective-permute-done logistic dynamic-reshape all-reduce-start
    all-reduce-done reduce-scatter all-gather-start all-gather-done opt-barrier async-start async-update
    async-done round-nearest-even stochastic-convert tan""".split()
)
_TYPES = """invalid pred s8 s16 s32 s64 u8 u16 u32 u64 f16 f32 f64 bf16 c64 c128 tuple opaque token""".split()


@dataclass(frozen=True)
class Features:
    """The features of one TpuGraphs node.

    Lists are padded with 0, which is an axis too, so each is cut to a length that follows from the shapes.
    """

    number: int
    op: str
    row: list[int]

    @property
    def name(self) -> str:
        return f"{self.op}.{self.number}"

    @property
    def is_root(self) -> bool:
        return bool(self.row[0])

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(size for size in self.row[21:27] if size > 0)

    @cached_property
    def array(self) -> Array:
        kind = _TYPES[max(range(len(_TYPES)), key=lambda place: self.row[2 + place])]
        if dtype_called(kind) is None:
            return Array(TensorType(foreign=kind), ())
        order = tuple(self.row[134 : 134 + len(self.shape)][::-1])
        is_stated = sorted(order) == list(range(len(order)))
        return Array(TensorType(self.shape, dtype_called(kind)), order if is_stated else row_major(len(order)))

    def dimensions(self, count: int) -> tuple[int, ...]:
        return tuple(self.row[31 : 31 + count])

    @property
    def window(self) -> tuple[int, ...]:
        return tuple(self.row[37 : 35 + len(self.shape)])

    @property
    def convolution_axes(self) -> tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]:
        """For the input, the kernel and the result: where N or O, C or I, and the spatial axes are."""
        row, rank = self.row, len(self.shape)
        spatial = (axis for axis in range(rank) if axis not in row[105:107])  # their order is not recorded
        return tuple(row[93 : 93 + rank]), (row[100], row[99], *row[101 : 99 + rank]), (*row[105:107], *spatial)

    @property
    def groups(self) -> tuple[int, int]:
        """The numbers of feature groups and of batch groups."""
        return max(self.row[107], 1), max(self.row[108], 1)

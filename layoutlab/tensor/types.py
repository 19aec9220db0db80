"""What is known of one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod

from layoutlab.tensor.content import Content
from layoutlab.tensor.dtypes import byte_count, short_name
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Formula, evaluate, symbol

# A size that a file or a library leaves open. Inference gives each one a symbol of its own.
UNNAMED = symbol("?", least=0)


@dataclass(frozen=True)
class TensorType:
    """A value's shape, dtype and, if it is small, its content. None means unknown.

    `constant` values follow from weights and known sizes alone. `foreign` is a reader's own description of a value that
    is no tensor, such as a sequence.
    """

    shape: Shape | None = None
    dtype: str | None = None
    content: Content | None = field(default=None, compare=False)
    constant: bool = False
    foreign: object = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{short_name(self.dtype)}[{'*' if self.shape is None else ', '.join(map(str, self.shape))}]"

    @property
    def symbols(self) -> list[str]:
        """The symbols in its sizes, and in its values if those are sizes."""
        sizes = [*(self.shape or ()), *(() if self.content is None else self.content.flat)]
        return [name for size in sizes if isinstance(size, Formula) for name in sorted(size.symbols)]

    def shape_at(self, sizes: Mapping[str, int]) -> tuple[int, ...] | None:
        """The shape with these values for the symbols; None if a size stays unknown or is negative."""
        if self.shape is None:
            return None
        values = [size if isinstance(size, int) else evaluate(size, sizes) for size in self.shape]
        shape = tuple([value for value in values if value is not None and value >= 0])
        return shape if len(shape) == len(self.shape) else None

    def bytes_at(self, sizes: Mapping[str, int]) -> int | None:
        shape = self.shape_at(sizes)
        return None if shape is None else byte_count(self.dtype, prod(shape))

"""Loading a model."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from layoutlab.graph.infer.analysis import analyse, resized
from layoutlab.graph.infer.open_sizes import open_sizes
from layoutlab.graph.typed import TypedGraph
from layoutlab.readers.registry import read_program
from layoutlab.readers.torch.source import Example
from layoutlab.support.errors import LayoutLabError
from layoutlab.view.describe import text
from layoutlab.view.document import to_html, to_text


class Graph:
    """A model with every tensor's shape inferred. Get one from `load` or from a `Builder`."""

    def __init__(self, typed: TypedGraph) -> None:
        self._typed = typed

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs that a caller must feed."""
        return self._typed.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._typed.outputs

    @property
    def sizes(self) -> dict[str, int]:
        """The value of each symbolic size at which bytes and strides are counted."""
        return dict(self._typed.sizes)

    @property
    def open_sizes(self) -> dict[str, str]:
        """Each size that is not a plain number yet, with the reason. It is empty for a static graph."""
        return open_sizes(self._typed)

    def __repr__(self) -> str:
        return to_text(text.graph_sheet(self._typed))

    def _repr_html_(self) -> str:
        return to_html(text.graph_sheet(self._typed))


def load(
    source: object,
    args: Sequence[Any] | None = None,
    dims: Mapping[str, int] | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    *,
    kwargs: Mapping[str, Any] | None = None,
    dynamic_shapes: Any = None,
    backward: bool = False,
) -> Graph:
    """Read a model and infer its shapes. Large weights are never read.

    Args:
        source: The path of an ONNX, `.pt2`, `.pte`, HLO, TOSA or TpuGraphs file; an `onnx.ModelProto`; a
            `torch.nn.Module`, or any callable that runs PyTorch; an `ExportedProgram`; an ExecuTorch edge or lowered
            program; JAX's `Lowered` or `Compiled`; or a graph, to fix more of its sizes.
        args: Example inputs, with which a module or a function is traced. What export refuses is run and recorded.
        dims: Values for symbolic sizes, such as `{"batch": 8}`.
        shapes: Whole shapes for inputs, such as `{"x": (1, 3, 224, 224)}`.
        kwargs: A module's example inputs by name.
        dynamic_shapes: A module's open sizes, as `torch.export` takes them. Each keeps the name of its `Dim`.
        backward: Whether to trace a training step: the module's forward pass, and then autograd's backward pass.
    """
    for name, value, sample in (("dims", dims, "{'batch': 8}"), ("shapes", shapes, "{'x': (1, 3, 224, 224)}")):
        if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
            raise LayoutLabError(f"`{name}` is a dict, such as {sample}, not {value!r}.")
    example = Example(args, kwargs, dynamic_shapes, bool(backward))
    if isinstance(source, Graph) and not example.given and not backward:
        given = source._typed.given
        return Graph(resized(source._typed, {**given.dims, **(dims or {})}, {**given.shapes, **(shapes or {})}))
    if _is_torch_code(source, example):
        from layoutlab.api.live import read_callable

        return Graph(analyse(read_callable(source, example), dims, shapes))
    return Graph(analyse(read_program(source, example), dims, shapes))


def _is_torch_code(source: object, example: Example) -> bool:
    """Whether it is a module, or a function to call with PyTorch. Nothing is imported to find out."""
    torch = sys.modules.get("torch")
    if torch is None or not callable(source) or isinstance(source, type | torch.export.ExportedProgram):
        return False
    inputs = [*(example.args if isinstance(example.args, list | tuple) else ()), source]
    return not any(type(each).__module__.partition(".")[0] in ("jax", "jaxlib") for each in inputs)

"""Fixing symbolic sizes before inference, from the user's `dims` and `shapes`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from operator import index

from layoutlab.graph.ir import Program
from layoutlab.graph.typed import Given
from layoutlab.support.errors import LayoutLabError, suggestion
from layoutlab.support.wording import listed
from layoutlab.tensor.content import make_content
from layoutlab.tensor.sizes import Formula, Size, evaluate, least_symbol_value, substitute
from layoutlab.tensor.types import UNNAMED, TensorType

_MOST_LISTED = 8


def checked_sizes(program: Program, dims: Mapping[str, int], shapes: Mapping[str, Sequence[int]]) -> Given:
    """Validate the sizes that the user gave.

    Names that no input has are let through, since only inference can tell whether it creates such a size.
    """
    inputs, known = _inputs(program), input_symbols(program)
    checked = {name: _checked_shape(name, shape, inputs) for name, shape in shapes.items()}
    bound = {}
    for name, value in dims.items():
        spelled = name if name in known else program.symbol_spellings.get(name, name)
        bound[str(spelled)] = _checked_size(value, repr(name))
    return Given(program, bound, checked)


def input_symbols(program: Program) -> set[str]:
    return {name for type_ in _inputs(program).values() for name in type_.symbols}


def no_such_size(program: Program, name: str, unnamed: Collection[str]) -> LayoutLabError:
    known = sorted(input_symbols(program))
    have = f"Its symbols are {', '.join(known)}." if known else "It has no symbolic sizes; give whole shapes instead."
    if unnamed:
        have = f"Its symbols are {listed([*known, *unnamed], most=len(known) + _MOST_LISTED)}."
    return LayoutLabError(f"{program.name} has no size called {name!r}.{suggestion(name, [*known, *unnamed])} {have}")


def _inputs(program: Program) -> dict[str, TensorType]:
    return {name: program.declared.get(name, TensorType()) for name in program.body.parameters}


def specialise(asked: Given) -> tuple[dict[str, TensorType], dict[str, int]]:
    """The declared types with the sizes put in, and the symbols that those bind."""
    program, bound, given = asked.program, dict(asked.dims), asked.shapes
    inputs = _inputs(program)
    for name, shape in given.items():
        for axis, (old, new) in enumerate(zip(inputs[name].shape or (), shape, strict=False)):
            if isinstance(old, Formula) and (least := least_symbol_value(old - new)):
                bound.setdefault(least[0].text, least[1])
                if (value := evaluate(old, bound)) != new:
                    raise LayoutLabError(f"Axis {axis} of {name!r} is {old}, which cannot be both {value} and {new}.")
    declared = {name: _with_sizes(type_, bound) for name, type_ in program.declared.items()}
    if any(_overrides(declared.get(name, TensorType()), shape) for name, shape in given.items()):
        # The sizes stated inside the file were worked out for other inputs.
        declared = {name: type_ if name in inputs else _rank_only(type_) for name, type_ in declared.items()}
    for name, shape in given.items():
        declared[name] = replace(inputs[name], shape=shape)
    return declared, bound


def _checked_size(value: int, what: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 0:
        raise LayoutLabError(f"The size of {what} must be a whole number, 0 or more, not {value!r}.")
    return index(value)


def _checked_shape(name: str, shape: Sequence[int], inputs: Mapping[str, TensorType]) -> tuple[int, ...]:
    if name not in inputs:
        raise LayoutLabError(
            f"There is no input called {name!r}.{suggestion(name, inputs)} "
            f"The inputs are {', '.join(map(repr, inputs))}."
        )
    if isinstance(shape, str) or not hasattr(shape, "__len__"):
        raise LayoutLabError(f"The shape of {name!r} must be a tuple of sizes, not {shape!r}.")
    declared = inputs[name].shape
    if declared is not None and len(declared) != len(shape):
        raise LayoutLabError(f"Input {name!r} is {inputs[name]}: it has {len(declared)} axes, not {len(shape)}.")
    return tuple(_checked_size(size, f"axis {axis} of {name!r}") for axis, size in enumerate(shape))


def _with_sizes(type_: TensorType, bound: Mapping[str, int]) -> TensorType:
    def fixed(size: Size) -> Size:
        try:
            return bound.get(str(size), substitute(size, bound))
        except ZeroDivisionError:
            return UNNAMED

    if type_.shape is None or not bound:
        return type_
    if type_.shape == () and type_.symbols and type_.content is not None:
        return replace(type_, content=make_content(fixed(type_.content.item())))
    return replace(type_, shape=tuple(map(fixed, type_.shape)))


def _overrides(declared: TensorType, shape: tuple[int, ...]) -> bool:
    return any(isinstance(old, int) and old != new for old, new in zip(declared.shape or (), shape, strict=False))


def _rank_only(type_: TensorType) -> TensorType:
    return type_ if type_.shape is None else replace(type_, shape=(UNNAMED,) * len(type_.shape))

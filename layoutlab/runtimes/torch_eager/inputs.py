"""Inputs for an exported program: the user's own where there are any, and random ones at any of its sizes."""

from collections.abc import Callable, Iterator, Mapping
from math import prod
from typing import Any, TypeAlias

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.feeds import refuse_huge
from layoutlab.tensor.orders import order_of
from layoutlab.writers.torch.weights import laid_out

Values: TypeAlias = dict[str, Any]  # one call's inputs, by their names in the graph
# Doubling keeps sizes that are sums or multiples of others so, which a model's own rules often need.
_RESIZINGS: tuple[Callable[[int], int], ...] = (lambda size: 2 * size, lambda size: size + 1, lambda size: size - 1)


def declared_inputs(exported: Any) -> Values:
    """Give the inputs as export recorded them: fake tensors, symbolic numbers and constants."""
    pairs = zip(exported.graph_signature.input_specs, exported.graph.find_nodes(op="placeholder"), strict=True)
    return {node.name: node.meta.get("val") for spec, node in pairs if spec.kind.name == "USER_INPUT"}


def as_call(exported: Any, values: Values) -> tuple[Any, Any]:
    """Arrange values as arguments and keyword arguments."""
    arguments, options = pytree.tree_unflatten(list(values.values()), exported.call_spec.in_spec)
    return arguments, options


def example_inputs(exported: Any) -> tuple[Any, Any]:
    """Draw random inputs of the exported sizes and strides."""
    declared = declared_inputs(exported)
    return as_call(exported, as_declared(declared, random_inputs(declared, {}, 0)))


def traced_inputs(exported: Any) -> Values | None:
    """Give the inputs that a program was exported with, if it has kept them and they hold values."""
    declared, given = declared_inputs(exported), pytree.tree_leaves(exported.example_inputs or ())
    tensors = [value for value in given if isinstance(value, torch.Tensor)]
    if len(given) != len(declared) or any(type(value) is not torch.Tensor or value.is_meta for value in tensors):
        return None
    values = dict(zip(declared, given, strict=True))
    fits = all(shape_of(values[name]) == shape_of(declared[name]) for name in declared)
    return values if fits else None


def shape_of(value: Any, sizes: Mapping[Any, int] | None = None) -> tuple[int, ...] | None:
    """Give a tensor's shape at these sizes, and None for any other value."""
    return tuple(_number(size, sizes or {}) for size in value.shape) if isinstance(value, torch.Tensor) else None


def sizes_for(declared: Values, shapes: Mapping[str, tuple[int, ...] | None]) -> dict[Any, int]:
    """Find a value for each of the inputs' symbols: the one that gives these shapes, or else the example's."""
    import sympy

    pairs: list[tuple[Any, int]] = []
    for name in sorted(declared, key=lambda name: shapes.get(name) is not None):  # the later ones win
        value = declared[name]
        if isinstance(value, torch.Tensor):
            pairs += zip(value.shape, shapes.get(name) or shape_of(value) or (), strict=True)
        else:
            pairs.append((value, _number(value, {})))
    sizes: dict[Any, int] = {}
    for size, wanted in pairs:
        if isinstance(size, torch.SymInt) and len(symbols := size.node.expr.free_symbols) == 1:
            (symbol,) = symbols
            solved = [wanted] if size.node.expr == symbol else sympy.solve(size.node.expr - wanted, symbol)
            if solved:
                sizes[symbol] = int(solved[0])
    return sizes


def other_sizes(exported: Any, sizes: Mapping[Any, int]) -> Iterator[dict[Any, int]]:
    """Yield other sets of sizes within the ranges that the program was exported for."""
    ranges = {str(symbol): bounds for symbol, bounds in exported.range_constraints.items()}

    def resized(symbol: Any, resize: Callable[[int], int]) -> int:
        size, bounds = resize(sizes[symbol]), ranges.get(str(symbol))
        return size if size >= 2 and (bounds is None or bounds.lower <= size <= bounds.upper) else sizes[symbol]

    for resize in _RESIZINGS:
        if (other := {symbol: resized(symbol, resize) for symbol in sizes}) != sizes:
            yield other


def random_inputs(declared: Values, sizes: Mapping[Any, int], seed: int) -> Values:
    """Draw inputs on their own devices. Integers are 0 or 1, which suit indices and masks alike."""
    random = torch.Generator().manual_seed(seed)

    def drawn(name: str, value: Any) -> Any:
        if (shape := shape_of(value, sizes)) is None:
            return _number(value, sizes)
        refuse_huge(name, prod(shape) * value.dtype.itemsize)
        if value.is_floating_point() or value.is_complex():
            dtype = torch.complex64 if value.is_complex() else torch.float32
            return torch.randn(shape, generator=random, dtype=dtype).to(real_device(value), value.dtype)
        return torch.randint(2, shape, generator=random).to(real_device(value), value.dtype)

    return {name: drawn(name, value) for name, value in declared.items()}


def as_declared(declared: Values, values: Values) -> Values:
    """Copy values to where and how the program takes them. It may write to the copies."""

    def copied(value: Any, like: Any) -> Any:
        if (shape := shape_of(like)) is None:
            return value
        value = value.to(real_device(like))
        strides = [_number(stride, {}) for stride in like.stride()]
        if 0 in strides:
            return value.detach().clone(memory_format=torch.contiguous_format)
        if shape != tuple(value.shape):
            return laid_out(value, order_of(strides, shape))
        return torch.empty_strided(shape, strides, dtype=value.dtype, device=value.device).copy_(value.detach())

    return {name: copied(values[name], like) for name, like in declared.items()}


def real_device(tensor: Any) -> Any:
    """Give a tensor's device, or the CPU for one that has no values."""
    return torch.device("cpu") if tensor.device.type == "meta" else tensor.device


def _number(value: Any, sizes: Mapping[Any, int]) -> Any:
    if not isinstance(value, torch.SymInt):
        return value
    number = value.node.expr.xreplace(sizes)
    return int(number) if isinstance(number, int) or number.is_number else int(value.node.hint)

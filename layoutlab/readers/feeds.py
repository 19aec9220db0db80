"""Inputs for a real run: the user's own, checked against the graph, and random ones for the rest."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import FeedError, LayoutLabError, suggestion
from layoutlab.support.paths import user_path
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.arrays import as_numpy
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.sizes import Size, evaluate, least_symbol_value, substitute, symbols
from layoutlab.tensor.types import UNNAMED, TensorType

Arrays: TypeAlias = dict[str, NDArray[Any]]
GivenFeeds: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
_LARGEST_RANDOM_INPUT = 4 << 30


@dataclass(frozen=True, eq=False)
class Feeds:
    """The user's inputs, with their axes as the original model takes them. They need not be all of its inputs.

    `sizes` has a value for each of the graph's symbols: what the arrays imply, or else the example size. `path` is the
    file that they were read from.
    """

    arrays: Arrays
    sizes: Mapping[str, int]
    path: Path | None = None


def read_feeds(graph: TypedGraph, given: GivenFeeds | None) -> Feeds | None:
    """Read feeds from a dict of arrays by input name, or the path of an `.npz` that holds one. Nothing is unpickled."""
    if given is None:
        return None
    path = None
    if isinstance(given, str | os.PathLike):
        path = user_path(given).absolute()
        given = _read_npz(path)
    if not isinstance(given, Mapping):
        raise FeedError(f"`feeds` is a dict of arrays by input name, or an .npz file, not a {type(given).__name__}.")
    types = {name: graph.types[name] for name in graph.inputs} | _optional_inputs(graph)
    inputs = f"The inputs are {listed([repr(name) for name in types], most=12)}." if types else "The model has none."
    if not given and graph.inputs:
        raise FeedError(f"{path or '`feeds`'} holds no array. {inputs}")
    for name in given:
        if name not in types:
            raise FeedError(f"There is no input called {name!r} to feed.{suggestion(str(name), types)} {inputs}")
    arrays = {name: _as_array(name, value, types[name]) for name, value in given.items()}
    sizes = {**graph.sizes, **_implied_sizes(arrays, types)}
    for name, array in arrays.items():
        _check(name, array, types[name], sizes)
    return Feeds(arrays, sizes, path)


def all_inputs(graph: TypedGraph, feeds: Feeds | None, sizes: Mapping[str, int] | None = None) -> Arrays:
    """Give the user's arrays, and a random one for each other input: at `sizes`, the feeds' or the example's."""
    given = feeds.arrays if feeds else {}
    if sizes is None:
        sizes = feeds.sizes if feeds else graph.sizes
    return {name: random_array(name, graph.types[name], sizes) for name in graph.inputs if name not in given} | given


def random_array(name: str, type_: TensorType, sizes: Mapping[str, int]) -> NDArray[Any]:
    """Draw values that depend on the name alone. Wide integers are 0 or 1, which suit indices and masks alike."""
    shape, dtype = type_.shape_at(sizes), type_.dtype
    if shape is None or dtype not in np.sctypeDict:
        raise FeedError(f"No random input can be drawn for {name!r}, whose type is {type_}.")
    if type_.content is not None and type_.shape == ():
        return np.array(evaluate(type_.content.item(), sizes), dtype)
    refuse_huge(name, prod(shape) * np.dtype(dtype).itemsize)
    random = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    if is_integer(dtype) or dtype == "bool":
        return np.asarray(random.integers(0, 128 if dtype in ("uint8", "int8") else 2, shape)).astype(dtype)
    return np.asarray(random.standard_normal(shape, np.float32)).astype(dtype)


def refuse_huge(name: str, size: int) -> None:
    """Refuse to draw a random input of this many bytes, if it passes the limit."""
    if size > _LARGEST_RANDOM_INPUT:
        raise FeedError(
            f"A random input for {name!r} would take {format_bytes(size)}, over the limit of "
            f"{format_bytes(_LARGEST_RANDOM_INPUT)}. Give smaller sizes."
        )


def _optional_inputs(graph: TypedGraph) -> dict[str, TensorType]:
    if graph.program.format != "ONNX":
        return {}
    from layoutlab.readers.onnx.defaults import optional_inputs

    return optional_inputs(graph.program)


def _read_npz(path: Path) -> Arrays:
    how = "Write it with `numpy.savez(path, name=array, ...)`."
    try:
        with zipfile.ZipFile(path) as archive:
            arrays = {}
            for member in archive.namelist():
                with archive.open(member) as file:
                    arrays[member.removesuffix(".npy")] = np.lib.format.read_array(file, allow_pickle=False)
            return arrays
    except OSError as error:
        raise FeedError(f"Cannot read {path}: {error.strerror or error}.") from None
    except zipfile.BadZipFile:
        raise FeedError(f"{path} is no .npz file, or is damaged. {how}") from None
    except Exception as error:  # a damaged header or stream can raise nearly anything
        raise FeedError(f"{path} holds something other than plain arrays ({str(error)[:200]}). {how}") from None


def _as_array(name: str, value: Any, type_: TensorType) -> NDArray[Any]:
    try:
        if isinstance(value, int | float | str | list | tuple):
            array = np.array(value)
            if type_.dtype in np.sctypeDict and _keeps_meaning(array, np.dtype(type_.dtype)):
                array = np.array(value, type_.dtype)
            return array
        found = as_numpy(value)
    except (LayoutLabError, ValueError, TypeError, OverflowError) as error:
        raise FeedError(f"Cannot feed {name!r}: {error}") from None
    if found is None:
        raise FeedError(f"Cannot feed {name!r}: NumPy cannot hold its elements.")
    return np.array(found, found.dtype.newbyteorder("="), order="C")  # a copy, since a model may write to its inputs


def _keeps_meaning(plain: NDArray[Any], dtype: np.dtype[Any]) -> bool:
    """Tell whether Python's numbers may take the input's type. A fraction is never cut to an integer."""
    return plain.dtype.kind in "biu" or plain.size == 0 or (plain.dtype.kind == "f" and dtype.kind not in "biu")


def _fed_sizes(array: NDArray[Any], type_: TensorType) -> list[tuple[Size, int]]:
    pairs = [(size, value) for size, value in zip(type_.shape or (), array.shape, strict=False) if size != UNNAMED]
    if type_.content is not None and type_.shape == array.shape == () and is_integer(array.dtype.name):
        pairs.append((type_.content.item(), array.item()))
    return pairs


def _implied_sizes(arrays: Arrays, types: Mapping[str, TensorType]) -> dict[str, int]:
    """Solve for the symbols: plain ones first, then those that a formula such as `2*n` gives away."""
    pairs = [pair for name, array in arrays.items() for pair in _fed_sizes(array, types[name])]
    found: dict[str, int] = {}
    for size, value in sorted(pairs, key=lambda pair: (len(symbols(pair[0])), not str(pair[0]).isidentifier())):
        if solved := least_symbol_value(substitute(size, found) - value):
            found[solved[0].text] = solved[1]
    return found


def _check(name: str, array: NDArray[Any], type_: TensorType, sizes: Mapping[str, int]) -> None:
    dtype = "string" if array.dtype.kind in "OSU" else array.dtype.name
    fits = type_.dtype in (None, dtype, array.dtype.name) and (type_.shape is None or len(type_.shape) == array.ndim)
    if fits and all(evaluate(size, sizes) in (None, value) for size, value in _fed_sizes(array, type_)):
        return
    shape = type_.shape_at(sizes)
    here = f", here {list(shape)}" if shape is not None and shape != type_.shape else ""
    fed = f"the number {array}" if fits and array.shape == () else str(TensorType(array.shape, dtype))
    raise FeedError(f"{name!r} must be {type_}{here}, but was fed {fed}.")

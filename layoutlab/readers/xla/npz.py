"""The arrays of a TpuGraphs `.npz`. Nothing is unpickled, and the configurations are streamed."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from layoutlab.support.errors import ModelError
from layoutlab.support.text_files import LARGEST_UNPACKED

CONFIGS = "node_config_feat"
_BATCH_BYTES = 1 << 24


@contextmanager
def _opened(path: Path, key: str) -> Iterator[tuple[IO[bytes], tuple[int, ...], np.dtype[Any], bool]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if f"{key}.npy" not in archive.namelist():
                raise ModelError(f"{path} has no array {key!r}, so it is no graph of TpuGraphs' layout collections.")
            with archive.open(f"{key}.npy") as member:
                read_header = (
                    npy.read_array_header_1_0 if npy.read_magic(member) == (1, 0) else npy.read_array_header_2_0
                )
                shape, is_fortran, dtype = read_header(member)
                if dtype.kind not in "iuf":
                    raise ModelError(f"{path}: {key!r} holds {dtype}, not numbers. It is not unpickled.")
                yield member, shape, dtype, is_fortran
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, SyntaxError) as error:
        raise ModelError(f"{path} is damaged or cut off, in {key!r} ({error}).") from None


def read_array(path: Path, key: str, rank: int) -> NDArray[np.int64]:
    with _opened(path, key) as (member, shape, dtype, is_fortran):
        if len(shape) != rank or (size := prod(shape) * dtype.itemsize) > LARGEST_UNPACKED:
            raise ModelError(
                f"{path}: {key!r} has shape {shape}; it needs {rank} axes, and at most {LARGEST_UNPACKED >> 30} GiB."
            )
        return _whole_numbers(np.frombuffer(member.read(size), dtype).reshape(shape, order="F" if is_fortran else "C"))


def _whole_numbers(array: NDArray[Any]) -> NDArray[np.int64]:
    with np.errstate(invalid="ignore"):  # the products of sizes may overflow, and are not used
        return array.astype(np.int64)


def config_shape(path: Path) -> tuple[int, ...]:
    with _opened(path, CONFIGS) as (_, shape, _, _):
        return shape


def read_configs(path: Path, start: int) -> Iterator[NDArray[np.int8]]:
    with _opened(path, CONFIGS) as (member, shape, dtype, is_fortran):
        row_bytes = max(prod(shape[1:]) * dtype.itemsize, 1)
        if is_fortran:  # its rows are scattered, so it cannot be streamed
            yield read_array(path, CONFIGS, 3)[start:].clip(-1, 127).astype(np.int8)
            return
        member.seek(member.tell() + start * row_bytes)
        step = max(_BATCH_BYTES // row_bytes, 1)
        for first in range(start, shape[0], step):
            count = min(step, shape[0] - first)
            with np.errstate(invalid="ignore"):
                batch = np.frombuffer(member.read(count * row_bytes), dtype).reshape(count, *shape[1:]).astype(np.int8)
            yield batch

"""The files that the lessons open."""

import os
from itertools import permutations
from pathlib import Path

import numpy as np

from layoutlab.support.errors import LayoutLabError, suggestion

_RECORDINGS = Path(__file__).parent / "recordings"
_SUFFIX = ".json.gz"
_PARAMETER, _CONVOLUTION = 63, 26  # TpuGraphs' opcodes


def recording(name: str) -> Path:
    """The file of a bundled run, to hand to `measure`: the recording `before` or `after`, or the profiler's `trace`."""
    files = {file.name.removesuffix(_SUFFIX): file for file in sorted(_RECORDINGS.glob(f"*{_SUFFIX}"))}
    if name not in files:
        raise LayoutLabError(f"There is no recording called {name!r}.{suggestion(name, files)} Use {', '.join(files)}.")
    return files[name]


def write_tpugraph(path: str | os.PathLike[str]) -> Path:
    """Write one convolution in TpuGraphs' format, with a configuration for each order of its result.

    It is synthetic: nothing ran on a TPU, and all its runtimes are the same. Returns the path.
    """
    shapes = [(3, 3, 4, 128), (8, 6, 6, 4), (8, 6, 6, 128)]  # a weight, an image, and their convolution
    features = np.zeros((3, 140), np.float32)  # the data set has a fixed column for each fact
    features[:, 13], features[:, 21:25], features[:, 134:138] = 1, shapes, [3, 2, 1, 0]  # float32, row-major
    features[2, 0], features[2, 37:39] = 1, 3  # the last node is the result, with a window of 3×3
    features[2, 93:109] = [0, 3, 1, 2, 0, 0, 2, 3, 0, 1, 0, 0, 0, 3, 1, 1]  # which axis is which
    orders = list(permutations(range(4)))
    configs = np.full((len(orders), 1, 18), -1, np.float32)
    configs[:, 0, :4] = orders
    with Path(path).open("wb") as file:
        np.savez(
            file,
            node_feat=features,
            node_opcode=np.array([_PARAMETER, _PARAMETER, _CONVOLUTION], np.uint8),
            edge_index=[(2, 0), (2, 1)],
            node_config_ids=[2],
            node_config_feat=configs,
            config_runtime=np.full(len(orders), 1_000_000),
        )
    return Path(path)

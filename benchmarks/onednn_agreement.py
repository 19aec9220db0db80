"""Whether `onednn` lays out a convolution's tensors as oneDNN does. It needs a CPU with AVX-512.

Each convolution runs in PyTorch, which leaves the layouts to oneDNN, and oneDNN's verbose log says what it chose.
"""

import os
import re
import tempfile
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

import layoutlab as ll


class Case(NamedTuple):
    """A convolution with a square window."""

    channels: int
    filters: int
    groups: int
    side: int
    stride: int
    is_transposed: bool

    @property
    def image(self) -> tuple[int, ...]:
        return 2, self.channels, 8, 8

    @property
    def weight(self) -> tuple[int, ...]:
        outer, inner = (self.channels, self.filters) if self.is_transposed else (self.filters, self.channels)
        return outer, inner // self.groups, self.side, self.side


WIDTHS = [(c, f, 1) for c in (1, 3, 8, 15, 16, 24, 64) for f in (3, 32, 40)]
GROUPED = [(3, 3, 3), (24, 24, 24), (32, 64, 32), (64, 64, 2), (64, 64, 8), (64, 64, 16), (48, 96, 2), (30, 30, 5)]
CASES = [Case(*widths, *rest) for widths in WIDTHS + GROUPED for rest in product((1, 3), (1, 2), (False, True))]


def logged(case: Case) -> list[str]:
    """oneDNN's tags for the input, the weight and the result."""
    image, weight, kept = torch.ones(case.image), torch.ones(case.weight), os.dup(1)
    arguments = (None, (case.stride,) * 2, (0, 0), (1, 1), case.is_transposed, (0, 0), case.groups)
    with tempfile.TemporaryFile("w+") as log:
        os.dup2(log.fileno(), 1)
        with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
            torch.convolution(image.to_mkldnn(), weight, *arguments)
        os.dup2(kept, 1)
        log.seek(0)
        line = [line for line in log if "convolution," in line][-1]
    os.close(kept)
    return re.findall(r"(?:src|wei|dst):f32:\w*:blocked:(\w+)", line)


def modelled(case: Case) -> list[ll.Layout]:
    """The same three, as the target wants them."""
    op = "ConvTranspose" if case.is_transposed else "Conv"
    graph = helper.make_graph(
        [helper.make_node(op, ["x", "w"], ["y"], group=case.groups, strides=[case.stride] * 2)],
        "one",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, case.image)],
        [helper.make_empty_tensor_value_info("y")],
        [numpy_helper.from_array(np.ones(case.weight, "float32"), "w")],
    )
    result = ll.assign(ll.load(helper.make_model(graph)), "onednn")._result
    (name,), assignment = result.graph.nodes, result.assignment
    orders = {"x": assignment.reads[name, 0], "w": assignment.layouts["w"], "y": assignment.written["y"]}
    return [ll.Layout(result.graph.shapes[key], result.full_order(key, order)) for key, order in orders.items()]


def offsets(layout: ll.Layout) -> np.ndarray:
    return np.reshape([layout.offset(index) for index in np.ndindex(layout.shape)], layout.shape)


def weight_offsets(case: Case, tag: str) -> np.ndarray:
    """oneDNN gives groups an axis of their own, and always counts the filters first."""
    shape = (case.groups, case.filters // case.groups, case.channels // case.groups, case.side, case.side)
    found = offsets(ll.Layout(shape if case.groups > 1 else shape[1:], tag)).reshape(shape)
    return (found.swapaxes(1, 2) if case.is_transposed else found).reshape(case.weight)


def agreement(case: Case) -> tuple[bool, bool]:
    """Whether every element lies alike in the input and the result, and in the weight."""
    tags, (image, weight, result) = logged(case), modelled(case)
    is_alike = image.is_equivalent(tags[0]) and result.is_equivalent(tags[2])
    is_weight_alike = np.array_equal(offsets(weight), weight_offsets(case, tags[1]))
    if not (is_alike and is_weight_alike):
        print(f"{case}: oneDNN has {tags}, layoutlab {image, weight, result}")
    return is_alike, is_weight_alike


if __name__ == "__main__":
    torch.set_num_threads(1)
    for kind, is_transposed in (("convolutions", False), ("transposed ones", True)):
        found = [agreement(case) for case in CASES if case.is_transposed == is_transposed]
        images, weights = np.sum(found, axis=0)
        print(f"Of {len(found)} {kind}, {images} agree in input and result, and {weights} in the weight.")

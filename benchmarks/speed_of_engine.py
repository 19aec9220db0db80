"""The ratios that need no browser. Imports are never timed."""

import random
import zipfile
from collections.abc import Iterator
from math import prod
from pathlib import Path
from statistics import median

import numpy as np
import onnx
import pandas  # noqa: F401
from helpers.large import residual_network
from measuring import Ratio, in_fresh_process, network_file, resident_bytes, seconds, side_by_side

import layoutlab as ll
import layoutlab.readers.onnx

PINS = 20
ORDERS = [(0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2)]


def cold(file: Path, target: str | None = None, strategy: str = "optimal") -> tuple[float, int, int]:
    """The time to load and solve, the memory that this adds, and the process's peak."""
    before = resident_bytes("VmRSS")
    time = seconds(lambda: ll.assign(ll.load(file), target, strategy))
    return time, resident_bytes("VmHWM") - before, resident_bytes("VmHWM")


def _pins(file: Path, target: str, strategy: str) -> tuple[float, float, float]:
    plans, rng = [], random.Random(0)
    time = seconds(lambda: plans.append(ll.assign(ll.load(file), target, strategy)))
    plan, names = plans[0], [node.output[0] for node in onnx.load(file, load_external_data=False).graph.node]
    plan.copies  # noqa: B018
    times = [seconds(lambda: plan.pin(rng.choice(names), rng.choice(ORDERS)).copies) for _ in range(PINS)]
    return time, median(times), max(times)


def pinning(folder: Path) -> Iterator[Ratio]:
    file = network_file(folder, 10_000)
    for target in ("onnx", "nhwc"):
        for strategy in ("current", "propagate", "optimal"):
            whole, usual, worst = in_fresh_process(_pins, file, target, strategy)
            work = f"`pin` and `copies`, `{target}`, `{strategy}` (worst {worst * 1e3:,.0f} ms)"
            yield Ratio(work, usual, whole, 1 / 10)


def scaling(folder: Path) -> Iterator[Ratio]:
    for few, many in ((1000, 10_000), (5000, 50_000)):
        small, large = side_by_side(*((cold, network_file(folder, nodes)) for nodes in (few, many)))
        yield Ratio(f"load and solve {many:,} nodes, beside {few:,}: time", large[0], small[0], 13)
        yield Ratio("the same: added memory", large[1], small[1], 13, "MB")
    yield Ratio("the process's peak at 50,000 nodes, beside the limit", large[2], 1.5e9, 1, "MB")


def _our_shapes(file: Path) -> tuple[float]:
    return (seconds(ll.load, onnx.load(file, load_external_data=False)),)


def _onnxruntime_shapes(file: Path) -> tuple[float]:
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    model = onnx.load(file, load_external_data=False)
    # It cannot do without weights that are absent, and is quickest with them as inputs.
    for weight in list(filter(onnx.external_data_helper.uses_external_data, model.graph.initializer)):
        model.graph.input.append(onnx.helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims))
        model.graph.initializer.remove(weight)
    for tensor in (attribute.t for node in model.graph.node for attribute in node.attribute):
        if onnx.external_data_helper.uses_external_data(tensor):
            zeros = np.zeros(tensor.dims, onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))
            tensor.CopyFrom(onnx.numpy_helper.from_array(zeros))
    return (seconds(lambda: SymbolicShapeInference.infer_shapes(model, auto_merge=True)),)


def symbolic_shapes(_: Path) -> Iterator[Ratio]:
    for name in ("bert_base", "yolo_like"):
        [ours], [other] = side_by_side(*((f, ll.examples.path(name)) for f in (_our_shapes, _onnxruntime_shapes)))
        yield Ratio(f"shapes of `{name}`, beside ONNX Runtime's symbolic inference", ours, other, 1 / 3)


def _what_if() -> tuple[float, float]:
    import torch
    from resnet import resnet50

    model, image = resnet50(), torch.zeros(1, 3, 224, 224)
    plan = ll.assign(ll.load(model, (image,)))
    ours = seconds(lambda: plan.pin(plan.graph.inputs[0], "channels_last").copies)
    return ours, seconds(torch.export.export, model, (image.to(memory_format=torch.channels_last),))


def what_if(_: Path) -> Iterator[Ratio]:
    [[ours, other]] = side_by_side((_what_if,))
    yield Ratio("a channels-last input to ResNet-50, beside exporting again", ours, other, 1 / 20)


def _heavy_onnx(heavy: Path, light: Path) -> None:
    model, end = residual_network(1000, channels=512), 0
    for weight in model.graph.initializer:
        weight.external_data.add(key="offset", value=str(end))
        weight.external_data.add(key="length", value=str(4 * prod(weight.dims)))
        end += 4 * prod(weight.dims)
    assert end > 2e9
    for file in (heavy, light):
        file.write_bytes(model.SerializeToString())
    with heavy.with_name("weights.data").open("wb") as data:
        data.truncate(end)


def _heavy_pt2(heavy: Path, light: Path) -> None:
    import torch
    from resnet import resnet50

    torch.export.save(torch.export.export(resnet50(classes=250_000), (torch.zeros(1, 3, 224, 224),)), heavy)
    assert heavy.stat().st_size > 2e9
    with zipfile.ZipFile(heavy) as whole, zipfile.ZipFile(light, "w") as stripped:
        for name in whole.namelist():
            stripped.writestr(name, b"" if "/weight_" in name else whole.read(name))


def heavy_weights(folder: Path) -> Iterator[Ratio]:
    (folder / "light").mkdir()
    for suffix, make in ((".onnx", _heavy_onnx), (".pt2", _heavy_pt2)):
        files = folder / f"model{suffix}", folder / f"light/model{suffix}"
        in_fresh_process(make, *files)
        heavy, light = side_by_side(*((cold, file, None, "current") for file in files))
        yield Ratio(f"`{suffix}` with 2 GB of weights, beside none: time", heavy[0], light[0], 1.2)
        yield Ratio("the same: peak memory", heavy[2], light[2], 1.2, "MB")

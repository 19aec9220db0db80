"""The ratios that need no browser. Imports are never timed."""

import subprocess
import zipfile
from collections.abc import Iterator
from math import prod
from pathlib import Path

import numpy as np
import onnx
import pandas  # noqa: F401
from helpers.large import residual_network
from measuring import GRAPHS, Ratio, cold, in_fresh_process, network_file, seconds, side_by_side

import layoutlab as ll
import layoutlab.readers.onnx

RELEASE = "a4c4f25"


def beside_release(folder: Path) -> Iterator[Ratio]:
    """Check that nothing has become slower since the last release."""
    archive = subprocess.run(["git", "archive", RELEASE, "layoutlab"], check=True, stdout=subprocess.PIPE).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    files = [network_file(folder, 50_000, graph) for graph in GRAPHS]
    pairs = [side_by_side((cold, file), (cold, file, folder), repeats=3) for file in files]
    times, _, peaks = zip(*(zip(*pair, strict=True) for pair in pairs), strict=True)
    yield Ratio(f"load and solve 50,000 nodes : release {RELEASE}", times, 1.1)
    yield Ratio("the same: peak memory", peaks, 1.1, "MB")


def scaling(folder: Path) -> Iterator[Ratio]:
    for few, many in ((1000, 10_000), (5000, 50_000)):
        small, large = side_by_side(*((cold, network_file(folder, nodes)) for nodes in (few, many)))
        yield Ratio(f"load and solve the chain, {many:,} : {few:,} nodes", [(large[0], small[0])], 13)
        yield Ratio("the same: added memory", [(large[1], small[1])], 13, "MB")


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
        yield Ratio(f"shapes of `{name}` : ONNX Runtime's symbolic inference", [(ours, other)], 1 / 3)


def _what_if() -> tuple[float, float]:
    import torch
    from resnet import resnet50

    model, image = resnet50(), torch.zeros(1, 3, 224, 224)
    plan = ll.assign(ll.load(model, (image,)))
    ours = seconds(lambda: plan.pin(plan.graph.inputs[0], "channels_last").copies)
    return ours, seconds(torch.export.export, model, (image.to(memory_format=torch.channels_last),))


def what_if(_: Path) -> Iterator[Ratio]:
    [[ours, other]] = side_by_side((_what_if,))
    yield Ratio("a channels-last input to ResNet-50 : exporting again", [(ours, other)], 1 / 20)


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
        yield Ratio(f"`{suffix}` with 2 GB of weights : with none", [(heavy[0], light[0])], 1.2)
        yield Ratio("the same: peak memory", [(heavy[2], light[2])], 1.2, "MB")

"""A small trace of a device, in the form that PyTorch's profiler writes."""

import json


def event(category, name, start, duration, thread=1, **args):
    return {
        "ph": "X",
        "cat": category,
        "name": name,
        "pid": 7,
        "tid": thread,
        "ts": start,
        "dur": duration,
        "args": args,
    }


def op(name, start, duration, *strides, thread=1, sequence=-1):
    inputs = {"Input Dims": [[3, 2]] * len(strides), "Input type": ["float"] * len(strides), "Input Strides": strides}
    return event("cpu_op", name, start, duration, thread, **inputs, **{"Sequence number": sequence})


def launched(name, start, duration, thread=1, by="cudaLaunchKernel"):
    launch = event("cuda_runtime", by, start, 1, thread, correlation=start)
    return [launch, event("kernel", name, start + 5, duration, "stream 7", correlation=start, device=0)]


def device_trace(steps=1, rank=0):
    events = [event("kernel", "nchwToNhwcKernel", 0, 7, "stream 7", correlation=1, device=0)]
    for at in range(1000, 1000 * steps + 1, 1000):
        events += [
            event("user_annotation", f"ProfilerStep#{at}", at, 900),
            event("python_function", "/home/alice/model.py(10): forward", at + 1, 400),
            event("python_function", "/srv/other/model.py(1): helper", at + 2, 1),
            event("python_function", "nn.Module: Conv2d_0", at + 100, 100),
            op("aten::contiguous", at + 10, 20, [1, 3]),
            op("aten::clone", at + 10, 18, [1, 3]),
            op("aten::copy_", at + 12, 10, [2, 1], [1, 3]),
            *launched("direct_copy_kernel", at + 13, 4),
            op("aten::conv2d", at + 110, 80, sequence=at),
            *launched("void cudnn::nchwToNhwcKernel<float>", at + 120, 10),
            *launched("xmma_fprop_nhwc_transpose", at + 140, 30),
            op("triton_poi_fused_clone_0", at + 300, 10),
            *launched("triton_poi_fused_clone_0", at + 302, 6),
            *launched("gemm", at + 500, 20, by="cudaGraphLaunch"),
            op("autograd::engine::evaluate_function: ConvolutionBackward0", at + 600, 100, thread=2, sequence=at),
            op("aten::convolution_backward", at + 610, 80, thread=2),
            *launched("batched_transpose_32x32_half", at + 620, 30, thread=2),
        ]
    return {"deviceProperties": [{"id": 0, "name": "GPU 9"}], "distributedInfo": {"rank": rank}, "traceEvents": events}


def written(path, data):
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data, indent=1).encode())
    return path

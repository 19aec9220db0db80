"""Lowering a program with ExecuTorch and running it on the real portable runtime."""

import torch
from executorch.exir import EdgeCompileConfig, to_edge
from executorch.runtime import Runtime


class Calling(torch.nn.Module):
    """A function, with the layers that it uses."""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, torch.nn.ModuleList(layers)
        self.eval()

    def forward(self, *inputs):
        return self.function(*self.layers, *inputs)


def in_order(tensor, order):
    return tensor.permute(order).contiguous().permute([order.index(axis) for axis in range(len(order))])


def lower_and_run(exported, inputs, **options):
    """The outcome, as `ok`, `error` or `wrong-result`; and the edge and lowered programs, if they could be made."""
    with torch.no_grad():
        expected = exported.module()(*inputs)
    try:
        edge = to_edge(exported, compile_config=EdgeCompileConfig(**options))
        lowered = to_edge(exported, compile_config=EdgeCompileConfig(**options)).to_executorch()
    except Exception:
        return "error", None, None
    try:
        program = Runtime.get().load_program(lowered.buffer)
        result = program.load_method("forward").execute(inputs)[0]
    except RuntimeError:
        return "error", edge, lowered
    is_right = torch.allclose(result.double(), expected.double(), atol=1e-3, rtol=1e-3, equal_nan=True)
    return "ok" if is_right else "wrong-result", edge, lowered


def outcome_of(plan):
    """The outcome that a plan predicts. An error anywhere stops the run, so it hides wrong values."""
    kinds = {problem["kind"] for problem in plan.to_dict()["problems"]}
    return "error" if "error" in kinds else "wrong-result" if kinds else "ok"

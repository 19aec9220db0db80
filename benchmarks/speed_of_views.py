"""The time to write a report, and to draw a long recording."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from measuring import GRAPHS, Ratio, in_fresh_process, network_file, seconds

LAYERS, NODES, OPS, REPEATS = 120, 10_000, 100_000, 3


def deep_model(kind: str, layers: int) -> tuple[Any, Any]:
    """A PyTorch model of that many layers, and its input."""
    import torch
    from torch import nn

    class Block(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.norm, self.qkv, self.out = nn.LayerNorm(32), nn.Linear(32, 96), nn.Linear(32, 32)

        def forward(self, x: torch.Tensor) -> torch.Tensor:
            q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, 4, 8)).permute(2, 0, 3, 1, 4)
            mixed = (q @ k.transpose(-1, -2)).softmax(-1) @ v
            return x + self.out(mixed.transpose(1, 2).flatten(2))

    def layer() -> nn.Module:
        return (
            Block() if kind == "transformer" else nn.Sequential(nn.Conv2d(8, 8, 3, 1, 1), nn.BatchNorm2d(8), nn.ReLU())
        )

    x = torch.rand(2, 16, 32) if kind == "transformer" else torch.rand(1, 8, 16, 16)
    return nn.Sequential(*(layer() for _ in range(layers))).eval(), x


def _report_and_solve(model: Path | tuple[str, int], folder: Path) -> tuple[float, float]:
    """The time to write the report of the model as it is, and to load and solve it. Imports are not timed."""
    import layoutlab as ll

    def loader(source: Path | tuple[str, int]) -> Any:
        given = (source,) if isinstance(source, Path) else deep_model(*source)
        return lambda: ll.load(*given)

    small = ll.examples.path("convnext_tiny") if isinstance(model, Path) else (model[0], 1)
    ll.assign(loader(small)()).to_html(folder / "small.html")
    load = loader(model)
    solving = seconds(lambda: ll.assign(load(), None, "optimal"))
    return seconds(ll.assign(load()).to_html, folder / "report.html"), solving


def _medians(model: Path | tuple[str, int], folder: Path) -> list[float]:
    rounds = [in_fresh_process(_report_and_solve, model, folder) for _ in range(REPEATS)]
    return [median(own) for own in zip(*rounds, strict=True)]


def onnx_reports(folder: Path) -> Iterator[Ratio]:
    figures = [_medians(network_file(folder, NODES, graph), folder) for graph in GRAPHS]
    yield Ratio(f"writing a report, {NODES:,} nodes : load and solve", figures, 3)


def pytorch_reports(folder: Path) -> Iterator[Ratio]:
    for kind in ("transformer", "CNN"):
        work = f"writing a report, a PyTorch {kind} of {LAYERS} layers : load and solve"
        yield Ratio(work, [_medians((kind, LAYERS), folder)], 3)


def recorded(kind: str, ops: int) -> Any:
    """A recording of about that many ops: of a model that is called again and again, or of a loop without modules."""
    import torch

    import layoutlab as ll

    model, x = deep_model("transformer", 32)
    with torch.no_grad(), ll.record() as run:
        for _ in range(ops // (32 * 13) if kind == "model" else ops // 4):
            x = model(x) if kind == "model" else (x.transpose(1, 2).contiguous() + 1).tanh()
    return run


_WARM = "import sys; sys.path[:0] = {path!r}; import speed_of_views as v; ll.explore(v.recorded('model', 500))"
_TABLE = "run = v.recorded({kind!r}, {ops}); run.copies"


def long_recording(folder: Path) -> Iterator[Ratio]:
    """From starting the cell `ll.explore(run)`, after the cell that showed `run.copies`, to the painted drawing."""
    from helpers.browsers import chromium, in_kernel
    from speed_in_browser import RUN_CELL, notebook

    here = Path(__file__).resolve().parent
    with chromium() as browser, notebook(browser, folder) as page:
        page.evaluate(RUN_CELL, _WARM.format(path=[str(here), str(here.parent / "tests")]))
        for kind in ("model", "loop"):
            times = []
            for _ in range(REPEATS):
                in_kernel(page, f"exec({_TABLE.format(kind=kind, ops=OPS)!r}, globals())")
                times.append(page.evaluate(RUN_CELL, "ll.explore(run)"))
            count = int(in_kernel(page, "len(run.nodes)"))
            yield Ratio(
                f"drawing a recording of a {kind}, {count:,} ops, after its table : a second", [(median(times), 1)], 1
            )

"""What the reader of a compiler's own file can do, since no plan can be written into it."""

from collections.abc import Iterator

import numpy as np

from layoutlab.backends.xla.configs import measured_ns, with_config
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.result import Result
from layoutlab.support.benchmark import LEAST_GAIN
from layoutlab.support.spans import Text
from layoutlab.support.wording import format_bytes, format_seconds
from layoutlab.tensor.tiles import tiling_of
from layoutlab.view.document import Button, CodeBlock, Recommendation
from layoutlab.view.findings.causes import and_others, cause_of, details_of, grouped
from layoutlab.view.findings.known import Finding, Known, Rank

_MOST_TRACED = 200  # copies whose reasons are looked at
_LET_XLA_CHOOSE = """\
from jax.experimental.layout import Format, Layout

auto = Format(Layout.AUTO)
shapes = jax.eval_shape(lambda: args)
compiled = jax.jit(f, in_shardings=auto, out_shardings=auto).lower(*shapes).compile()
args = jax.device_put(args, compiled.input_formats[0])  # once, and then call compiled(*args)"""
_WHY_FINAL = {
    "HLO": "XLA chooses the layouts inside a module, and takes none from outside",
    "TpuGraphs": "a TpuGraphs file is a record of what XLA compiled, and cannot be compiled again",
    "TOSA": "layoutlab writes no layouts into TOSA, so only the model that it came from can change",
}


def why_final(result: Result) -> str:
    lowered = "a lowered file cannot be changed, so load the exported program to try other layouts"
    return _WHY_FINAL.get(result.graph.program.format, lowered)


def at_the_entry(known: Known) -> Iterator[Finding]:
    """The copies that the layouts of a module's arguments and results cause, which its caller can leave to XLA."""
    result, graph = known.result, known.result.graph
    if graph.program.format != "HLO" or result.strategy != "current" or result.pins:
        return
    # On a CPU, XLA keeps its arguments row-major even when it is free to choose. Only a TPU's layouts have tiles.
    has_tiles = any(tiling_of(result.dim_order(name)).tiles for name in graph.inputs)
    free = {*graph.outputs, *(graph.inputs if has_tiles else ())}

    def is_at_entry(copy: Copy) -> bool:
        if (fusion := graph.nodes.get(copy.fusion or "")) is not None:
            return not free.isdisjoint((*fusion.operands, *fusion.results))
        return not copy.is_needed and any(each.boundary in free for each in known.explainer.copy(copy).causes)

    largest = sorted(result.all_copies, key=lambda copy: -(copy.bytes or 0))[:_MOST_TRACED]
    if size := total_bytes(copies := list(filter(is_at_entry, largest))):
        group = grouped(result, copies)[0]
        cause, more = cause_of(result, known.explainer, group), details_of(result, known.explainer, group)
        padding = sum(copy.padding for copy in copies)
        too = f" Tiles add {format_bytes(padding)} of padding to that." if padding > size else ""
        cause = Text(cause, and_others(copies, group), too)
        step = "Let XLA choose the layouts of the arguments and results. In JAX, for a call f(*args):"
        shown = Recommendation(
            f"Save up to {format_bytes(size)}", cause, step, CodeBlock(_LET_XLA_CHOOSE), more, "better"
        )
        yield Finding(Rank.GAIN, shown, size, copies=copies)


def fastest_configuration(known: Known) -> Iterator[Finding]:
    """The configuration that TpuGraphs measured fastest, unless that is the one shown."""
    result, configs = known.result, known.result.graph.program.configs
    if configs is None or not (timed := np.flatnonzero(configs.runtimes > 0)).size:
        return
    number, own = int(timed[np.argmin(configs.runtimes[timed])]), measured_ns(result)
    least = int(configs.runtimes[number])
    if own is not None and own < LEAST_GAIN * least:
        return
    beside = f", and this one in {format_seconds(own / 1e9)}" if own else ""
    cause = f"Configuration {number} ran in {format_seconds(least / 1e9)} on a TPU v3{beside}."
    line = known.commands.show(with_config(result.graph, result.request, number).with_strategy("propagate"))
    button = Button("Show it", {"action": "config", "number": number}, line)
    step = f"It is the fastest of the {timed.size:,} that were measured."
    figure = f"{own / least:.2f} times as fast" if own else "Fastest"
    yield Finding(Rank.MEASURED, Recommendation(figure, cause, step, button, (), "better"))

"""Plans and rankings as matplotlib charts."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MultipleLocator

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.support.wording import format_bytes, printable
from layoutlab.view.palette import LIGHT

_MOST_BARS, _LONGEST_LABEL = 14, 44
_LEAST_MODULES, _CELLS = 4, 80


def by_module(result: Result, axes: Axes | None) -> Axes:
    """Chart the copies by module, at the shallowest depth that tells several modules apart."""
    nodes = result.graph.nodes
    scopes = [(nodes[c.at].scope if c.at in nodes else (), c.bytes or 0) for c in result.all_copies]
    totals = Counter[str]()
    for depth in range(1, max((len(scope) for scope, _ in scopes), default=0) + 2):
        totals = Counter[str]()
        for scope, size in scopes:
            totals[".".join(scope[:depth]) or "(no module)"] += size
        if len(totals) >= _LEAST_MODULES:
            break
    return _bars({"copies": _largest(totals)}, f"{_title(result)}: copies by module", axes)


def by_cause(result: Result, axes: Axes | None) -> Axes:
    totals = Counter[str]()
    for copy in result.all_copies:
        totals[_cause(result, copy)] += copy.bytes or 0
    return _bars({"copies": _largest(totals)}, f"{_title(result)}: copies by cause", axes)


def _cause(result: Result, copy: Copy) -> str:
    node = result.graph.nodes.get(copy.at)
    op = "an input" if node is None else node.op
    if result.graph.types[copy.tensor].constant:
        return f"weight of {op}"
    return f"{op} itself" if copy.where == "in" else f"{copy.where} {op}"


def padding(result: Result, axes: Axes | None) -> Axes:
    worst = dict(Counter(result.padding).most_common(_MOST_BARS))
    graph = result.graph
    data = {name: (graph.bytes[name] or 0) * (graph.tensor_trips[name] or 1) for name in worst}
    return _bars({"elements": data, "padding": worst}, f"{_title(result)}: most padded tensors", axes)


def side_by_side(results: Sequence[Result], axes: Axes | None) -> Axes:
    labels = [f"{r.target.name} · {r.strategy}{' (fails)' if r.fails else ''}" for r in results]
    labels = [label if labels.count(label) == 1 else f"{label} · {n + 1}" for n, label in enumerate(labels)]
    series = {"copies": {label: r.moved_bytes for label, r in zip(labels, results, strict=True)}}
    if any(result.padding_bytes for result in results):
        series["padding"] = {label: r.padding_bytes for label, r in zip(labels, results, strict=True)}
    return _bars(series, f"{results[0].graph.program.name}: plans side by side", axes)


def cost_against_runtime(table: pd.DataFrame, axes: Axes | None) -> Axes:
    """A scatter plot in which points that would cover each other become one, whose area follows their number."""
    axes, points = _styled(axes, 4.2), table[["cost", "runtime_ns"]].astype(float)
    cells = ((points - points.min()) / (points.max() - points.min()).clip(lower=1) * _CELLS).round()
    groups = points.groupby([cells["cost"], cells["runtime_ns"]])
    centres, areas = groups.mean(), 12 + 300 * groups.size() / max(len(table), 50)
    axes.scatter(
        centres["cost"], centres["runtime_ns"] / 1e6, s=areas, alpha=0.6, color=LIGHT.order_plain, linewidths=0
    )
    _tick_in_bytes(axes)
    axes.set(xlabel="copies and padding (modelled)", ylabel="runtime in ms (measured)")
    axes.set_title(f"{len(table):,} configurations; a larger dot stands for more", loc="left")
    return axes


def _title(result: Result) -> str:
    return f"{result.graph.program.name} on {result.target.name}, {result.strategy}"


def _largest(totals: Counter[str]) -> dict[str, int]:
    ranked = totals.most_common()
    if len(ranked) <= _MOST_BARS:
        return dict(ranked)
    rest = ranked[_MOST_BARS - 1 :]
    return dict(ranked[: _MOST_BARS - 1]) | {f"{len(rest)} others": sum(size for _, size in rest)}


def _bars(series: Mapping[str, Mapping[str, int]], title: str, axes: Axes | None) -> Axes:
    """Draw stacked bars, in the order of the first series' labels."""
    labels = list(next(iter(series.values())))
    axes, ends = _styled(axes, 1.3 + 0.28 * max(len(labels), 2)), [0] * len(labels)
    for name, sizes in series.items():
        widths = [sizes[label] for label in labels]
        colour = {"copies": LIGHT.copy, "padding": LIGHT.padding}.get(name, LIGHT.order_plain)
        bars = axes.barh(range(len(labels)), widths, left=ends, color=colour, label=name, height=0.7)
        ends = [end + width for end, width in zip(ends, widths, strict=True)]
    axes.bar_label(bars, list(map(format_bytes, ends)), padding=4, fontsize="small")
    short = [label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :] for label in labels]
    axes.set_yticks(range(len(labels)), list(map(printable, short)), parse_math=False)
    axes.set(xlabel="bytes in one run (modelled)", xlim=(0, 1.15 * max([*ends, 4])), ylim=(len(labels) - 0.4, -0.6))
    axes.set_title(printable(title), loc="left", parse_math=False, fontsize="medium")
    _tick_in_bytes(axes)
    if not labels:
        axes.text(0.5, 0.5, "none", transform=axes.transAxes, ha="center", va="center")
    elif len(series) > 1:
        axes.legend(frameon=False)
    return axes


def _tick_in_bytes(axes: Axes) -> None:
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(MultipleLocator(1 << round((high - low) / 7).bit_length()))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format_bytes(round(value))))


def _styled(axes: Axes | None, height: float) -> Axes:
    axes = axes or pyplot.subplots(figsize=(7.5, height), layout="constrained")[1]
    axes.spines[["top", "right"]].set_visible(False)
    return axes

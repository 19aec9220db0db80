"""The report's opening, in words: the total, what can be avoided, and the largest copies with reasons and mends."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from html import escape
from importlib.metadata import version

from layoutlab.backends.registry import backend_of, solve
from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import copy_changes
from layoutlab.plan.pins import describe_pin
from layoutlab.plan.result import Result
from layoutlab.solve import better_boundary
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.tensor.spelling import describe
from layoutlab.view.describe import text
from layoutlab.view.explorer.session import Snapshot

_LARGEST, _MOST_PROBLEMS = 5, 3


def findings_html(snapshot: Snapshot, others: Mapping[str, Result]) -> str:
    """`others` are the optimal plans on the other targets."""
    result, best = snapshot.shown, snapshot.result("optimal")
    problems = "".join(f'<p class="notice error">⚠ {escape(p.message)}</p>' for p in result.problems[:_MOST_PROBLEMS])
    if problems:
        shown = f", the first {_MOST_PROBLEMS}" * (len(result.problems) > _MOST_PROBLEMS)
        problems = f"<h2>{counted(len(result.problems), 'predicted failure')}{shown}</h2>{problems}"
    notes = "".join(
        f'<p class="notice note">{escape(line)}</p>' for line in text.warnings(result.graph, result.unmodelled)
    )
    mender, explainer, rows = _Mender(result, best, others), result.explainer(), []
    for copy in text.largest_copies(result, _LARGEST):
        reason = explainer.copy(copy)
        lines = [
            *zip(("has", "needs", "and"), (cause.text for cause in reason.causes), strict=False),
            ("mend", mender.mend(copy)),
        ]
        place = f"{copy.where} {result.graph.nodes.get(copy.at, repr(copy.at))}: {reason.headline.partition(': ')[2]}"
        terms = "".join(f"<dt>{tag}</dt><dd class={tag}>{escape(line)}</dd>" for tag, line in lines)
        rows.append(
            f'<li><b>{format_bytes(copy.bytes)}</b><div><a href="#explorer" data-box="{snapshot.overlay.box_of(copy)}">'
            f"{escape(place)}</a><dl>{terms}</dl></div></li>"
        )
    largest = f"<h2>The largest {'copy' if len(rows) == 1 else 'copies'}</h2><ol>{''.join(rows)}</ol>" * bool(rows)
    record = "".join(f"<dt>{label}</dt><dd>{escape(fact)}</dd>" for label, fact in _record(result))
    return (
        f'<div class="summary"><h1>{escape(result.graph.program.name)}</h1><p class="lead">{_lead(result, best)}</p>'
        f'{notes}<p class="muted">Bytes are modelled from the target\'s rules; nothing was run. '
        f'<a href="#explorer">Explore the graph ↓</a></p><dl class="record">{record}</dl></div>'
        f"<div>{problems}{largest}</div>"
    )


def _lead(result: Result, best: Result) -> str:
    count = counted(len(result.all_copies), "copy", "copies")
    copies = f"copies <b>{text.total(result)}</b> on each run, in {count}" if result.all_copies else "copies nothing"
    padding = f", and is padded by <b>{format_bytes(result.padding_bytes)}</b>" * bool(result.padding_bytes)
    first = f"On target {escape(result.target.name)}, the {result.strategy} plan {copies}{padding}."
    if result.fails:
        return f"{first} It does not run correctly." + f" The optimal plan does, with {text.total(best)}." * (
            not best.fails
        )
    if result.cost > best.cost:
        rest = f"The rest, {format_bytes(best.cost)}, is {escape(text.verdict(best))}." * bool(best.cost)
        return f'{first} <b class="good">{format_bytes(result.cost - best.cost)}</b> can be avoided. {rest}'
    return first + f" None of it is known to be avoidable: this is {escape(text.verdict(best))}." * bool(result.cost)


def _record(result: Result) -> list[tuple[str, str]]:
    graph, path = result.graph, result.graph.program.path
    digest = "none: the model is in no file"
    if path is not None:
        with suppress(OSError), path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    inputs = [f"{name}: {graph.types[name]}" for name in graph.inputs]
    pins = [describe_pin(graph, key, order) for key, order in result.pins.items()]
    return [
        ("model", text.graph_headline(graph)),
        ("SHA-256", digest),
        ("target", f"{result.target.name}. {result.target.description}"),
        ("sizes", listed(inputs) + f"; counted at {text.sizes_phrase(graph)}" * bool(graph.sizes)),
        (
            "pins",
            f"configuration {result.request.config}"
            if result.request.config is not None
            else ", ".join(pins) or "none",
        ),
        ("made with", f"layoutlab {version('layoutlab')}"),
    ]


class _Mender:
    """Each mend that gives a figure has been solved for."""

    def __init__(self, result: Result, best: Result, others: Mapping[str, Result]) -> None:
        self._result, self._best, self._others = result, best, others
        self._changes = {each.before: each for each in copy_changes(result, best) if each.before}
        self._at_boundary = cache(self._best_at_boundary)

    def mend(self, copy: Copy) -> str:
        result, best, change = self._result, self._best, self._changes.get(copy)
        if change is not None and change.bytes < 0:
            does = "avoids it" if change.after is None else f"leaves {format_bytes(change.after.bytes)} of it"
            own = [key for key in best.changes if key in (copy.tensor, (copy.at, copy.slot))] or list(best.changes)
            how = f", with {listed([describe_pin(best.graph, key, best.changes[key]) for key in own], 3)}" * bool(own)
            can_write = backend_of(result.target).can_write
            return f"the optimal plan {does}{how}" + ". `layoutlab optimize` writes that model" * can_write
        causes = result.explainer().copy(copy).causes
        for tensor in filter(None, (cause.boundary for cause in causes)):
            if mend := self._at_boundary(tensor):
                return mend
        scope = "no choice of layouts" if best.is_optimal else "no choice of layouts that was tried"
        elsewhere = [name for name, other in self._others.items() if self._is_gone(copy, other)]
        return f"{scope} saves it on this target" + f"; on {listed(elsewhere)} it is not needed" * bool(elsewhere)

    def _is_gone(self, copy: Copy, other: Result) -> bool:
        return any(each.before == copy and each.after is None for each in copy_changes(self._result, other))

    def _best_at_boundary(self, tensor: str) -> str | None:
        best, graph = self._best, self._best.graph
        if (better := better_boundary(best, tensor, solve)) is None:
            return None
        verb, order = (
            "feed" if tensor in graph.inputs else "return",
            describe(better.pins[tensor], graph.axis_names[tensor]),
        )
        return f"{verb} {tensor!r} as {order}, which saves {format_bytes(best.cost - better.cost)}"

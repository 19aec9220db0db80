"""Two plans side by side: as versioned data, as text, and as a page that needs nothing else."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import CopyChange, copy_changes, layout_changes
from layoutlab.plan.result import Result
from layoutlab.support.wording import counted, format_bytes, listed, printable
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import tiling_of
from layoutlab.view.describe import text
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.records import copy_record
from layoutlab.view.palette import on_any_paper

FORMAT = 1
_COLOURS = (
    f"--diff-rule: {on_any_paper('edge')}; --diff-worse: {on_any_paper('copy')}; --diff-better: {on_any_paper('good')}"
)
_STYLE = """
.layoutlab-diff { font: 14px/1.5 Inter, system-ui, sans-serif; }
.layoutlab-diff table { margin: 6px 0 18px; border-collapse: collapse; table-layout: auto; }
.layoutlab-diff :is(th, td) {
  padding: 4px 18px 4px 0; border-bottom: 1px solid var(--diff-rule); text-align: left; vertical-align: top;
}
.layoutlab-diff tr { background: none !important; }
.layoutlab-diff :is(th, small) { font-size: 12px; font-weight: 500; opacity: 0.7; }
.layoutlab-diff small { display: block; white-space: pre-line; }
.layoutlab-diff td { overflow-wrap: anywhere; }
.layoutlab-diff :is(.worse, .better, .same) { font-weight: 600; white-space: nowrap; }
.layoutlab-diff .worse { color: var(--diff-worse); }
.layoutlab-diff .better { color: var(--diff-better); }
"""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<body style="max-width: 1100px; margin: 32px auto; padding: 0 20px">
<style>html {{ color-scheme: light dark; }}</style>
{body}
</body>
</html>
"""


def signed_bytes(count: int) -> str:
    sign = "+" if count > 0 else "-" if count < 0 else ""
    return sign + format_bytes(abs(count))


class Sides:
    """Two plans, and what differs between them."""

    def __init__(self, before: Result, after: Result) -> None:
        self.results = before, after
        self.copies, self.layouts = copy_changes(before, after), list(layout_changes(before, after))
        self._explainers = before.explainer(), after.explainer()

    def record(self) -> dict[str, Any]:
        before, after = self.results
        return {
            "format": FORMAT,
            "before": _side_record(before),
            "after": _side_record(after),
            "copy_bytes": after.copy_bytes - before.copy_bytes,
            "cost": after.cost - before.cost,
            "copies": [
                {
                    "change": each.change,
                    "bytes": each.bytes,
                    "before": self._copy(0, each.before),
                    "after": self._copy(1, each.after),
                }
                for each in self.copies
            ],
            "layouts": [{"tensor": name, "before": list(old), "after": list(new)} for name, old, new in self.layouts],
        }

    def headline(self) -> str:
        before, after = self.results
        kinds = listed([f"{count:,} {kind}" for kind, count in Counter(each.change for each in self.copies).items()])
        copies = f"Copies: {kinds}" if kinds else "The copies are the same"
        total = signed_bytes(after.moved_bytes - before.moved_bytes)
        return f"{copies}, {total}. {counted(len(self.layouts), 'layout')} changed."

    def text(self, most: int) -> str:
        lines = text.first_few([self._row(each) for each in self.copies[:most]], most, len(self.copies))
        layouts = [f"{name!r} from {old} to {new}" for name, old, new in self._spelled_layouts(most)]
        layouts = text.first_few(layouts, most, len(self.layouts))
        paragraphs = [
            text.block(self.headline(), self._facts()),
            *("\n".join(map(printable, part)) for part in (lines, layouts)),
        ]
        return "\n\n".join(filter(None, paragraphs))

    def html(self, most: int) -> str:
        facts = [[f"<th>{label}</th>", _cell(fact)] for label, fact in self._facts()]
        copies = [
            [
                _cell(each.change, _tone(each.bytes)),
                _cell(signed_bytes(each.bytes), _tone(each.bytes)),
                self._explained(each),
            ]
            for each in self.copies[:most]
        ]
        layouts = [list(map(_cell, row)) for row in self._spelled_layouts(most)]
        parts = [
            f"<h3>{escape(self.headline())}</h3>{_table((), facts, 0)}",
            _table(("Copy", "Bytes (modelled)", "Where, and why"), copies, len(self.copies) - most),
            _table(("Tensor", "Before", "After"), layouts, len(self.layouts) - most),
        ]
        return (
            f'<div class="layoutlab-diff tex2jax_ignore mathjax_ignore" style="{_COLOURS}">'
            f"<style>{_STYLE}</style>{''.join(parts)}</div>"
        )

    def page(self) -> str:
        names = " and ".join(dict.fromkeys(result.graph.program.name for result in self.results))
        return _PAGE.format(
            title=escape(f"{names} compared · layoutlab"), body=self.html(len(self.copies) + len(self.layouts))
        )

    def _facts(self) -> list[tuple[str, str]]:
        facts = [
            (label, text.plan_headline(result)) for label, result in zip(("before", "after"), self.results, strict=True)
        ]
        for label, result in zip(("before", "after"), self.results, strict=True):
            facts += [(problem.kind, f"{label}: {problem.message}") for problem in result.problems[:1]]
        sizes = [text.sizes_phrase(result.graph) or "fixed sizes" for result in self.results]
        if sizes[0] != sizes[1]:
            facts.append(("note", f"the bytes are counted at {sizes[0]} before, and at {sizes[1]} after"))
        return facts

    def _row(self, change: CopyChange) -> str:
        side, copy = _latest(change)
        source = line_of_copy(self.results[side].graph, copy).source
        where = self._place(change) if source is None else f"{self._place(change)}, at {source}"
        return f"{change.change:<8} {signed_bytes(change.bytes):>10}  {where}"

    def _copy(self, side: int, copy: Copy | None) -> dict[str, Any] | None:
        if copy is None:
            return None
        return copy_record(self.results[side], copy, self._explainers[side])

    def _place(self, change: CopyChange) -> str:
        places = [f"{copy.tensor!r} {copy.where} {copy.at!r}" for copy in (change.before, change.after) if copy]
        return ", now ".join(dict.fromkeys(places))

    def _explained(self, change: CopyChange) -> str:
        side, copy = _latest(change)
        lines = [str(cause.text) for cause in self._explainers[side].copy(copy).causes]
        causes = "\n".join(filter(None, [*lines, str(line_of_copy(self.results[side].graph, copy))]))
        return f"<td>{escape(self._place(change))}<small>{escape(causes)}</small></td>"

    def _spelled_layouts(self, most: int) -> list[tuple[str, str, str]]:
        def spell(side: int, name: str, order: tuple[int, ...]) -> str:
            axes = self.results[side].graph.axis_names.get(name) or self.results[0].graph.axis_names[name]  # if renamed
            return f"{describe(order, axes)} {tiling_of(order)}".strip()

        return [(name, spell(0, name, old), spell(1, name, new)) for name, old, new in self.layouts[:most]]


def _latest(change: CopyChange) -> tuple[int, Copy]:
    """The copy as the later plan has it, if it does, and the number of its side."""
    if change.after is not None:
        return 1, change.after
    assert change.before is not None
    return 0, change.before


def _side_record(result: Result) -> dict[str, Any]:
    names = {"model": result.graph.program.name, "target": result.target.name, "strategy": result.strategy}
    totals = {
        "copy_bytes": result.copy_bytes,
        "cost": result.cost,
        "problems": [vars(each) for each in result.problems],
    }
    return names | {"sizes": dict(result.graph.sizes)} | totals


def _tone(count: int) -> str:
    return "worse" if count > 0 else "better" if count < 0 else "same"


def _cell(content: str, tone: str = "") -> str:
    return f'<td class="{tone}">{escape(content)}</td>'


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]], left_out: int) -> str:
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    table = f"<table><tr>{head}</tr>{body}</table>" if rows else ""
    return f"{table}<p>and {left_out:,} more</p>" if left_out > 0 else table

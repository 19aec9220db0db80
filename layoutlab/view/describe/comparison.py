"""Two plans side by side: as versioned data, and as a document."""

from collections import Counter
from functools import cached_property
from typing import Any

from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import CopyChange, copy_changes, layout_changes
from layoutlab.plan.result import Result
from layoutlab.support.spans import Inline, Name, Strong, Text
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import tiling_of
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import copy_card
from layoutlab.view.describe.outlook import optimal_saving
from layoutlab.view.describe.records import all_problems, copy_record, problem_records
from layoutlab.view.document import Block, Card, Fact, Paragraph, Table, fact_sheet

FORMAT = 1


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
        total, moved = after.cost - before.cost, after.moved_bytes - before.moved_bytes
        layouts = f"{counted(len(self.layouts), 'layout')} changed."
        if total == moved or not (before.padding_bytes or after.padding_bytes):
            return f"{copies}, {signed_bytes(moved)}. {layouts}"
        parts = f"{signed_bytes(moved)} in copies and {signed_bytes(total - moved)} in padding"
        return f"The cost changes by {signed_bytes(total)}: {parts}. {copies}. {layouts}"

    def document(self, most: int | None = None) -> list[Block]:
        """The totals, and the `most` largest changes of copies and of layouts. By default it has them all."""
        copies, layouts = self.copies[:most], self.layouts[:most]
        blocks: list[Block] = [fact_sheet(self.headline(), self._facts()), *map(self._card, copies)]
        if rest := len(self.copies) - len(copies):
            blocks.append(Paragraph(f"and {counted(rest, 'more copy', 'more copies')}", "muted"))
        if layouts:
            rows = [
                (Name(name), self._spelled(0, name, old), self._spelled(1, name, new)) for name, old, new in layouts
            ]
            blocks.append(Table(("tensor", "before", "after"), rows, len(self.layouts) - len(layouts)))
        return blocks

    def title(self) -> str:
        return " and ".join(dict.fromkeys(result.graph.program.name for result in self.results)) + " compared"

    def _facts(self) -> list[Fact]:
        sides = list(zip(("before", "after"), self.results, strict=True))
        facts: list[Fact] = [(label, text.plan_headline(result)) for label, result in sides]
        for label, result in sides:
            facts += [(problem.kind, Text(f"{label}: ", problem.message)) for problem in all_problems(result)[:1]]
        sizes = [text.sizes_phrase(result.graph) or "fixed sizes" for result in self.results]
        if sizes[0] != sizes[1]:
            facts.append(("note", f"the bytes are counted at {sizes[0]} before, and at {sizes[1]} after"))
        if self._saving:
            facts.append(("next", self._saving))
        return facts

    @cached_property
    def _saving(self) -> Inline:
        return optimal_saving(self.results[1])

    def _card(self, change: CopyChange) -> Card:
        """The copy's own card, with the change in bytes as its figure."""
        side, copy = _latest(change)
        card, old = copy_card(self.results[side], self._explainers[side], copy), change.before
        facts = list(card.facts)
        if old is not None and (old.tensor, old.where, old.at) != (copy.tensor, copy.where, copy.at):
            facts.insert(0, ("was", Text(Name(old.tensor), f" {old.where} ", Name(old.at))))
        figure = Strong(signed_bytes(change.bytes), "worse" if change.bytes > 0 else "better" if change.bytes else "")
        return Card(figure, Text(f"{change.change}: ", card.title), facts)

    def _copy(self, side: int, copy: Copy | None) -> dict[str, Any] | None:
        if copy is None:
            return None
        return copy_record(self.results[side], copy, self._explainers[side])

    def _spelled(self, side: int, name: str, order: tuple[int, ...]) -> str:
        axes = self.results[side].graph.axis_names.get(name) or self.results[0].graph.axis_names[name]  # if renamed
        return f"{describe(order, axes)} {tiling_of(order)}".strip()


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
        "problems": problem_records(result),
    }
    return names | {"sizes": dict(result.graph.sizes)} | totals

"""A replay in sentences, in running order: what each node is given, what it copies, and what it writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Explanation, copy_explanation, mention
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe


@dataclass(frozen=True)
class ReplayNarrator:
    """The steps of a replayed result in words. `spell` describes a tensor's layout."""

    result: Result
    spell: Callable[[str, StridedTensor], str]

    def steps(self) -> Iterator[Explanation]:
        result, copies_at, faults_at = self.result, dict[str, list[tuple[int, Copy]]](), dict[str, list[str]]()
        for number, copy in enumerate(result.all_copies):
            copies_at.setdefault(copy.at, []).append((number, copy))
        for problem in result.problems:
            faults_at.setdefault(problem.at, []).append(problem.message)
        for name in (*result.graph.inputs, *result.graph.program.weights):
            is_chosen = name in result.pins or name in result.changes
            if self._matters(name) or (is_chosen and name in result.strided_tensors):
                yield self._given(name)
        for node in result.graph.nodes.values():
            copies = copies_at.get(node.name, [])
            yield from (self._copy(number, copy) for number, copy in copies if copy.where != "after")
            for message in faults_at.get(node.name, ()):
                yield Explanation("fail", node.name, message, message)
            yield from self._written(node, {copy.tensor: copy for _, copy in copies if copy.where == "after"})
            yield from (self._copy(number, copy) for number, copy in copies if copy.where == "after")

    def _matters(self, name: str | None) -> bool:
        return name in self.result.strided_tensors and name in self.result.graph.copyable

    def _given(self, name: str) -> Explanation:
        strided = self.result.strided_tensors[name]
        text = Text(Name(name), f" starts as {self.spell(name, strided)}: ", strided.origin.text, ".")
        return Explanation("seed", name, strided.origin.text, text, self._final(name))

    def _written(self, node: Node, converted: dict[str, Copy]) -> Iterator[Explanation]:
        """The steps for a node's results. `converted` has those that are copied into another order at once."""
        result = self.result
        parameters = (name for region in node.regions for name in region.parameters)
        names = [name for name in (*parameters, *node.results) if name and self._matters(name)]
        for name in filter(converted.__contains__, names):
            order = result.full_order(name, converted[name].source)
            rule = _first_cause(converted[name])
            layout = describe(order, result.graph.axis_names[name])
            text = Text(mention(node), " writes ", Name(name), f" as {layout}: ", rule, ".")
            yield Explanation("spread", node.name, rule, text, ((name, order),))
        groups: dict[tuple[bool, Inline], list[str]] = {}
        for name in (name for name in names if name not in converted):
            groups.setdefault(self._rule(node, name), []).append(name)
        for (is_own, rule), own in groups.items():
            phrases = [Text(Name(name), f" as {self.spell(name, result.strided_tensors[name])}") for name in own]
            text = Text(mention(node), " gives ", listed_spans(phrases, most=len(phrases)), ": ", rule, ".")
            decided = tuple(pair for name in own for pair in self._final(name))
            yield Explanation("seed" if is_own else "spread", node.name, rule, text, decided)

    def _rule(self, node: Node, name: str) -> tuple[bool, Inline]:
        """Whether the layout begins at this node, and why it is as it is."""
        strided = self.result.strided_tensors[name]
        if node.name in self.result.removed:
            return False, "this plan removes the node, whose copy serves nothing"
        if node.name not in strided.origin.through:
            return True, Text("it ", strided.origin.action) if strided.origin.action else strided.origin.text
        if strided.storage != name:
            return False, Text("it lies in the memory of ", Name(strided.storage), ", and nothing moves")
        return False, "it follows the layout of an operand"

    def _copy(self, number: int, copy: Copy) -> Explanation:
        result, reason = self.result, copy.reason
        assert reason is not None
        key = copy.tensor if copy.where == "after" else (copy.at, copy.slot)
        if result.strategy == "propagate" and copy.kind == "inserted" and key in result.changes:
            reason = replace(reason, causes=(*reason.causes, Cause("without that, the model would not run correctly")))
        return copy_explanation(copy.at, number, reason, self._final(copy.tensor) if copy.where == "after" else ())

    def _final(self, name: str) -> tuple[tuple[str, DimOrder], ...]:
        order = self.result.dim_order(name)
        return () if order is None else ((name, order),)


def _first_cause(copy: Copy) -> Inline:
    assert copy.reason is not None
    return copy.reason.causes[0].text

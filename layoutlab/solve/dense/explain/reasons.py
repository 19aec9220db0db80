"""On a dense target: why a tensor has its layout and why a copy exists, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from layoutlab.plan.copies import Copy, what_moves
from layoutlab.plan.pins import PinKey, mention_pin
from layoutlab.plan.reasons import Cause, Explanation, Reason, at_line, mention
from layoutlab.plan.views import describe_axes, merge_obstacle
from layoutlab.solve.dense.evaluate.assignment import order_at
from layoutlab.solve.dense.explain.narration import narrate
from layoutlab.solve.dense.explain.trace import Chain, Tracer
from layoutlab.solve.dense.problem.network import Edge, Endpoint
from layoutlab.solve.dense.problem.variables import Variable
from layoutlab.solve.dense.result import DenseResult
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.support.wording import format_bytes
from layoutlab.targets.patterns import FILE_ORDER
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe

_MOST_NAMED = 4  # of the nodes along a chain; the rest are only counted


class DenseExplainer:
    """The explainer of a dense result, which traces each reason when it is first asked for."""

    def __init__(self, result: DenseResult) -> None:
        self._result, self._graph, self._network = result, result.graph, result.network
        self._tracer = Tracer(result)

    def layout(self, tensor: str) -> Reason:
        type_, order = self._graph.types[tensor], self._result.assignment.layouts.get(tensor)
        if order is None:
            what = "is no tensor" if type_.foreign is not None else "has an unknown number of axes"
            return Reason(Text(Name(tensor), " has no known layout"), (Cause(f"it {what}"),))
        headline = Text(Name(tensor), f" is {type_}, laid out as {self._spell(tensor, order)}")
        return Reason(headline, (self._layout_cause(tensor),))

    def copy(self, copy: Copy) -> Reason:
        if copy.reason is not None:
            return copy.reason
        return self.explained(copy)[0]

    def steps(self) -> Iterator[Explanation]:
        return narrate(self._result, self.copy)

    def explained(self, copy: Copy) -> tuple[Reason, frozenset[int]]:
        """A copy's reason, and the variables on which it depends."""
        if (known := self._result.explained.get(copy)) is not None:
            return known
        self._tracer.looked_at.clear()
        found = self._result.explained[copy] = self._traced(copy), frozenset(self._tracer.looked_at)
        return found

    def _traced(self, copy: Copy) -> Reason:
        node = self._graph.nodes.get(copy.at) if copy.tensor in self._graph.producers or copy.slot is not None else None
        repeats = "" if copy.trips == 1 else f" over {copy.trips} trips" if copy.trips else " on each trip"
        source, goal = self._spell(copy.tensor, copy.source), self._spell(copy.goal_tensor, copy.goal)
        is_regrouped = copy.goal_tensor != copy.tensor
        change: Inline = f" from {source} to {goal}"
        if is_regrouped:
            change = Text(f" from {source} to ", Name(copy.goal_tensor), f" as {goal}")
        elif source == goal:
            change = f" in {source}, {what_moves(self._graph, copy, None)}"
        place, size = mention(node) if node else Name(copy.at), format_bytes(copy.bytes)
        headline = Text(f"copy {copy.where} ", place, f", {size}{repeats}: ", Name(copy.tensor), change)
        has, needs = self._colliding_chains(copy)
        causes = [
            self._cause(has, copy.tensor, "lies", source, copy),
            self._cause(needs, copy.goal_tensor, "must lie", goal, copy),
        ]
        if copy.where == "in" and copy.goal == copy.source and not is_regrouped:
            causes.append(
                Cause("the order stays, but the tiles of the two shapes put the elements in different places")
            )
        elif is_regrouped:  # the two orders count different axes, so say what keeps them apart
            reader = self._read_end(copy.at, 0)
            regrouping = self._regrouping(self._network.variables[reader.variable], reader)
            causes.append(Cause(Text(place, f" lies between them: {regrouping}")))
        return Reason(headline, tuple(causes))

    def _layout_cause(self, tensor: str) -> Cause:
        graph, layout = self._graph, self._result.assignment.layouts[tensor]
        if tensor in self._result.pins:
            return Cause(self._pinned([tensor]))
        if graph.types[tensor].constant:
            return Cause("it is a constant, so it is laid out ahead of time as each use needs it, for free")
        if tensor in graph.fused:
            return Cause(Text("it is inside the fusion ", Name(graph.fused[tensor]), ", and is never stored"))
        if len(layout) < 2 and tensor not in graph.copyable:
            return Cause("at most one of its axes is longer than 1, so every order gives the same bytes")
        if tensor not in graph.copyable:
            return Cause("it is in code that never runs at these sizes")
        edge = self._network.edges_of[tensor][0]
        if layout != order_at(self._result.solution, edge.writer):
            output = next(end for end in edge.readers if self._network.variables[end.variable].kind == "output")
            return self._cause(Chain(output, (), is_forced=True), tensor, "lies", self._spell(tensor, layout))
        instead = None if layout == self._network.file_orders[tensor] else self._network.file_orders[tensor]
        chain = self._tracer.trace([edge.writer, *self._readers(edge, layout)], instead)
        return self._cause(chain, tensor, "lies", self._spell(tensor, layout))

    def _colliding_chains(self, copy: Copy) -> tuple[Chain, Chain]:
        network, solution = self._network, self._result.solution
        if copy.slot is None:
            return self._across(network.edges_of[copy.tensor][0], copy.goal)
        reader = self._read_end(copy.at, copy.slot)
        if (edge := network.edge_at(reader)) is None:  # a vector, reshaped into another order than it has
            return Chain(reader, (), is_forced=True), self._tracer.trace([Endpoint(reader.variable, 1)], None)
        needed = solution[reader.variable][reader.port]
        layout = order_at(solution, edge.writer)
        if copy.where == "before" or (needed is not None and needed != layout):
            return self._across(edge, needed or layout, reader)
        # The view reads its operand as it lies, so what it has to meet is on the side of its result.
        result = self._graph.nodes[copy.at].writes[0] or ""
        has = self._tracer.trace([reader if copy.at in network.forced_moves else edge.writer], None)
        if result not in network.edges_of:
            return has, Chain(reader, (), is_forced=True)
        onward, written = network.edges_of[result][0], self._result.assignment.written[result]
        if written != order_at(solution, onward.writer):
            return self._across(onward, written)
        return has, self._tracer.trace([*self._readers(onward, written), onward.writer], None)

    def _read_end(self, node: str, slot: int) -> Endpoint:
        end = self._network.read_end(node, slot)
        assert end is not None, "a node copies only what it has a demand on"
        return end

    def _across(self, edge: Edge, needed: DimOrder, first: Endpoint | None = None) -> tuple[Chain, Chain]:
        layout = order_at(self._result.solution, edge.writer)
        wanting = sorted(self._readers(edge, needed), key=lambda end: end != first)
        return self._tracer.trace([edge.writer, *self._readers(edge, layout)], needed), self._tracer.trace(
            wanting, layout
        )

    def _readers(self, edge: Edge, order: DimOrder) -> list[Endpoint]:
        return [end for end in edge.readers if self._result.solution[end.variable][end.port] == order]

    def _cause(self, chain: Chain, subject: str, verb: str, layout: str, copy: Copy | None = None) -> Cause:
        """A chain in words: its demand, the nodes that pass that on, and the `layout` that it gives to `subject`."""
        variables, tensor = self._network.variables, self._network.port(chain.cause).tensor
        variable, here = variables[chain.cause.variable], copy.at if copy else ""
        order = self._result.solution[chain.cause.variable][chain.cause.port] or self._result.assignment.layouts[tensor]
        origin, spelled = variable.node.name if variable.node else None, self._spell(tensor, order)
        path = {node.name: None for index in chain.path if (node := variables[index].node) is not None}
        parts = [self._demand(chain, order, spelled)]
        if chain.has_spread:
            parts.append(", which spreads as far as that lowers the cost")
        elif origin != here:
            parts.append(at_line(variable.node))
        elif copy and variable.kind == "view" and chain.is_forced and tensor == copy.tensor and order != copy.source:
            obstacle = merge_obstacle(self._graph, self._graph.nodes[here], copy.source)
            parts.append(f", but {self._spell(tensor, copy.source)} has {obstacle}" if obstacle else "")
        through = [name for name in path if name != here]
        if chain.left_out:
            parts.append(f"; that carries through {len(through) + chain.left_out:,} nodes")
        elif through:
            shown = [_beside(name, origin or here) for name in through[:_MOST_NAMED]]
            parts += "; that carries through ", listed_spans([*shown, *through[_MOST_NAMED:]], _MOST_NAMED)
        if spelled != layout:  # the axes of the two tensors are numbered differently
            parts += ", so " if through else "; so ", _beside(subject, origin or here), f" {verb} as {layout}"
        boundary = tensor if variable.kind in ("input", "output") else None
        return Cause(Text(*parts), origin, (origin, *path) if origin else tuple(path), boundary)

    def _demand(self, chain: Chain, order: DimOrder, spelled: str) -> Inline:
        """What the start of a chain asks for, and why."""
        variable, (tensor, slot) = self._network.variables[chain.cause.variable], self._network.port(chain.cause)
        if variable.kind == "pin":
            return self._pinned([tensor])
        if variable.node is None:
            if not chain.is_forced:
                role = "a graph input, which this target lets arrive in any order"
                return Text(Name(tensor), f" is {role}; here it is {spelled}")
            moves = "input, which arrives" if variable.kind == "input" else "output, which must leave"
            pattern = self._result.target.inputs if variable.kind == "input" else self._result.target.outputs
            how = "as the file has it:" if pattern == FILE_ORDER else "row-major, as"
            return Text(Name(tensor), f" is a graph {moves} {how} {spelled}")
        pins = self._result.pins
        ports = [port for port in variable.ports if port.slot is not None or variable.is_configured] if pins else []
        if keys := [key for key in map(variable.key, ports) if key in pins]:
            return self._pinned(keys)
        if chain.has_spread:  # from a view that writes a pinned order
            return self._pinned([variable.ports[-1].tensor])
        if not chain.is_forced:
            why = self._free_choice(tensor, order)
        else:
            why = self._regrouping(variable, chain.cause) if variable.kind == "view" else variable.why
        return Text(mention(variable.node), f" {'writes' if slot is None else 'reads'} {spelled}: {why}")

    def _pinned(self, keys: Sequence[PinKey]) -> Text:
        pins = [mention_pin(self._graph, key, self._result.pins[key]) for key in keys]
        return Text(f"{self._result.request.pinned_by} ", listed_spans(pins))

    def _free_choice(self, tensor: str, order: DimOrder) -> str:
        if self._result.strategy == "current":
            return "it could take other orders, but the file has this one"
        if self._result.strategy == "propagate":
            return "no other order had spread this far, so it kept the file's"
        if order == self._network.file_orders[tensor]:
            return "it could take other orders, but none is cheaper, and a tie goes to the file's"
        return "it could take other orders, but none is cheaper"

    def _regrouping(self, variable: Variable, end: Endpoint) -> str:
        """What a reshape does to the axes, described from the side that has a group of several."""
        for port in sorted(range(len(variable.ports)), key=lambda port: port != end.port):
            tensor, slot = variable.ports[port]
            groups = [axes for axes in variable.choices.ports[port].values() if len(axes) > 1]
            if groups:
                which = ", and ".join([describe_axes(self._graph, tensor, axes) for axes in groups])
                action = f"splits into {which}" if slot is None else f"merges {which}"
                return f"it {action}, which is free only when they lie together in that order"
        return variable.why

    def _spell(self, tensor: str, order: DimOrder) -> str:
        return describe(self._result.full_order(tensor, order), self._graph.axis_names[tensor])


def _beside(name: str, other: str) -> Name:
    """A path-like name, shown without the folders that it shares with one just mentioned."""
    if "/" not in name:
        return Name(name)
    pairs = zip(name.split("/")[:-1], other.split("/"), strict=False)
    shared = "/".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return Name(name, f"…{name[len(shared) :]}" if len(shared) > 8 else "")

"""On a dense target: why a tensor has its layout and why a copy exists, in sentences."""

from collections.abc import Iterator
from itertools import takewhile

from layoutlab.plan.copies import Copy, what_moves
from layoutlab.plan.pins import describe_pin
from layoutlab.plan.reasons import Cause, Explanation, Reason
from layoutlab.solve.dense.evaluate.assignment import order_at
from layoutlab.solve.dense.explain.narration import narrate
from layoutlab.solve.dense.explain.trace import Chain, Tracer
from layoutlab.solve.dense.problem.network import End, Wire
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.solve.dense.result import DenseResult
from layoutlab.support.wording import format_bytes, listed
from layoutlab.targets.patterns import FILE_ORDER
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe


class DenseExplainer:
    """The reasons of a dense result, traced when they are asked for."""

    def __init__(self, result: DenseResult) -> None:
        self._result, self._graph, self._network = result, result.graph, result.network
        self._tracer = Tracer(result)

    def layout(self, tensor: str) -> Reason:
        type_, order = self._graph.types[tensor], self._result.assignment.layouts.get(tensor)
        if order is None:
            what = "is no tensor" if type_.foreign is not None else "has an unknown number of axes"
            return Reason(f"{tensor!r} has no known layout", (Cause(f"it {what}"),))
        return Reason(f"{tensor!r} is {type_}, held as {self._spell(tensor, order)}", (self._layout_cause(tensor),))

    def copy(self, copy: Copy) -> Reason:
        if copy.reason is not None:
            return copy.reason
        return self.explained(copy)[0]

    def steps(self) -> Iterator[Explanation]:
        return narrate(self._result, self.copy)

    def explained(self, copy: Copy) -> tuple[Reason, frozenset[int]]:
        """With the sites on which the reason depends."""
        if (known := self._result.explained.get(copy)) is not None:
            return known
        self._tracer.looked_at.clear()
        found = self._result.explained[copy] = self._traced(copy), frozenset(self._tracer.looked_at)
        return found

    def _traced(self, copy: Copy) -> Reason:
        node = self._graph.nodes.get(copy.at) if copy.tensor in self._graph.producers or copy.slot is not None else None
        repeats = "" if copy.trips == 1 else f" over {copy.trips} trips" if copy.trips else " on each trip"
        source, goal = self._spell(copy.tensor, copy.source), self._spell(copy.goal_tensor, copy.goal)
        owner = "" if copy.goal_tensor == copy.tensor else f"{copy.goal_tensor!r} as "
        is_alike = source == f"{owner}{goal}"
        change = (
            f"in {source}, {what_moves(self._result.graph, copy, None)}"
            if is_alike
            else f"from {source} to {owner}{goal}"
        )
        headline = (
            f"copy {copy.where} {node or repr(copy.at)}, {format_bytes(copy.bytes)}{repeats}: {copy.tensor!r} {change}"
        )
        has, needs = self._colliding_chains(copy)
        causes = [self._cause(has, source, copy.at), self._cause(needs, goal, copy.at)]
        if copy.where == "in" and copy.goal == copy.source and not owner:
            causes.append(
                Cause("the order stays, but the tiles of the two shapes put the elements in different places")
            )
        elif owner:  # the two orders count different axes, so say what keeps them apart
            reader = self._read_end(copy.at, 0)
            site = self._network.sites[reader.site]
            causes.append(Cause(f"{node} lies between them: {self._regrouping(site, reader)}"))
        return Reason(headline, tuple(causes))

    def _layout_cause(self, tensor: str) -> Cause:
        graph, held = self._graph, self._result.assignment.layouts[tensor]
        if tensor in self._result.pins:
            return Cause(f"{self._result.request.pinned_by} {describe_pin(graph, tensor, self._result.pins[tensor])}")
        if graph.types[tensor].constant:
            return Cause("it is a constant, so it is laid out ahead of time as each use needs it, for free")
        if tensor in graph.fused:
            return Cause(f"it is inside the fusion {graph.fused[tensor]!r}, and is never stored")
        if len(held) < 2 and tensor not in graph.copyable:
            return Cause("at most one of its axes is longer than 1, so every order gives the same bytes")
        if tensor not in graph.copyable:
            return Cause("it is in code that never runs at these sizes")
        wire = self._network.wires_of[tensor][0]
        if held != order_at(self._result.solution, wire.writer):
            output = next(end for end in wire.readers if self._network.sites[end.site].kind == "output")
            return self._cause(Chain(output, (), is_forced=True), self._spell(tensor, held))
        instead = None if held == self._network.file_orders[tensor] else self._network.file_orders[tensor]
        chain = self._tracer.trace([wire.writer, *self._readers(wire, held)], instead)
        return self._cause(chain, self._spell(tensor, held))

    def _colliding_chains(self, copy: Copy) -> tuple[Chain, Chain]:
        network, solution = self._network, self._result.solution
        if copy.slot is None:
            return self._across(network.wires_of[copy.tensor][0], copy.goal)
        reader = self._read_end(copy.at, copy.slot)
        if (wire := network.wire_at(reader)) is None:  # a vector, reshaped into another order than it has
            return Chain(reader, (), is_forced=True), self._tracer.trace([End(reader.site, 1)], None)
        needed = solution[reader.site][reader.port]
        held = order_at(solution, wire.writer)
        if copy.where == "before" or (needed is not None and needed != held):
            return self._across(wire, needed or held, reader)
        # The view reads its operand as it lies, so what it has to meet is on the side of its result.
        result = self._graph.nodes[copy.at].writes[0] or ""
        has = self._tracer.trace([reader if copy.at in network.forced_moves else wire.writer], None)
        if result not in network.wires_of:
            return has, Chain(reader, (), is_forced=True)
        onward, written = network.wires_of[result][0], self._result.assignment.written[result]
        if written != order_at(solution, onward.writer):
            return self._across(onward, written)
        return has, self._tracer.trace([*self._readers(onward, written), onward.writer], None)

    def _read_end(self, node: str, slot: int) -> End:
        end = self._network.read_end(node, slot)
        assert end is not None, "a node copies only what it has a demand on"
        return end

    def _across(self, wire: Wire, needed: DimOrder, first: End | None = None) -> tuple[Chain, Chain]:
        held = order_at(self._result.solution, wire.writer)
        wanting = sorted(self._readers(wire, needed), key=lambda end: end != first)
        return self._tracer.trace([wire.writer, *self._readers(wire, held)], needed), self._tracer.trace(wanting, held)

    def _readers(self, wire: Wire, order: DimOrder) -> list[End]:
        return [end for end in wire.readers if self._result.solution[end.site][end.port] == order]

    def _cause(self, chain: Chain, arrives_as: str, here: str = "") -> Cause:
        """`arrives_as` is the order at the place asked about, whose axes may be numbered otherwise."""
        sites, tensor = self._network.sites, self._network.port(chain.cause).tensor
        order = self._result.solution[chain.cause.site][chain.cause.port] or self._result.assignment.layouts[tensor]
        origin = [node.name] if (node := sites[chain.cause.site].node) else []
        path = {node.name: None for index in chain.path if (node := sites[index].node) is not None}
        through = [name for name in path if name != here]
        if chain.left_out:
            way = f"{len(through) + chain.left_out:,} nodes"
        else:
            way = listed([repr(_beside(name, origin[0] if origin else here)) for name in through])
        onward = [f"carries through {way}"] if way else []
        if self._spell(tensor, order) != arrives_as:
            onward.append(f"means {arrives_as} here")
        text = self._demand(chain, order) + ("; that " if onward else "") + " and ".join(onward)
        boundary = tensor if sites[chain.cause.site].kind in ("input", "output") else None
        return Cause(text, origin[0] if origin else None, (*origin, *path), boundary)

    def _demand(self, chain: Chain, order: DimOrder) -> str:
        site, (tensor, slot) = self._network.sites[chain.cause.site], self._network.port(chain.cause)
        spelled, pins = self._spell(tensor, order), self._result.pins
        if site.kind == "pin":
            return f"{self._result.request.pinned_by} {describe_pin(self._graph, tensor, pins[tensor])}"
        if site.node is None:
            if not chain.is_forced:
                return f"{tensor!r} is a graph input, which this target lets arrive in any order; here it is {spelled}"
            moves = "input, which arrives" if site.kind == "input" else "output, which must leave"
            pattern = self._result.target.inputs if site.kind == "input" else self._result.target.outputs
            how = "as the file has it:" if pattern == FILE_ORDER else "row-major, as"
            return f"{tensor!r} is a graph {moves} {how} {spelled}"
        keys = [
            site.key(port)
            for port in site.ports
            if site.key(port) in pins and (port.slot is not None or site.is_configured)
        ]
        if keys:
            return f"{self._result.request.pinned_by} " + listed(
                [describe_pin(self._graph, key, pins[key]) for key in keys]
            )
        acts = f"{site.node} {'writes' if slot is None else 'reads'} {spelled}"
        if not chain.is_forced:
            return f"{acts}: {self._free_choice(tensor, order)}"
        return f"{acts}: {self._regrouping(site, chain.cause) if site.kind == 'view' else site.why}"

    def _free_choice(self, tensor: str, order: DimOrder) -> str:
        if self._result.strategy == "current":
            return "it could take other orders, but the file has this one"
        if self._result.strategy == "propagate":
            return "no other order had spread this far, so it kept the file's"
        if order == self._network.file_orders[tensor]:
            return "it could take other orders, but none is cheaper, and a tie goes to the file's"
        return "it could take other orders, but none is cheaper"

    def _regrouping(self, site: Site, end: End) -> str:
        """What a reshape does to the axes, told from the side that has a group of several."""
        for port in sorted(range(len(site.ports)), key=lambda port: port != end.port):
            tensor, slot = site.ports[port]
            names = self._graph.axis_names[tensor]
            groups = [axes for axes in site.choices.ports[port].values() if len(axes) > 1]
            if groups:
                is_named = all(names[axis] for axes in groups for axis in axes)
                parts = [listed([f"{names[a] if is_named else a}" for a in axes], most=8) for axes in groups]
                which = ("" if is_named else "axes ") + ", and ".join(parts)
                action = f"splits into {which}" if slot is None else f"merges {which}"
                return f"it {action}, which is free only when they lie together in that order"
        return site.why

    def _spell(self, tensor: str, order: DimOrder) -> str:
        return describe(self._result.full_order(tensor, order), self._graph.axis_names[tensor])


def _beside(name: str, other: str) -> str:
    """A path-like name, without the folders that it shares with one just mentioned."""
    if "/" not in name:
        return name
    pairs = zip(name.split("/")[:-1], other.split("/"), strict=False)
    shared = "/".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return f"…{name[len(shared) :]}" if len(shared) > 8 else name

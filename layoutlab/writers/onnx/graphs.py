"""The model's graphs under a plan: their boundaries, their subgraphs, and what is left unused."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import onnx

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules.control import Branch, Scan, call_function
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.plan.result import Result
from layoutlab.readers.onnx.defaults import optional_inputs
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.support.wording import listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.nodes import NodeWriter
from layoutlab.writers.onnx.protos import (
    drop,
    names_read,
    needed_nodes,
    permute_dims,
    rename,
    replace_all,
    set_attribute,
)
from layoutlab.writers.onnx.values import OnnxValues
from layoutlab.writers.onnx.views import write_view
from layoutlab.writers.permuted import PermutedValue


class Rewriter:
    """The rewrite of one model. It changes the source's model in place."""

    def __init__(self, result: Result, source: OnnxSource, path: Path | None) -> None:
        self._result, self._graph, self._source = result, result.graph, source
        self._overridable = optional_inputs(result.graph.program)
        stored = {
            name: tensor
            for graph, names in source.graphs.values()
            for tensor in graph.initializer
            if (name := names[tensor.name])
            and (source.model.ir_version < 4 or all(v.name != tensor.name for v in graph.input))
        }
        for name, node in self._graph.nodes.items():
            if node.op == "Constant" and "value" in source.nodes[name].attributes:
                stored[node.results[0] or ""] = source.nodes[name].attributes["value"].t
        self._permutations = OnnxValues(result, stored, path)
        self._nodes = NodeWriter(result, self._permutations)
        self._inlined: list[str] = []

    def rewrite(self) -> list[str]:
        """Rewrite the model, and return notes for the user."""
        model, graph, pins = self._source.model, self._graph, self._result.pins
        opset = next((each.version for each in model.opset_import if each.domain in ("", "ai.onnx")), 1)
        into = Emitter(opset, {*graph.types, *graph.nodes}, model.ir_version >= 4)
        boundary = {
            name: tuple(pins.get(name, self._permutations.plain(name))) for name in (*graph.inputs, *graph.outputs)
        }
        sides = ([boundary[name] for name in side] for side in (graph.inputs, graph.outputs))
        self._graph_of(graph.program.body, model.graph, "", into, *sides)
        notes = [
            f"{name!r} is now passed with its axes in the order {describe(order, graph.axis_names[name])}."
            for name, order in boundary.items()
            if order != self._permutations.plain(name)
        ]
        if graph.given.dims or graph.given.shapes:
            self._fix_sizes(model.graph, boundary)
            notes.append("The sizes that you gave are fixed in it, since the plan holds for those alone.")
        for names, text in (
            (
                self._permutations.absent,
                "The values of {} are absent, so nodes reorder them, which runtimes do on loading.",
            ),
            (
                [name for name in self._overridable if len(self._permutations.existing(name)) > 1],
                "A caller may override {}, so nodes reorder them on every run.",
            ),
            (
                self._permutations.never_empty,
                "The values {} must not be empty: before opset 14, a Reshape cannot be given a size of 0.",
            ),
            (self._nodes.reordered_weights, "The rows of {} are reordered, to absorb the flatten before them."),
            (self._inlined, "The function calls {} are written out, since their layouts change."),
        ):
            if names:
                notes.append(text.format(listed(list(map(repr, names)), most=len(names))))
        return notes

    def _graph_of(
        self,
        region: Region,
        proto: onnx.GraphProto,
        key: str,
        into: Emitter,
        given: Sequence[DimOrder],
        returned: Sequence[DimOrder],
    ) -> None:
        permutations, own = self._permutations, self._source.graphs[key][1]
        was_used = {own.get(name, name) for name in names_read(proto.node)} | {own.get(v.name) for v in proto.output}
        for value in (*proto.initializer, *(sparse.values for sparse in proto.sparse_initializer)):
            value.name = own[value.name] or ""
            permutations.define(value.name, PermutedValue(value.name, permutations.plain(value.name)), into)
        for info in (*proto.input, *proto.value_info):
            info.name = own.get(info.name) or info.name
        inputs = {value.name: value for value in proto.input}
        for name, order in zip(region.parameters, given, strict=True):
            permute_dims(inputs[name], order)
            permutations.define(name, PermutedValue(name, order), into)
        self._region(region, into)
        renames: dict[str, str] = {}
        for output, name, order in zip(proto.output, region.results, returned, strict=True):
            permute_dims(output, order)
            self._hand_out(output, name, permutations.exactly(name, order), into, renames, is_main=not key)
        rename(into.nodes, renames)
        was_idle = {name for node in region.nodes for name in node.results if name and name not in was_used}
        replace_all(proto.node, needed_nodes(into.nodes, proto.output, was_idle))
        proto.initializer.extend(into.initializers)
        used = {*names_read(proto.node), *(value.name for value in (*proto.input, *proto.output))}
        drop(
            proto.initializer, lambda t: t.name not in used and (t.name in was_used or t.name not in self._graph.types)
        )
        present = used | {name for node in proto.node for name in node.output}
        drop(proto.value_info, lambda value: value.name not in present or value.name in {*renames, *renames.values()})

    def _hand_out(
        self,
        value: onnx.ValueInfoProto,
        name: str,
        permuted: PermutedValue,
        into: Emitter,
        renames: dict[str, str],
        is_main: bool,
    ) -> None:
        """Write one output of a graph. It is made by a node of that graph, and in the main graph keeps its name."""
        is_local = any(permuted.name in node.output for node in into.nodes)
        wanted = name if is_main else permuted.name if is_local else into.name(f"{name}_out")
        if is_main and wanted != permuted.name and any(wanted in node.output for node in into.nodes):
            renames.setdefault(wanted, into.name(f"{wanted}_plain"))
        if wanted != permuted.name and wanted not in renames.values():
            if is_local and permuted.name not in renames and permuted.name not in self._graph.outputs:
                renames[permuted.name] = wanted
            else:
                renames[into.derive("Identity", [permuted.name])] = wanted
        value.name = wanted

    def _region(self, region: Region, into: Emitter) -> None:
        for node in region.nodes:
            proto = self._source.nodes[node.name].copy()
            proto.name = node.name if proto.name else ""
            is_view = self._graph.axes[node.name].family in VIEW_FAMILIES and self._graph.runs(node)
            if node.rule is call_function:
                self._call(node, proto, into)
            elif node.regions:
                self._control(node, proto, into)
            elif is_view and write_view(self._result, node, proto, self._permutations, into):
                continue
            elif is_view:
                self._as_it_is(node, proto, into)
            else:
                self._nodes.write(node, proto, into)

    def _as_it_is(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> None:
        permutations = self._permutations
        proto.input[:] = [
            permutations.exactly(name, permutations.plain(name)).name if name else "" for name in node.operands
        ]
        self._nodes.finish(node, proto, [(name and permutations.plain(name)) or () for name in node.results], into)

    def _call(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> None:
        (region,), assignment, permutations = node.regions, self._result.assignment, self._permutations
        inner = [*region.walk()]
        orders = [
            assignment.written.get(name or "", ())
            for each in (node, *inner)
            for name in each.writes
            if name in self._graph.copyable
        ]
        orders += [
            assignment.reads.get((each.name, slot), ())
            for each in (node, *inner)
            for slot, name in enumerate(each.reads)
            if name in self._graph.copyable
        ]
        if all(list(order) == sorted(order) for order in orders):
            self._as_it_is(node, proto, into)
            return
        self._inlined.append(node.name)
        model = self._source.model
        for function in (each for each in model.functions if (each.domain, each.name) == (proto.domain, proto.op_type)):
            known = {each.domain for each in model.opset_import}
            model.opset_import.extend(each for each in function.opset_import if each.domain not in known)

        def hand_on(slots: Iterable[int], names: Iterable[str | None]) -> None:
            for slot, name in zip(slots, names, strict=True):
                tensor = node.reads[slot] or ""
                if name is not None:
                    order = assignment.written.get(name) if name in self._graph.copyable else None
                    whole = (
                        tuple(self._result.full_order(name, order))
                        if order and tensor not in self._graph.copyable
                        else None
                    )
                    permutations.define(
                        name,
                        permutations.exactly(tensor, whole) if whole else permutations.in_order(tensor, order),
                        into,
                    )

        hand_on([slot for slot, name in enumerate(node.operands) if name], region.parameters)
        self._region(region, into)
        hand_on(range(len(node.operands), len(node.reads)), node.results)

    def _control(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> None:
        orders = [order or () for order in self._nodes.orders(node)[1]]
        reads, writes = iter(orders[: len(node.reads)]), iter(orders[len(node.reads) :])
        pairs = list(zip(node.operands, reads, strict=False))
        proto.input[:] = [self._permutations.exactly(name, order).name if name else "" for name, order in pairs]
        results, attributes = [next(writes) for _ in node.results], {each.name: each for each in proto.attribute}
        for region in node.regions:
            given, returned = [next(writes) for _ in region.parameters], [next(reads) for _ in region.results]
            inner = into.nested()
            is_dead = bool(region.nodes) and self._graph.trips[region.nodes[0].name] == 0
            if isinstance(node.rule, Branch):  # the plan has no orders for a dead branch, which must agree all the same
                returned = [new if len(new) == len(old) else old for old, new in zip(returned, results, strict=True)]
            with self._permutations.confined_to(inner) if is_dead else nullcontext():
                self._graph_of(region, attributes[region.name].g, f"{node.name}/{region.name}", inner, given, returned)
        if isinstance(node.rule, Scan):
            carried = len(node.operands) - node.rule.scanned
            for name, old, own in (
                ("scan_input_axes", node.rule.input_axes, [order for _, order in pairs[carried:]]),
                ("scan_output_axes", node.rule.output_axes, results[carried:]),
            ):
                new = [
                    order.index(axis % len(order)) if order else axis
                    for axis, order in zip(old or [0] * len(own), own, strict=True)
                ]
                set_attribute(proto, name, new)
        self._nodes.finish(node, proto, results, into)

    def _fix_sizes(self, proto: onnx.GraphProto, boundary: dict[str, DimOrder]) -> None:
        del proto.value_info[:]
        for value in (value for value in (*proto.input, *proto.output) if value.name in boundary):
            dims = value.type.tensor_type.shape.dim
            for axis, size in enumerate(self._permutations.shape(value.name, boundary[value.name])):
                dim = dims[axis] if axis < len(dims) else dims.add()
                if isinstance(size, int):
                    dim.dim_value = size

"""Putting a script in the place of an exported program's calls, and storing its weights as they are then read."""

import operator
from collections import Counter
from functools import reduce
from typing import Any

import torch
from torch.export.graph_signature import InputKind, InputSpec, TensorArgument
from torch.fx.node import map_arg

from layoutlab.graph.call import Operand
from layoutlab.writers.aten.candidates import needed
from layoutlab.writers.aten.script import Script, Statement
from layoutlab.writers.torch.conversions import module_calls_kept, retrace, trace_node
from layoutlab.writers.torch.weights import laid_out, store_weights, stored_tensors

_aten = torch.ops.aten
_RELAYS = (_aten.permute_copy, _aten.reshape, _aten.flatten, _aten.unflatten, _aten.squeeze, _aten.unsqueeze)


def apply_script(script: Script, exported: Any) -> None:
    """Replace the calls of `exported` by the script's, in place."""
    with module_calls_kept(exported):
        _Replacement(script, exported).run()
    _store_as_read(exported)
    retrace(exported)


class _Replacement:
    """The new calls of one program. They go after the old ones, which serve as their patterns and are then erased."""

    def __init__(self, script: Script, exported: Any) -> None:
        self._script, self._graph = script, exported.graph
        self._old = {node.name: node for node in self._graph.nodes}
        self._values = {name: node for name, node in self._old.items() if node.op == "placeholder"}
        self._numbers: dict[Any, Any] = {}
        self._names: dict[Any, str] = {}
        self._statements = {name: each for each in script.statements for name in each.results}

    def run(self) -> None:
        output, outputs = self._graph.output_node(), iter(self._script.outputs)
        with self._graph.inserting_before(output):
            for statement in needed(self._script):
                self._emit(statement)
            output.args = map_arg(output.args, lambda old: self._for_old(old, lambda: self._values[next(outputs)]))
        for node in reversed(self._old.values()):
            if node.op == "call_function":
                self._graph.erase_node(node)
        taken = {node.name for node in self._graph.nodes}
        for node, name in self._names.items():
            node.name = node.name if name in taken else name

    def _for_old(self, old: Any, tensor: Any) -> Any:
        return tensor() if isinstance(old.meta.get("val"), torch.Tensor) else self._number(old)

    def _number(self, old: Any) -> Any:
        """The new node for a size, or for arithmetic on sizes. It reads whichever permutation of the tensor exists."""
        if old.op != "call_function":
            return old
        if old not in self._numbers:
            arguments = map_arg(old.args, lambda each: self._for_old(each, lambda: self._held(each.name)))
            if old.target is _aten.sym_size.int:
                order = self._script.held[old.args[0].name].order
                arguments = (arguments[0], order.index(old.args[1] % len(order)))
            self._numbers[old] = self._call(old.target, arguments, {}, old, old.name)
        return self._numbers[old]

    def _held(self, tensor: str) -> Any:
        return self._value(self._script.held[tensor].name)

    def _value(self, name: str) -> Any:
        if name not in self._values:  # only its size is needed
            self._emit(self._statements[name])
        return self._values[name]

    def _emit(self, statement: Statement) -> None:
        if not self._values.keys().isdisjoint(statement.results):
            return
        old, op = self._old[statement.origin.name], reduce(getattr, statement.op.split("."), torch.ops)
        operands = list(map(self._value, statement.operands))
        names, given = [argument.name for argument in op._schema.arguments], dict[str, Any]()
        if statement.is_copied:
            each = iter(operands)
            arguments, options = map_arg((old.args, old.kwargs), lambda own: self._for_old(own, lambda: next(each)))
            given = dict(zip(names, arguments, strict=False)) | dict(options)
        for name, value in statement.arguments.items():
            given[name] = operands[value.index] if isinstance(value, Operand) else _spelled(name, value)
        schema = [argument for argument in op._schema.arguments if not argument.kwarg_only]
        count = max((place + 1 for place, argument in enumerate(schema) if argument.name in given), default=0)
        positional = tuple(given.pop(argument.name, argument.default_value) for argument in schema[:count])
        node = self._call(op, positional, given, old, statement.name)
        if statement.is_copied and not isinstance(old.meta.get("val"), torch.Tensor):
            for place, result in enumerate(statement.results):
                if result is not None:
                    self._values[result] = self._call(operator.getitem, (node, place), {}, old, result)
        else:
            self._values[statement.results[0] or ""] = node

    def _call(self, op: Any, arguments: Any, options: Any, beside: Any, name: str) -> Any:
        node = self._graph.call_function(op, tuple(arguments), options)
        kept = ("stack_trace", "nn_module_stack", "torch_fn", "source_fn_stack", "custom")
        node.meta = {key: value for key, value in beside.meta.items() if key in kept}
        trace_node(node)
        self._names[node] = name
        return node


def _spelled(name: str, value: Any) -> Any:
    return getattr(torch, value) if name == "memory_format" else list(value) if isinstance(value, tuple) else value


def _store_as_read(exported: Any) -> None:
    """Store each view of a weight as a contiguous weight, the only kind that partitioners and portable kernels take.

    A weight that is trained and is read through two views stays one, or training would pull the two apart.
    """
    graph, signature, tensors = exported.graph, exported.graph_signature, stored_tensors(exported)
    changing = {*signature.buffers_to_mutate.values(), *signature.parameters_to_mutate.values()}
    specs = {spec.arg.name: spec for spec in signature.input_specs}
    values = {
        node: tensors[path].detach()
        for node in graph.find_nodes(op="placeholder")
        if (path := specs[node.name].target) in tensors and path not in changing
    }
    roots, stored = {node: node for node in values}, list(values)
    for node in list(graph.nodes):
        if getattr(node.target, "overloadpacket", None) in _RELAYS and values.keys() >= set(node.all_input_nodes):
            values[node], roots[node] = node.target(*map_arg(node.args, values.get)), roots[node.args[0]]
    permutations = Counter(roots[node] for node in values if not values.keys() >= node.users.keys())
    shared = {root for root in stored if permutations[root] > 1 and tensors[specs[root.name].target].requires_grad}
    for node in reversed([node for node in values if roots[node] not in shared]):
        if node in stored and node.users and not _is_plain(values[node]):
            _store_contiguous(exported, node)
        elif node.users and node not in stored:
            node.replace_all_uses_with(_new_weight(exported, roots[node], values[node]))
        if node not in stored:
            graph.erase_node(node)
        elif not node.users and any(root is node and each is not node for each, root in roots.items()):
            _drop_weight(exported, node)


def _store_contiguous(exported: Any, node: Any) -> None:
    value, order = node.meta["val"], tuple(range(node.meta["val"].dim()))
    store_weights(exported, {node.name: order})
    with value.fake_mode:
        node.meta["val"] = laid_out(value, order).requires_grad_(value.requires_grad)


def _is_plain(tensor: Any) -> bool:
    return bool(tensor.stride() == torch.empty(tensor.shape, device="meta").stride())


def _new_weight(exported: Any, beside: Any, value: Any) -> Any:
    """Add a weight of the same kind as `beside`, under a name like that one's."""
    specs = exported.graph_signature.input_specs
    place, spec = next((place, spec) for place, spec in enumerate(specs) if spec.arg.name == beside.name)
    table = exported.state_dict if spec.target in exported.state_dict else exported.constants
    with exported.graph.inserting_after(beside):
        node = exported.graph.placeholder(f"{beside.name}_stored")
    node.target, path = node.name, spec.target + node.name.removeprefix(beside.name)
    value = laid_out(value, tuple(range(value.dim())))
    is_parameter = spec.kind is InputKind.PARAMETER
    table[path] = torch.nn.Parameter(value, table[spec.target].requires_grad) if is_parameter else value
    node.meta["val"] = beside.meta["val"].fake_mode.from_tensor(table[path], static_shapes=True)
    specs.insert(place + 1, InputSpec(spec.kind, TensorArgument(node.name), path, spec.persistent))
    return node


def _drop_weight(exported: Any, node: Any) -> None:
    specs = exported.graph_signature.input_specs
    spec = specs.pop(next(place for place, spec in enumerate(specs) if spec.arg.name == node.name))
    (exported.state_dict if spec.target in exported.state_dict else exported.constants).pop(spec.target)
    exported.graph.erase_node(node)

"""The one checker: whether an assignment meets the target's demands and the pins, whoever made it."""

from collections.abc import Iterator

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.orders import boundary_order, shortened
from layoutlab.plan.pins import Pins, pinned_tensor, subject
from layoutlab.solve.dense.evaluate.scope import Scope
from layoutlab.solve.dense.problem.variables import Variable, configured_by_pins, node_variables
from layoutlab.targets.target import Target


def violations(graph: TypedGraph, target: Target, pins: Pins, assignment: Assignment, scope: Scope) -> Iterator[str]:
    for tensor in scope.tensors:
        layout, written, axes = assignment.layouts[tensor], assignment.written[tensor], graph.essential_axes[tensor]
        if (layout != axes or written != axes) and not tuple(sorted(layout)) == tuple(sorted(written)) == axes:
            yield f"{tensor!r} has no valid order"
    for tensors, pattern, orders in (
        (graph.inputs, target.inputs, assignment.written),
        (graph.outputs, target.outputs, assignment.layouts),
    ):
        for tensor in tensors:
            is_bound = tensor in graph.copyable and tensor not in pins
            if is_bound and boundary_order(graph, target, pattern, tensor) not in (None, orders[tensor]):
                yield f"{tensor!r} crosses the graph's boundary in another order than the target's"
    for key, order in pins.items():
        tensor = pinned_tensor(graph, key)
        if isinstance(key, str) or (tensor in graph.copyable and graph.runs(graph.nodes[key[0]])):
            found = assignment.layouts[key] if isinstance(key, str) else assignment.reads.get(key)
            if found != shortened(graph, target, tensor, order):
                yield f"the pin on {subject(key)} does not hold"
    variables = node_variables(graph, target)
    for node in scope.nodes:
        for variable in variables.get(node.name, ()):
            if not _is_accepted(node.name, configured_by_pins(graph, target, pins, variable), assignment):
                yield f"{node} does not take the orders that it is given"


def _is_accepted(node: str, variable: Variable, assignment: Assignment) -> bool:
    constraints, costly = [], variable.choices.costly
    for number, (tensor, slot) in enumerate(variable.ports):
        if costly[number]:
            order = assignment.written[tensor] if slot is None else assignment.reads.get((node, slot))
            if order is None:
                return False
            constraints.append((number, order))
    if variable.kind == "view" and len(constraints) < len(variable.ports):
        return True
    if variable.kind == "view":  # it may move data, if one permutation of the operand or of the result is enough
        return variable.can_move or any(map(variable.choices.fit, constraints))
    return variable.choices.fit(*constraints) is not None

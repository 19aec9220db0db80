"""Replaying ExecuTorch: predicting a program's lowering, or checking one that is lowered already."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from layoutlab.backends.executorch.lowering import Lowering
from layoutlab.backends.executorch.portable import DIM_ORDER_OPS, check_orders, is_plain, portable_op, written_order
from layoutlab.backends.torch_cpu.kernels import run_eagerly
from layoutlab.backends.torch_cpu.views import copied_view
from layoutlab.graph import aten
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.pins import PinKey, Pins, describe_pin, pinned_tensor
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.solve.replay.trial import ReplayCache, Trial
from layoutlab.solve.replay.walk import Walk
from layoutlab.support.errors import PinError
from layoutlab.support.spans import Text
from layoutlab.tensor.orders import DimOrder, essential, row_major, strides_of
from layoutlab.tensor.strided import format_of


def replay_lowering(trial: Trial, uses_dim_order: bool) -> Walk:
    graph, pins = trial.graph, trial.pins
    kernels = {node.invocation.kernel: node for node in graph.nodes.values() if node.invocation}
    old_ops = [node for kernel, node in kernels.items() if kernel in DIM_ORDER_OPS and graph.program.dialect == "edge"]
    new_ops = [node for kernel, node in kernels.items() if kernel in DIM_ORDER_OPS.values()]
    uses_dim_order &= not old_ops or bool(new_ops)  # an edge program with the old ops alone skipped the pass
    walk = _lower(trial, uses_dim_order)
    first = [p for key, order in {**walk.changes, **pins}.items() if (p := _bad_pin(walk, key, order, uses_dim_order))]
    for name in graph.inputs:
        held = walk.state.strided_tensors[name]
        if name not in pins and not (held.is_contiguous() or held.is_contiguous("channels_last")):
            text = f"Input {name!r} was exported with strides {held.strides}, and the runtime takes only"
            first.append(Problem(name, "error", f"{text} contiguous and channels-last inputs."))
    if old_ops and new_ops:
        mix = f"{old_ops[0]} is a memory-format op, and {new_ops[0]} a dim-order op"
        text = f"The edge verifier raises SpecViolationError: {mix}."
        first.append(Problem(old_ops[0].name, "error", f"{text} Lower the whole program with one _skip_dim_order."))
    walk.state.problems[:0] = first
    walk.state.strided_tensors = {name: _stated(held) for name, held in walk.state.strided_tensors.items()}
    return walk


@lru_cache(maxsize=1 << 14)  # the replays of one search have most tensors in common
def _stated(tensor: StridedTensor) -> StridedTensor:
    return replace(tensor, stated_order=written_order(tensor))


def _lower(trial: Trial, uses_dim_order: bool) -> Walk:
    """Replay the traced program and its lowering, until the two agree on which conversions copy.

    A conversion is one node, so it copies in both if either has a use for it.
    """
    while True:
        traced = Walk(replace(trial, adapts=False), run_eagerly).run()
        forced = trial.forced.union(traced.state.conversions)
        walk = Walk(replace(trial, forced=forced), partial(_lower_step, traced, uses_dim_order), traced).run()
        needed = forced.union(key for key in walk.state.conversions if key in trial.pins or key in trial.edits.changes)
        copying = {key for key, conversion in traced.state.conversions.items() if conversion.copies}
        if needed <= copying | trial.forced:
            break
        trial = replace(trial, forced=needed)
    traced.check_writes()
    walk.hazards = traced.hazards
    walk.state.problems += [hazard.problem for hazard in walk.hazards]
    return walk


def _lower_step(traced: Walk, uses_dim_order: bool, step: Step) -> Sequence[StridedTensor] | None:
    visit = traced.visits[step.node.name]
    if not visit.is_modelled:
        return None
    eager, is_output = visit.step, any(name in traced.graph.outputs for name in step.node.results)
    aliases = [replace(held, storage="") if held.storage == held.name else held for held in visit.results]
    lowered = Lowering(step, eager, aliases, is_output, uses_dim_order).results()
    if eager.fault:
        step.fault = eager.fault._replace(text=Text("cannot be exported: it ", eager.fault.text))
    return [replace(held, stated_order=None) for held in lowered]


def _bad_pin(walk: Walk, key: PinKey, order: DimOrder, uses_dim_order: bool) -> Problem | None:
    """What is wrong with feeding an input in this order, or with the conversion that another pin stands for."""
    graph, tensor = walk.graph, pinned_tensor(walk.graph, key)
    shape = walk.state.strided_tensors[tensor].shape
    at = key[0] if isinstance(key, tuple) else graph.producers[key].name if key in graph.producers else key
    if key in graph.program.weights or order == row_major(len(order)):
        return None
    if format_of(order) is None:
        cause = "the runtime takes only contiguous and channels-last inputs" if key in graph.inputs else "export fails"
    elif key in graph.inputs:
        return None
    elif not uses_dim_order:
        cause = "to_executorch fails, because without dim-order ops a copy to channels-last is unsupported"
    elif written_order(StridedTensor(shape, strides_of(order, shape))) != order:
        cause = "the conversion fails with error 0x12, because an axis of size 1 makes ExecuTorch record another order"
    else:
        return None
    return Problem(at, "error", f"With {describe_pin(graph, key, order)}, {cause}.")


def replay_lowered(graph: TypedGraph, pins: Pins) -> Walk:
    """Check the kernels of a `.pte`, which states every order itself."""
    if fixed := [key for key in pins if key not in graph.inputs]:
        raise PinError(
            f"Cannot pin {describe_pin(graph, fixed[0], pins[fixed[0]])}: {graph.program.name} is lowered already, and "
            "only its inputs can be fed another way. Load the exported program to try other layouts."
        )

    def check(step: Step) -> Sequence[StridedTensor] | None:
        if step.call.kernel.startswith("delegate."):
            return None
        kernel, orders = step.call.kernel, [graph.program.dim_orders[name or ""] for name in step.node.results]
        results = [
            replace(step.new(order, "writes the order that the file gives it", shape), stated_order=order)
            for order, shape in zip(orders, step.shapes, strict=True)
        ]
        if leader := next((each for each in step.operands if not is_plain(each)), None):  # export handed its order on
            results = [each if is_plain(each) else replace(each, origin=leader.origin) for each in results]
        check_orders(step, portable_op(step), step.operands, results)
        if kernel == "et_view":
            return [replace(results[0], storage=step.first.storage)]
        if step.call.is_copying_form:
            copied_view(step)
        elif kernel in aten.CONVERSIONS and step.first.dtype == step.dtypes[0]:
            step.copy(step.first, results[0], "always copies", is_own=True)
        return results

    walk = Walk(Trial(ReplayCache(graph), pins), check).run()
    for name in graph.inputs:
        held = walk.state.strided_tensors[name]
        if name in pins and essential(pins[name], held.shape) != essential(written_order(held), held.shape):
            kind = "wrong-result" if format_of(pins[name]) else "error"
            outcome = "it runs, but gives wrong values" if format_of(pins[name]) else "the runtime refuses it"
            text = f"Input {name!r} was exported with dim order {written_order(held)}. Fed as {pins[name]}, {outcome}."
            walk.state.problems.insert(0, Problem(name, kind, f"{text} Feed it as exported, or export again."))
    return walk

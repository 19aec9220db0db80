"""Replaying the calls of a fix. They count as the work of its last node, so a plan has the nodes of the model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from layoutlab.fixes.expressions import Call, Read, Value, map_values
from layoutlab.graph import aten
from layoutlab.graph.arguments import Invocation
from layoutlab.graph.aten.spec import CallSpec
from layoutlab.graph.call import Operand
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.support.modelling import UnmodelledError
from layoutlab.tensor.types import TensorType


def replay_calls(
    value: Call,
    tensors: Mapping[str, StridedTensor],
    model: Callable[[Step], Sequence[StridedTensor] | None],
    step: Step,
) -> list[StridedTensor]:
    """Give the result of a fix, and note its copies in `step`."""

    @cache
    def run(each: Value) -> StridedTensor:
        if isinstance(each, Read):
            return tensors[each.tensor]
        operands: list[StridedTensor] = []

        def operand(given: Value) -> Any:
            operands.append(run(given))
            return Operand(len(operands) - 1)

        arguments = {name: map_values(argument, operand) for name, argument in each.arguments.items()}
        kernel, _, overload = each.op.partition(".")
        call = Invocation(kernel, overload, arguments, has_onednn=step.call.has_onednn)
        types = [TensorType(tensor.shape, tensor.dtype) for tensor in operands]
        rule = aten.rule_for(CallSpec(call, types, [TensorType(each.shape, operands[0].dtype)]))
        own = Step(replace(step.node, rule=rule), call, operands, [each.shape], [operands[0].dtype], step.sizes)
        if (results := model(own)) is None:
            raise UnmodelledError
        step.moved += [moved._replace(is_own=False) for moved in own.moved]
        step.doubt = step.doubt or own.doubt
        return replace(results[0], dtype=operands[0].dtype)

    return [run(value)]

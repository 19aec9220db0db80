"""What `to_edge` and `to_executorch` make of an op: its portable kernels, its added copies, and its results' orders.

The program is traced with eager strides, which decide where it clones. Then every view becomes a kernel that writes a
contiguous result, except a reshape inside the graph, which only relabels its operand's memory.
"""

from dataclasses import dataclass, replace

from layoutlab.backends.executorch.conditions import holds
from layoutlab.backends.executorch.portable import (
    DIM_ORDER_OPS,
    check_orders,
    is_plain,
    portable_kernel,
    portable_op,
    refuse,
    written_order,
)
from layoutlab.backends.torch_cpu.kernels import eager_kernel
from layoutlab.backends.torch_cpu.pointwise import broadcast_strides, contiguous_results
from layoutlab.backends.torch_cpu.views import copied_view
from layoutlab.graph.aten.record import Lowered, Portable
from layoutlab.graph.call import Operand
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.support.spans import Text
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.strided import PRESERVE, format_of, format_order, order_by_strides, suggested_format


@dataclass(frozen=True)
class Lowering:
    """One node on its way to portable kernels.

    `traced` is the same node's eager step. Without `uses_dim_order` this is `_skip_dim_order=True`.
    """

    step: Step
    traced: Step
    traced_results: list[StridedTensor]
    is_output: bool
    uses_dim_order: bool

    def results(self) -> list[StridedTensor]:
        op = portable_op(self.step)
        match op.lowered:
            case Lowered.DROPOUT if self.step.get("train") and self.step.get("p"):
                return self._kernel(op)
            case Lowered.CLONE | Lowered.CAST | Lowered.DROPOUT:
                return [self._conversion(op.lowered)]
            case Lowered.RESHAPE:
                return [self._reshape()]
            case Lowered.PRODUCT | Lowered.LINEAR:
                return [self._product(op.lowered)]
            case Lowered.SHUFFLE:
                return [self._shuffle()]
            case Lowered.STACK:
                check_orders(self.step, self._view_op, self.step.operands, [self.step.new()])
                return [self.step.new()]
        return self._kernel(op)

    @property
    def _view_op(self) -> Portable:
        return portable_kernel("view" if self.is_output else "et_view")

    def _kernel(self, op: Portable) -> list[StridedTensor]:
        step, operands = self.step, list(self.step.operands)
        if self.uses_dim_order and holds(op.legalised, step):
            operands[0] = self._legalised(step.first)
        elif op.clones_operand:
            operands[0] = step.contiguous(step.first, why="is decomposed with a contiguous clone")
        results = self._written(replace(step, operands=operands), op.lowered)
        if op.mixes and not all(map(is_plain, operands)):
            refuse(step, "it decomposes into kernels that mix its operand with contiguous tensors")
        is_scalar = not isinstance(step.call.arguments.get("other"), Operand)
        if op.wraps_scalar and is_scalar and step.call.overload == "Tensor":
            operands.append(StridedTensor((), ()))
        check_orders(step, op, operands, results)
        return results

    def _written(self, step: Step, lowered: Lowered) -> list[StridedTensor]:
        """The results' strides, as export works them out."""
        if lowered is Lowered.COPIED_VIEW:
            return copied_view(step)
        if all(map(is_plain, step.operands)) and lowered is not Lowered.SOURCE:
            return contiguous_results(step)
        if lowered is Lowered.POINTWISE:
            leader = next((tensor for tensor in step.operands if tensor.shape == step.shape), step.first)
            order = order_by_strides(step.shape, [broadcast_strides(tensor, step.shape) for tensor in step.operands])
            is_last = all(written_order(tensor) == written_order(leader) for tensor in step.operands)
            return [step.following(leader, written_order(leader) if is_last else order)]
        quiet = replace(step, moved=[])
        made = (eager_kernel(quiet) or contiguous_results)(quiet)
        return [
            replace(tensor, storage="", offset=0) for tensor in ([made] if isinstance(made, StridedTensor) else made)
        ]

    def _legalised(self, tensor: StridedTensor) -> StridedTensor:
        if tensor.dim_order() == row_major(len(tensor.shape)):
            return tensor
        goal = self.step.new(why="gets a contiguous operand from the lowering", shape=tensor.shape)
        return self.step.copy(tensor, goal, "takes contiguous tensors only, so the lowering adds a _to_dim_order_copy")

    def _conversion(self, lowered: Lowered) -> StridedTensor:
        step, tensor = self.step, self.step.first
        if lowered is not Lowered.DROPOUT and self.traced_results[0].storage:
            return tensor  # it did nothing for the traced strides, so export dropped it
        rank = len(tensor.shape)
        wanted = step.get("memory_format", "contiguous_format" if step.call.kernel == "contiguous" else PRESERVE)
        order = step.get("dim_order") or (tensor.dim_order() if wanted == PRESERVE else format_order(wanted, rank))
        op = "_to_copy" if lowered is Lowered.CAST else "clone"
        return convert(step, tensor, order or row_major(rank), op, self.uses_dim_order)

    def _reshape(self) -> StridedTensor:
        step, tensor = self.step, self.step.first
        if self.traced.moved and not step.call.is_copying_form:
            goal = step.new(shape=tensor.shape)
            tensor = step.copy(
                tensor, goal, Text(self.traced.moved[0].why, "; so it was traced with a clone"), is_own=True
            )
        result = step.new()
        if self.is_output:
            step.copy(tensor, step.new(shape=tensor.shape), "is a graph output, and so runs as view_copy", is_own=True)
        check_orders(step, self._view_op, [tensor], [result])
        return result if self.is_output else replace(result, storage=tensor.storage)

    def _shuffle(self) -> StridedTensor:
        """Model a pixel shuffle, which becomes a reshape, a permute, another reshape and a clone."""
        step, memory_format = self.step, suggested_format(self.traced.first)
        result = step.new(memory_format, "ends in a clone to its operand's traced format")
        check_orders(step, portable_kernel("et_view"), step.operands, [step.new()])
        step.copy(replace(step.new(), name=step.node.results[0] or ""), result, "ends in a clone")
        _check_recorded(step, result, format_order(memory_format, len(step.shape)) or ())
        return result

    def _product(self, lowered: Lowered) -> StridedTensor:
        """Model a product, which becomes expands, clones, views and a 2-D or 3-D product."""
        step = self.step
        operands = [self._legalised(tensor) if self.uses_dim_order else tensor for tensor in step.operands]
        step.moved += [
            moved._replace(why=Text(moved.why, "; so it was traced with a clone"))
            for moved in self.traced.moved
            if moved.is_traced
        ]
        if lowered is Lowered.LINEAR and len(operands[1].shape) == 2:
            stored = replace(operands[1], is_weight=False)  # storing it otherwise would not save this copy
            step.copy(stored, step.new((1, 0), shape=operands[1].shape), "transposes its weight with a permute_copy")
        check_orders(step, portable_kernel("expand"), operands, [step.new()])
        return step.new()


def convert(step: Step, tensor: StridedTensor, order: DimOrder, op: str, uses_dim_order: bool) -> StridedTensor:
    """Model a memory-format op: as the dim-order op that replaces it or, with that pass skipped, as itself."""
    result = step.new(order, "asks for this order", tensor.shape)
    if order == tensor.dim_order():
        result = replace(result, origin=tensor.origin)
    if format_of(order) is None or (len(order) != 4 and order != row_major(len(order))):
        refuse(step, f"dim order {order} is neither contiguous nor 4-D channels-last", "fails at export")
    elif uses_dim_order:
        _check_recorded(step, result, order)
    elif order not in (row_major(len(order)), tensor.dim_order()):
        refuse(step, "without dim-order ops, a copy to channels-last is unsupported", "fails in to_executorch")
    else:
        check_orders(step, portable_kernel(op), [tensor], [result])
    if tensor.dtype != step.dtypes[0]:
        return result
    return step.copy(
        tensor, result, f"runs as {DIM_ORDER_OPS[op] if uses_dim_order else op}, which always copies", is_own=True
    )


def _check_recorded(step: Step, result: StridedTensor, order: DimOrder) -> None:
    call = replace(step.call, arguments={"dim_order": order})
    asking = replace(step, call=call, fault=None)
    check_orders(asking, portable_kernel("_clone_dim_order"), [], [result])
    step.fault = asking.fault or step.fault

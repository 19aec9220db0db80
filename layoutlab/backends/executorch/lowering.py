"""What `to_edge` and `to_executorch` make of an op: its portable kernels, its added copies, and its results' orders.

The program is traced with eager strides, which decide where it clones. Then every view becomes a kernel that writes a
contiguous result, except a reshape inside the graph, which only relabels its operand's memory.
"""

from dataclasses import dataclass, replace

from layoutlab.backends.executorch.portable import DIM_ORDER_OPS, is_plain, judge, refuse, written_order
from layoutlab.backends.torch_cpu.kernels import eager_kernel
from layoutlab.backends.torch_cpu.pointwise import broadcast_strides, contiguous_results
from layoutlab.backends.torch_cpu.views import copied_view
from layoutlab.graph import aten_names as aten
from layoutlab.graph.call import Operand
from layoutlab.plan.held import Held
from layoutlab.solve.replay.step import Step
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.strided import PRESERVE, format_of, format_order, order_by_strides, suggested_format

_LEGALISED = aten.names("_adaptive_avg_pool2d adaptive_avg_pool2d avg_pool2d expand expand_as mean sum")
_PRODUCTS = aten.names("linear matmul bmm baddbmm mm addmm einsum")
_COPIED_VIEWS = (
    aten.TRANSPOSES
    | aten.SPLITS
    | aten.names(
        "slice narrow select unbind squeeze unsqueeze expand expand_as broadcast_to unfold diagonal as_strided"
    )
)
# These decompose into kernels of which one meets a scalar, an index or a contiguous tensor.
_DECOMPOSED = (
    aten.UPSAMPLES - {"upsample_nearest2d", "upsample_bilinear2d"}
    | (aten.PADS - {"constant_pad_nd"})
    | aten.names(
        "hardswish hardsigmoid softplus mish masked_fill tril triu prelu rms_norm roll glu scaled_dot_product_attention"
    )
)
_SCALAR_AS_TENSOR = aten.names("add sub mul div rsub")


@dataclass(frozen=True)
class Lowering:
    """`traced` is the same node's eager step. Without `uses_dim_order` this is `_skip_dim_order=True`."""

    step: Step
    traced: Step
    traced_results: list[Held]
    is_output: bool
    uses_dim_order: bool

    def results(self) -> list[Held]:
        step, kernel = self.step, self.step.call.kernel
        if kernel == "pad" and step.get("mode", "constant") == "constant":
            kernel = "constant_pad_nd"
        if kernel in aten.CONVERSIONS | aten.DROPOUTS:
            return [self._conversion()]
        if kernel in aten.RESHAPES:
            return [self._reshape()]
        if kernel in _PRODUCTS:
            return self._product()
        operands = list(step.operands)
        if kernel in _LEGALISED and self.uses_dim_order and (kernel != "mean" or step.get("dim") is not None):
            operands[0] = self._legalised(step.first)
        elif kernel == "instance_norm":
            operands[0] = step.contiguous(step.first, why="is decomposed with a contiguous clone")
        results = self._written(replace(step, operands=operands), kernel)
        if kernel in _DECOMPOSED and not all(map(is_plain, operands)):
            refuse(step, "it decomposes into kernels that mix its operand with contiguous tensors")
        if (
            kernel in _SCALAR_AS_TENSOR
            and not isinstance(step.call.arguments.get("other"), Operand)
            and step.call.overload == "Tensor"
        ):
            operands.append(Held((), ()))
        if kernel in ("pixel_shuffle", "pixel_unshuffle", "stack"):
            self._through_reshapes(kernel, results)
        else:
            judge(
                step,
                {"adaptive_avg_pool2d": "_adaptive_avg_pool2d", "expand_as": "expand"}.get(kernel, kernel),
                operands,
                results,
            )
        return results

    def _written(self, step: Step, kernel: str) -> list[Held]:
        """The results' strides, as export works them out."""
        if kernel in _COPIED_VIEWS | aten.ALIASES:
            return copied_view(step)
        if kernel in ("pixel_shuffle", "pixel_unshuffle"):
            return [step.new(suggested_format(self.traced.first), "ends in a clone to its operand's traced format")]
        if all(map(is_plain, step.operands)) and kernel not in aten.FACTORIES | aten.LIKES:
            return contiguous_results(step)
        if kernel in aten.ELEMENTWISE:
            leader = next((tensor for tensor in step.operands if tensor.shape == step.shape), step.first)
            order = order_by_strides(step.shape, [broadcast_strides(tensor, step.shape) for tensor in step.operands])
            is_last = all(written_order(tensor) == written_order(leader) for tensor in step.operands)
            return [step.following(leader, written_order(leader) if is_last else order)]
        quiet = replace(step, moved=[])
        made = (eager_kernel(quiet) or contiguous_results)(quiet)
        return [replace(tensor, storage="", offset=0) for tensor in ([made] if isinstance(made, Held) else made)]

    def _legalised(self, tensor: Held) -> Held:
        if tensor.dim_order() == row_major(len(tensor.shape)):
            return tensor
        goal = self.step.new(why="gets a contiguous operand from the lowering", shape=tensor.shape)
        return self.step.copy(tensor, goal, "takes contiguous tensors only, so the lowering adds a _to_dim_order_copy")

    def _conversion(self) -> Held:
        step, tensor = self.step, self.step.first
        is_dropout = step.call.kernel in aten.DROPOUTS
        if not is_dropout and self.traced_results[0].storage:
            return tensor  # it did nothing for the traced strides, so export dropped it
        rank = len(tensor.shape)
        wanted = step.get("memory_format", "contiguous_format" if step.call.kernel == "contiguous" else PRESERVE)
        order = step.get("dim_order") or (tensor.dim_order() if wanted == PRESERVE else format_order(wanted, rank))
        is_clone = is_dropout or step.call.kernel in ("clone", "contiguous", "_clone_dim_order")
        return convert(step, tensor, order or row_major(rank), "clone" if is_clone else "_to_copy", self.uses_dim_order)

    def _reshape(self) -> Held:
        step, tensor = self.step, self.step.first
        if self.traced.moved and not step.call.is_copying_form:
            goal = step.new(shape=tensor.shape)
            tensor = step.copy(tensor, goal, f"{self.traced.moved[0].why}; so it was traced with a clone", is_own=True)
        result = step.new()
        if self.is_output:
            step.copy(tensor, step.new(shape=tensor.shape), "is a graph output, and so runs as view_copy", is_own=True)
        judge(step, "view" if self.is_output else "et_view", [tensor], [result])
        return result if self.is_output else replace(result, storage=tensor.storage)

    def _through_reshapes(self, kernel: str, results: list[Held]) -> None:
        step = self.step
        judge(step, "view" if kernel == "stack" and self.is_output else "et_view", step.operands, [step.new()])
        if kernel == "stack":
            results[0] = step.new()
        else:
            step.copy(replace(step.new(), name=step.node.results[0] or ""), results[0], "ends in a clone")
            _check_recorded(step, results[0], format_order(suggested_format(self.traced.first), len(step.shape)) or ())

    def _product(self) -> list[Held]:
        """These become expands, clones, views and a 2-D or 3-D product."""
        step = self.step
        operands = [self._legalised(tensor) if self.uses_dim_order else tensor for tensor in step.operands]
        step.moved += [
            moved._replace(why=f"{moved.why}; so it was traced with a clone")
            for moved in self.traced.moved
            if "BLAS" not in moved.why
        ]
        if step.call.kernel == "linear" and len(operands[1].shape) == 2:
            stored = replace(operands[1], is_weight=False)  # storing it otherwise would not save this copy
            step.copy(stored, step.new((1, 0), shape=operands[1].shape), "transposes its weight with a permute_copy")
        judge(step, "expand", operands, [step.new()])
        return [step.new()]


def convert(step: Step, tensor: Held, order: DimOrder, op: str, uses_dim_order: bool) -> Held:
    """A memory-format op, as the dim-order op that replaces it or, with that pass skipped or reverted, as itself."""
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
        judge(step, op, [tensor], [result])
    if tensor.dtype != step.dtypes[0]:
        return result
    return step.copy(
        tensor, result, f"runs as {DIM_ORDER_OPS[op] if uses_dim_order else op}, which always copies", is_own=True
    )


def _check_recorded(step: Step, result: Held, order: DimOrder) -> None:
    call = replace(step.call, arguments={"dim_order": order})
    asking = replace(step, call=call, fault=None)
    judge(asking, "_clone_dim_order", [], [result])
    step.fault = asking.fault or step.fault

"""An op's results, which the profiler does not keep, worked out from its arguments and the ops inside it."""

from functools import lru_cache
from math import prod

from msgspec.structs import replace

from layoutlab.tensor.strided import Strided
from layoutlab.trace.events import Op, Tensor


def aten(names: str) -> frozenset[str]:
    return frozenset(f"aten::{name}" for name in names.split())


TRANSPOSES = aten("transpose transpose_ permute t t_ numpy_T mT mH matrix_H adjoint movedim moveaxis swapaxes swapdims")
EXPANDS = aten("expand expand_as broadcast_to broadcast_tensors meshgrid")
SPLITS = aten("split split_with_sizes chunk unbind tensor_split unsafe_split unsafe_chunk hsplit vsplit")
SLICES = SPLITS | aten("slice select narrow diagonal unfold")
RESHAPES = aten("reshape reshape_as flatten ravel")
VIEWS = TRANSPOSES | EXPANDS | SLICES | aten(
    "view view_as _unsafe_view _reshape_alias as_strided unflatten squeeze unsqueeze alias detach"
)  # fmt: skip
# Some of the commonest ops whose results lie as their operands do.
ELEMENTWISE = aten("add add_ sub mul mul_ div neg pow exp sigmoid tanh relu relu_ silu gelu eq ne lt le gt ge to")
# These return their input if it already is what they were asked for.
_MAY_DO_NOTHING = RESHAPES | aten(
    "to type_as contiguous dropout feature_dropout alpha_dropout resolve_conj resolve_neg lift_fresh"
)
_END_IN_THEIR_RESULT = VIEWS | _MAY_DO_NOTHING | aten("clone _to_copy matmul linear einsum repeat_interleave")


def results_of(op: Op) -> tuple[Tensor, ...]:
    """The results of a view, a copy or an op in place; empty for the rest. A new view has no `id` yet."""
    name = op.name
    first = op.inputs[0] if op.inputs else None
    if name in SPLITS:
        return tuple(result for child in op.children for result in results_of(child))
    if name in ("aten::meshgrid", "aten::broadcast_tensors"):
        return tuple(result for child in op.children if child.name in EXPANDS for result in results_of(child))
    if type(first) is Tensor:
        if name in ("aten::as_strided", "aten::as_strided_", "aten::_reshape_alias"):
            shape, strides = (*op.inputs, None, None)[1:3]
            if type(shape) is tuple and type(strides) is tuple and len(shape) == len(strides):
                view = _view(first, shape, strides)
                return (replace(view, id=first.id) if name[-1] == "_" else view,)
            return ()
        if name in ("aten::view", "aten::_unsafe_view"):
            shape = op.inputs[-1]
            viewed = viewed_as(first.shape, first.strides, shape) if type(shape) is tuple else None
            return (_view(first, *viewed),) if viewed else ()
        if name in ("aten::alias", "aten::detach"):
            return (_view(first, first.shape, first.strides),)
        if name.endswith("_") and not name.endswith("__"):
            turns = (each for each in op.children if each.name in ("aten::as_strided_", "aten::transpose_"))
            return (next((view for each in turns for view in results_of(each) if view.id == first.id), first),)
        if not op.children and name in _MAY_DO_NOTHING:
            return (first,)
    return results_of(op.children[-1]) if op.children and name in _END_IN_THEIR_RESULT else ()


def _view(base: Tensor, shape: tuple[int, ...], strides: tuple[int, ...] | None) -> Tensor:
    return Tensor(shape, strides, base.dtype, base.device, None, base.storage)


def filled_in(shape: tuple[int, ...], elements: int) -> tuple[int, ...] | None:
    """The shape with a size in place of its -1; None if it cannot hold that many elements."""
    if -1 in shape and (known := -prod(shape)) > 0:
        shape = tuple(elements // known if size == -1 else size for size in shape)
    return shape if prod(shape) == elements and all(type(size) is int and size >= 0 for size in shape) else None


@lru_cache(maxsize=4096)
def viewed_as(
    shape: tuple[int, ...], strides: tuple[int, ...] | None, asked: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """The shape and strides that `view` gives; None if it raises."""
    goal = filled_in(asked, prod(shape))
    viewed = None if goal is None or strides is None else Strided(shape, strides).view(goal)
    return (viewed.shape, viewed.strides) if viewed else None

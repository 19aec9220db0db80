"""Matrix products. BLAS takes a matrix by rows or by columns, and everything else is reshaped or copied to fit."""

from dataclasses import replace
from math import prod

import numpy as np

from layoutlab.backends.torch_cpu.pointwise import elementwise
from layoutlab.backends.torch_cpu.views import expanded, permuted, swapped, unsqueezed
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step

_SMALL_PRODUCT = 400  # multiplications, below which a batched product does without BLAS


def _for_blas(step: Step, matrix: StridedTensor) -> None:
    (rows, columns), (row_step, column_step) = matrix.shape[-2:], matrix.strides[-2:]
    if not ((row_step == 1 and column_step >= max(rows, 1)) or (column_step == 1 and row_step >= max(columns, 1))):
        goal = step.new(shape=matrix.shape)
        step.copy(
            matrix, goal, "hands its matrices to BLAS, which needs a stride of 1 along rows or columns", is_traced=False
        )


def _multiply(step: Step, left: StridedTensor, right: StridedTensor) -> None:
    """Count the copies of `mm` or `bmm`."""
    if 0 in (*left.shape, *right.shape):
        return
    if len(left.shape) == 2 or prod(left.shape[1:]) * right.shape[-1] >= _SMALL_PRODUCT:
        if len(left.shape) == 3 and all(_is_batch_ready(matrix) for matrix in (left, right)):
            return
        if len(left.shape) == 3 and left.shape[-1] == 1:
            step.doubt = "a batch of outer products may need no copy"
        for matrix in (left, right):
            _for_blas(step, matrix)


def _times_vector(step: Step, matrix: StridedTensor) -> None:
    if not _is_batch_ready(unsqueezed(matrix, 0)):
        step.contiguous(matrix, why="hands its matrix to BLAS, which needs a stride of 1 along rows or columns")


def _is_batch_ready(matrices: StridedTensor) -> bool:
    (_, rows, columns), (_, row_step, column_step) = matrices.shape, matrices.strides
    return (column_step == 1 and (rows == 1 or row_step >= columns)) or (
        row_step == 1 and (columns == 1 or column_step >= rows)
    )


def count_matmul_copies(step: Step, left: StridedTensor, right: StridedTensor) -> None:
    """Count the copies that `torch.matmul` makes. Its result is contiguous."""
    ranks = len(left.shape), len(right.shape)
    if max(ranks) <= 2:
        if ranks[1] == 2:
            _multiply(step, left if ranks[0] == 2 else unsqueezed(left, 0), right)
        elif ranks[0] == 2:
            _times_vector(step, left)
        return
    batched, other = (left, right) if ranks[0] >= ranks[1] else (swapped(right), left)
    steps = zip(batched.strides[:-2], batched.strides[1:], batched.shape[1:], strict=False)
    # A parameter makes it fold whatever that costs, to keep the gradient small.
    folds = other.is_weight or (ranks[0] != 2 and all(outer == inner * size for outer, inner, size in steps))
    if min(ranks) <= 2 and folds:
        folded = step.reshape(batched, (prod(batched.shape[:-1]), batched.shape[-1]), "folds its batch axes into rows")
        if min(ranks) == 2:
            _multiply(step, folded, other if other is right else swapped(other))
        else:
            _times_vector(step, folded)
        if ranks[0] == 2:
            transposed = swapped(step.new(shape=(*batched.shape[:-1], left.shape[0])))
            step.contiguous(replace(transposed, name=step.node.results[0] or ""), why="works out its result transposed")
        return
    left = left if ranks[0] > 1 else unsqueezed(left, 0)
    right = right if ranks[1] > 1 else unsqueezed(right, 1)
    batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    why = "merges its batch axes into one"
    flat = (
        step.reshape(expanded(m, (*batch, *m.shape[-2:])), (prod(batch), *m.shape[-2:]), why) for m in (left, right)
    )
    _multiply(step, *flat)


def matmul(step: Step) -> StridedTensor:
    count_matmul_copies(step, *step.operands[-2:])
    return step.new()


def count_linear_copies(step: Step, tensor: StridedTensor, weight: StridedTensor) -> None:
    """Count the copies that `linear` makes. Its result is contiguous."""
    count_matmul_copies(step, tensor, swapped(weight) if len(weight.shape) == 2 else weight)


def linear(step: Step) -> StridedTensor:
    count_linear_copies(step, step.first, step.operands[1])
    return step.new()


def einsum(step: Step) -> StridedTensor:
    """Model `einsum` of two operands as one batched product, whose result lies as batch, left's axes, right's."""
    left_text, arrow, result = "".join(step.get("equation").split()).partition("->")
    terms = [_letters(text, len(t.shape)) for text, t in zip(left_text.split(","), step.operands, strict=True)]
    if len(terms) != 2 or not arrow or any(len(set(term)) < len(term) for term in terms):
        step.doubt = "this form of einsum is taken to give a contiguous result and to copy nothing"
        return step.new()
    kept = _letters(result, len(step.shape))
    every = list(dict.fromkeys([*kept, *sorted({*terms[0], *terms[1]})]))
    left, right = (_aligned(tensor, term, every) for tensor, term in zip(step.operands, terms, strict=True))
    summed = [axis for axis in range(len(kept), len(every)) if left.shape[axis] != 1 or right.shape[axis] != 1]
    if not summed:
        return step.reshape(
            elementwise(step, [left, right], (*step.shape, *(1,) * (len(every) - len(kept)))), step.shape, ""
        )
    if any(1 in (left.shape[axis], right.shape[axis]) for axis in summed):
        step.doubt = "an einsum that sums one operand on its own is taken to give a contiguous result"
        return step.new()
    summed = list(range(len(kept), len(every)))
    shared = [axis for axis in range(len(kept)) if left.shape[axis] != 1 != right.shape[axis]]
    ours = [axis for axis in range(len(kept)) if left.shape[axis] != 1 == right.shape[axis]]
    theirs = [axis for axis in range(len(kept)) if left.shape[axis] == 1]
    if ours and theirs and theirs[-1] < ours[0]:  # swapping the operands keeps the result in its logical order
        left, right, ours, theirs = right, left, theirs, ours

    def matrices(tensor: StridedTensor, *groups: list[int]) -> StridedTensor:
        whole = permuted(tensor, [axis for group in groups for axis in group])
        shape = [prod(tensor.shape[axis] for axis in group) for group in groups]
        return step.reshape(whole, shape, "gathers its batch, free and summed axes into one each")

    _multiply(step, matrices(left, shared, ours, summed), matrices(right, shared, summed, theirs))
    whole = step.new(
        (*shared, *ours, *summed, *theirs), "returns a view of a batched product", (*step.shape, *(1,) * len(summed))
    )
    return step.reshape(whole, step.shape, "")


def _letters(term: str, rank: int) -> list[str]:
    before, dots, after = term.partition("...")
    return [*before, *(str(back) for back in range(rank - len(before + after), 0, -1) if dots), *after]


def _aligned(tensor: StridedTensor, term: list[str], every: list[str]) -> StridedTensor:
    """The view of an einsum's operand that has an axis for every letter of the equation."""
    for letter in every:
        if letter not in term:
            tensor, term = unsqueezed(tensor, len(term)), [*term, letter]
    return permuted(tensor, [term.index(letter) for letter in every])

"""The note on parameters whose gradients have other strides, which DistributedDataParallel warns of."""

from layoutlab.graph.aten import kernel_name
from layoutlab.plan.result import Result
from layoutlab.support.wording import listed
from layoutlab.tensor.strided import is_dense


def gradient_stride_notes(result: Result) -> tuple[str, ...]:
    """One note for all such parameters, if there are any.

    Autograd copies a gradient into its parameter's strides, unless the two differ only on axes of size 1.
    """
    if not result.graph.is_training:
        return ()
    stored = (node for node in result.graph.nodes.values() if kernel_name(node) == "autograd.accumulate_grad")
    pairs = [
        (result.strided_tensors[node.operands[1] or ""], result.strided_tensors[node.results[0] or ""])
        for node in stored
    ]
    odd = [
        (parameter, gradient)
        for parameter, gradient in pairs
        if is_dense(parameter) and parameter.strides != gradient.strides
    ]
    if not odd:
        return ()
    (parameter, gradient), others = odd[0], [repr(other.name) for other, _ in odd[1:]]
    also = f" The same goes for {listed(others)}." if others else ""
    return (
        f"{parameter.name!r} has strides {parameter.strides}, and its gradient {gradient.strides}.{also} "
        'DistributedDataParallel would warn that "Grad strides do not match bucket view strides". '
        "To avoid that, give the parameter the memory format of its layer's input.",
    )

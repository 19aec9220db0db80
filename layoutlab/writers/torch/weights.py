"""Storing a program's weights in other dim orders. Weights that share their memory go on sharing it."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import torch

from layoutlab.support.errors import WriteError
from layoutlab.tensor.orders import DimOrder


def laid_out(tensor: Any, order: DimOrder) -> Any:
    """A copy of the tensor with exactly the strides of that order, those of axes of size 1 too."""
    return torch.empty_permuted(tensor.shape, order, dtype=tensor.dtype, device=tensor.device).copy_(tensor.detach())


def weight_names(exported: Any) -> dict[str, str]:
    """Each weight's name in the module, by its name in the graph."""
    return {spec.arg.name: spec.target for spec in exported.graph_signature.input_specs if spec.target}


def stored_tensors(exported: Any) -> dict[str, Any]:
    """Parameters, buffers and constants, by their names in the module."""
    stored = {**exported.state_dict, **exported.constants}
    return {name: value for name, value in stored.items() if isinstance(value, torch.Tensor)}


def named_tensors(model: Any) -> dict[str, Any]:
    """Give a module's parameters, buffers and tensor attributes by their paths."""
    return {
        f"{path}.{name}".lstrip("."): value
        for path, module in model.named_modules(remove_duplicate=False)
        for name, value in (*module._parameters.items(), *module._buffers.items(), *vars(module).items())
        if isinstance(value, torch.Tensor)
    }


def tied_orders(
    tensors: Mapping[str, Any], orders: Mapping[str, DimOrder], read: Collection[str] = ()
) -> dict[str, DimOrder]:
    """Give the orders of some tensors, by path, together with those of the tensors that are tied to them.

    Raises if that would part shared memory. A tensor that is `read` must be asked for in its twin's order itself.
    """
    sharers: dict[int, list[str]] = {}
    for path, tensor in tensors.items():
        sharers.setdefault(tensor.untyped_storage().data_ptr(), []).append(path)
    found: dict[str, DimOrder] = {}
    for path in sorted(orders, key=lambda path: path not in read):  # the order of one that is read wins
        if path in found:
            continue
        old, order = tensors[path], orders[path]
        near = sharers[old.untyped_storage().data_ptr()] if old.data_ptr() else [path]
        for other in (each for each in near if each == path or _may_overlap(old, tensors[each])):
            if _view(tensors[other]) != _view(old) or (other in read and orders.get(other) != order):
                raise WriteError(
                    f"{path!r} and {other!r} share their memory, and this plan stores them differently. Pin both to "
                    "the layout that they have, or to one that suits both."
                )
            found[other] = order
    return found


def store_weights(exported: Any, orders: Mapping[str, DimOrder]) -> dict[str, DimOrder]:
    """Store the weights with these graph names in these orders. Returns the orders, with those of tied weights."""
    names, tensors = weight_names(exported), stored_tensors(exported)
    in_graph = {path: name for name, path in names.items()}
    read = {names[node.name] for node in exported.graph.nodes if node.users and node.name in names}
    try:
        tied = tied_orders(tensors, {names[name]: order for name, order in orders.items()}, read)
    except WriteError as error:
        raise WriteError(f"Nothing was written, because {error}") from None
    made: dict[Hashable, Any] = {}
    for path, order in tied.items():
        if (key := tensors[path].data_ptr() or path) not in made:
            made[key] = laid_out(tensors[path], order)
        _put(exported, path, made[key])
    return {in_graph.get(path, path): order for path, order in tied.items()}


def _put(exported: Any, path: str, new: Any) -> None:
    table = exported.state_dict if path in exported.state_dict else exported.constants
    old = table[path]
    table[path] = torch.nn.Parameter(new, old.requires_grad) if isinstance(old, torch.nn.Parameter) else new


def _view(tensor: Any) -> Hashable:
    return tensor.dtype, tensor.shape, tensor.stride(), tensor.storage_offset()


def _may_overlap(one: Any, other: Any) -> bool:
    """Whether their ranges of addresses meet. Pieces of one flat buffer, such as a recurrent layer's, do not."""
    return bool(one.data_ptr() <= _last_address(other) and other.data_ptr() <= _last_address(one))


def _last_address(tensor: Any) -> int:
    reach = sum(max(size - 1, 0) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return int(tensor.data_ptr() + reach * tensor.element_size())

"""The exported program that a rewrite starts from, and its functional form."""

import operator
from collections.abc import Mapping
from typing import Any

import torch

from layoutlab.graph.ir import Program
from layoutlab.plan.pins import Pins, subject
from layoutlab.readers.torch.export.no_grad import detached
from layoutlab.readers.torch.export.present import present_program
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import ModelError, WriteError
from layoutlab.writers.torch.archive import copy_of, load_without_code
from layoutlab.writers.torch.conversions import retrace


def exported_of(program: Program) -> Any:
    """The program's `ExportedProgram`, with the weights that its module has now.

    It may share their memory with the user's module, so only a `copy_of` it may be run or changed.
    """
    if program.path is not None:
        return load_without_code(program.path)
    source = program.source if isinstance(program.source, LiveSource) else LiveSource(program.source)
    if source.is_recorded:
        instead = "that torch.export.export makes of it" if program.uncompiled else "of a part that export accepts"
        raise WriteError(
            f"{program.name} was recorded, so it has no exported program to write or lower. Make the plan's changes "
            f"in its code, or load the program {instead}."
        )
    if source.exported is None:
        raise WriteError(f"{program.name} lost its exported program when it was pickled. Load the model again.")
    try:
        return present_program(source)
    except ModelError as error:
        raise WriteError(str(error)) from error


def functional_form(exported: Any, pins: Pins) -> tuple[Any, Pins]:
    """A copy of the program that writes nothing in place and has fewer subgraphs, and the pins under its new names.

    PyTorch's own conversion would lose the shape guards, each `detach_`, and each `no_grad` block.
    """
    before = copy_of(exported)
    _spell_out_detaches(before)
    ranks = {node.name: _rank(node) for node in before.graph.nodes}
    functional = before.run_decompositions({})
    functional._guards_code = list(exported._guards_code)
    names: dict[str, str] = {}
    for node in functional.graph.nodes:  # the last of the calls that one became gives its result
        origins = [node.name] if node.op == "placeholder" else [each.name for each in node.meta.get("from_node", ())]
        names |= {old: node.name for old in origins if old in ranks and ranks[old] == _rank(node)}
    return copy_of(functional), _renamed(pins, names)


def _rank(node: torch.fx.Node) -> int | None:
    """The rank of its result. Sizes cannot be compared, since the conversion may give them other symbols."""
    value = node.meta.get("val")
    return value.dim() if isinstance(value, torch.Tensor) else None


def _renamed(pins: Pins, names: Mapping[str, str]) -> Pins:
    for key in pins:
        if (key if isinstance(key, str) else key[0]) not in names:
            raise WriteError(
                f"Nothing was written. The program had to be made functional, and then has nothing in place of "
                f"{subject(key)}, which is pinned. Pin a tensor before or after it."
            )
    return {names[key] if isinstance(key, str) else (names[key[0]], key[1]): order for key, order in pins.items()}


def _spell_out_detaches(exported: Any) -> None:
    for module in exported.graph_module.modules():
        for node in list(module.graph.nodes):
            if node.target is torch.ops.aten.detach_.default:
                node.target = torch.ops.aten.detach.default
            elif _leaves_no_grad(node) and (users := list(node.users)):
                with module.graph.inserting_before(node.next):
                    node.replace_all_uses_with(detached(node, node), users.__contains__)
    retrace(exported)


def _leaves_no_grad(node: torch.fx.Node) -> bool:
    if node.target is not operator.getitem or not isinstance(node.meta.get("val"), torch.Tensor):
        return False
    block = node.all_input_nodes[0]
    return block.target is torch.ops.higher_order.wrap_with_set_grad_enabled and not block.args[0]

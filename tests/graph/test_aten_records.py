"""The records of the ATen ops, beside PyTorch's own schemas and the back ends that read them."""

import pytest
import torch

from layoutlab.backends.executorch.conditions import CONDITIONS
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Effect


def test_an_op_cannot_have_two_records():
    with pytest.raises(ValueError, match="cat has two records"):
        aten.by_name([aten.OPS["cat"], aten.AtenOp("tile cat", aten.OPS["cat"].rule, None)])


def test_the_portable_kernels_conditions_are_those_that_records_name():
    """The other back ends look their names up when they are imported."""
    named = {name for op in aten.OPS.values() for name in (op.portable.misreads, op.portable.legalised)}
    assert named - {None} == set(CONDITIONS)


def test_an_op_may_be_a_view_exactly_if_its_schema_says_so():
    without_alias_in_schema = {"_unsafe_view", "unsafe_chunk", "unsafe_split", "unsafe_split_with_sizes", "type_as"}
    without_alias_in_schema |= {"broadcast_tensors", "meshgrid"}
    wrong = set()
    for name, op in aten.OPS.items():
        if packet := getattr(torch.ops.aten, name, None):
            results = [result for each in packet.overloads() for result in getattr(packet, each)._schema.returns]
            is_view = any(result.alias_info and not result.alias_info.is_write for result in results)
            if is_view != (op.effect in (Effect.VIEW, Effect.VIEW_OR_COPY)):
                wrong.add(name)
    assert wrong == without_alias_in_schema

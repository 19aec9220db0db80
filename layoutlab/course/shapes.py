"""The checks about dynamic shapes, and about reading a tensor's fields."""

from collections.abc import Mapping

from layoutlab.api.graph import Graph, load
from layoutlab.api.plan import Plan, assign
from layoutlab.course.verdict import NotYetError, check, code, misshapen, truth_value, whole_number
from layoutlab.support.wording import listed


@check
def check_output_shape(graph: Graph, shape: tuple[int, ...], answer: object) -> str:
    """The answer is a value for each symbol, with which the graph runs and its output has this shape."""
    if not isinstance(answer, Mapping) or set(answer) != set(graph.sizes):
        raise misshapen(answer, f"a dict with a size for each of {listed([code(repr(each)) for each in graph.sizes])}")
    plan = assign(load(graph, dims={name: whole_number(size) for name, size in answer.items()}))
    if problems := plan.to_dict()["problems"]:
        raise NotYetError(f"A check fails: {code(problems[0]['message'])}")
    if (given := plan.tensors["shape"][graph.outputs[0]]) != shape:
        raise NotYetError(f"It runs, but its result has the shape {given}. Look at the output's formula.")
    return f"Every check passes, and the result has the shape {shape}."


@check
def check_folded_reads(plan: Plan, answer: object) -> str:
    """The answer says, for each read in turn, whether it folds to a constant."""
    table = plan.reads
    if not isinstance(answer, list | tuple) or len(answer) != len(table):
        raise misshapen(answer, f"a list of {len(table)} truth values")
    folds = dict(zip(table["read"], table["folded_by"].notna(), strict=True))
    for (read, is_folded), given in zip(folds.items(), map(truth_value, answer), strict=True):
        if is_folded and not given:
            raise NotYetError(f"Could {code(read)} differ between two arrays that the graph accepts?")
        if given and not is_folded:
            raise NotYetError(
                f"{code(read)} is not certain. A transposed array or a slice may have the same shape and dtype."
            )
    folded = [code(read) for read, is_folded in folds.items() if is_folded]
    return f"Of these, {listed(folded) or 'none'} can be known before the run."

"""The checks about plans: their copies, their pins and their budgets."""

from collections.abc import Mapping

from layoutlab.api.plan import Plan, assign
from layoutlab.course.verdict import NotYetError, check, code, misshapen, number, whole_number
from layoutlab.support.wording import counted, format_bytes, listed


def _copies(plan: Plan) -> str:
    """A plan's total and the tensors that it copies, in words."""
    tensors = [code(tensor) for tensor in plan.copies["tensor"]]
    total = f"{format_bytes(plan.copy_bytes)} in {counted(len(tensors), 'copy', 'copies')}"
    return f"{total}, of {listed(tensors)}" if tensors else "nothing"


def _pinned(plan: Plan, answer: object) -> tuple[Plan, list[str]]:
    """The plan with the student's pins, and the tensors that they are on."""
    if not isinstance(answer, Mapping) or not all(isinstance(name, str) for name in answer):
        raise misshapen(answer, 'a dict of pins, such as `{"name": "NHWC"}`')
    for name, layout in answer.items():
        plan = plan.pin(name, layout)
    return plan, list(answer)


@check
def check_copy_count(plan: Plan, answer: object) -> str:
    """The answer is how many copies the plan makes."""
    given, truth = whole_number(answer), len(plan.copies)
    if given == truth:
        return f"It copies {_copies(plan)}."
    for strategy in ("optimal", "propagate", "current"):
        if strategy != plan.strategy and given == len(assign(plan.graph, plan.target, strategy).copies):
            raise NotYetError(f"That is the count under the strategy `{strategy}`. This plan's is `{plan.strategy}`.")
    if given > truth:
        raise NotYetError("It needs fewer. An op that takes any order costs no copy while its neighbours agree.")
    table, graph = plan.copies, plan.graph
    for ends, fact in ((graph.outputs, "outputs are handed over"), (graph.inputs, "input arrives")):
        if (at_ends := table[table["tensor"].isin(ends)]).size and given >= truth - len(at_ends):
            raise NotYetError(f"It needs more. Remember that the {fact} row-major, whatever the kernels want.")
    raise NotYetError("It needs more. Follow each edge from the input to the outputs: do both its ends agree?")


@check
def check_pins(plan: Plan, answer: object) -> str:
    """The answer is one pin, inside the graph, with which the plan copies as little as any can."""
    pinned, names = _pinned(plan, answer)
    if len(names) != 1:
        raise NotYetError(f"One pin is enough, and you gave {len(names)}.")
    [name], graph = names, plan.graph
    is_changed = pinned.tensors["dim_order"].get(name) != plan.tensors["dim_order"].get(name)
    if name in (*graph.inputs, *graph.outputs) and is_changed:
        raise NotYetError(
            f"{code(name)} is handed {'in' if name in graph.inputs else 'out'}, so that pin only leaves the copy "
            "to whoever calls the model. Pin a tensor inside it."
        )
    least = assign(graph, plan.target, "optimal", plan.pins).copy_bytes
    if pinned.copy_bytes > least:
        raise NotYetError(f"With that pin it copies {_copies(pinned)}. The least is {format_bytes(least)}.")
    return f"Now it copies {_copies(pinned)}. No plan copies less."


@check
def check_repair(plan: Plan, answer: object) -> str:
    """The answer is further pins with which a failing plan runs."""
    pinned, names = _pinned(plan, answer)
    if changed := [name for name in names if name in plan.pins and pinned.pins.get(name) != plan.pins[name]]:
        raise NotYetError(f"{code(changed[0])} must stay as it is. Convert a tensor that comes after it.")
    if problems := pinned.to_dict()["problems"]:
        raise NotYetError(
            f"{code(problems[0]['at'])} would still fail. The tensor that it reads must be contiguous by then, "
            "so pin that one, or one that leads to it."
        )
    return f"It runs now, and copies {format_bytes(pinned.copy_bytes)}."


@check
def check_budget(before: Plan, after: Plan, answer: object) -> str:
    """The answer is a limit in bytes that the model `after` passes, and `before` does not."""
    given = number(answer)
    if given >= before.copy_bytes:
        raise NotYetError(f"The old file's {format_bytes(before.copy_bytes)} would pass too, so it guards nothing.")
    if given < after.copy_bytes:
        reason = "The better file would fail it."
        if after.copy_bytes <= given * 2**20 < 2 * before.copy_bytes:
            reason = "That looks like MiB. Give bytes: a MiB is `2**20` of them."
        elif after.copy_bytes <= given * 2**20 / 1e6:
            reason += " A MiB is `2**20` bytes, which is more than a million."
        raise NotYetError(reason)
    return (
        f"The better file's {format_bytes(after.copy_bytes)} pass, and the old {format_bytes(before.copy_bytes)} fail."
    )

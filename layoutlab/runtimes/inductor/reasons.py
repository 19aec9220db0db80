"""Why Inductor made a copy: how the data lay, and what needed it otherwise."""

from layoutlab.plan.reasons import Cause, mention
from layoutlab.runtimes.inductor.listing import GraphRun, Step
from layoutlab.runtimes.inductor.placing import Place, Placer
from layoutlab.support.spans import Code, Inline, Name, Text
from layoutlab.tensor.strided import Strided

_CONVERTED_EACH_CALL = ". It converts the weight again on every call, unless the weight is stored so"


def strides_phrase(tensor: Strided | None) -> str:
    return "in another order" if tensor is None else f"with sizes {tensor.shape} and strides {tensor.strides}"


def what_it_has(placer: Placer, run: GraphRun, step: Step, lying: str) -> Cause:
    """Say who left the data as it is, which `lying` describes."""
    assert step.reordering is not None
    buffer = step.reordering.buffer
    lies = f", and lies {lying}"
    if (given := run.given.get(buffer)) is not None:
        name = placer.name_of(given) or given.names[0]
        return Cause(Text(f"it comes from the {given.kind} ", Name(name), lies), boundary=name)
    if buffer in run.schedule.constants:
        return Cause(f"it comes from a constant{lies}")
    if buffer in run.schedule.inputs and run.schedule.is_backward:
        return Cause(f"it comes from {'a gradient' if 'tangent' in buffer else 'what the forward graph saved'}{lies}")
    if buffer in run.schedule.inputs:
        return Cause(f"it comes across a graph break, or from code that is not compiled{lies}")
    writer = placer.writer(run, buffer)
    if nodes := placer.nodes_of(run, writer) if writer else []:
        return Cause(Text("it comes from ", mention(nodes[-1]), lies), nodes[-1].name)
    return Cause(f"it comes from an earlier step{lies}")


def what_it_needs(placer: Placer, run: GraphRun, step: Step, place: Place, wanted: str, *, is_last: bool) -> Cause:
    """Say who wants the data as `wanted` describes. A run `is_last` if no other forward graph follows it."""
    assert step.reordering is not None
    is_weight = place.tensor in placer.graph.program.weights
    text: Inline
    if calls := [each for each in placer.readers(run, step) if not each.is_generated]:
        node = next(reversed(placer.nodes_of(run, calls[0])), place.node)
        if "convolution" in calls[0].kernel and run.schedule.optimises_layout:
            text = Text("Inductor's layout optimisation gives ", mention(node), f" its operands {wanted}")
        else:
            kernel = calls[0].kernel.removeprefix("extern_kernels.").removeprefix("torch.ops.")
            text = Text(mention(node), " calls the library's ", Code(kernel), f", to which Inductor gives it {wanted}")
        return Cause(Text(text, _CONVERTED_EACH_CALL if is_weight and step.is_pure_copy else ""), node.name)
    if step.buffer not in run.schedule.results:
        text = Text("Inductor writes the result of ", mention(place.node), f" {wanted}")
    elif run.schedule.is_backward:
        text = f"the backward graph returns it {wanted}"
    elif is_last:
        text = f"compiled code returns a result as uncompiled code would: {wanted}"
    else:
        text = f"a graph break follows, and Inductor hands it on as uncompiled code would: {wanted}"
    return Cause(text, place.node.name)

"""Labels of sizes that read like formulas, such as `past + 1`.

No runtime holds a model to them, and people's models are often run otherwise. So each is only a name, and what it
spells is used where the model has nothing against it.
"""

from dataclasses import replace

from layoutlab.graph.infer.specialise import specialise
from layoutlab.graph.ir import Program
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.formulas import parse_size
from layoutlab.tensor.sizes import Formula
from layoutlab.tensor.types import UNNAMED


def implied_by_labels(graph: TypedGraph) -> dict[str, int]:
    """For each input's size that is still open and that no check is about, what its label makes of the given sizes."""
    given, spellings = graph.given, graph.given.program.symbol_spellings
    if not spellings or not (given.dims or given.shapes):
        return {}
    bound = specialise(given)[1]
    checked = {name for check in graph.checks for name in check.condition.symbols}
    implied = {}
    for label, name in spellings.items():
        is_free = name not in bound and name not in checked and parse_size(label, {}) is None
        if is_free and isinstance(value := parse_size(label, bound), int) and value >= 0:
            implied[name] = value
    return implied


def without_inner_labels(program: Program) -> Program | None:
    """The program with labels on its inputs alone; None if it has no others, or if its framework derived them."""
    inputs, declared = set(program.body.parameters), dict(program.declared)
    for name, type_ in program.declared.items():
        if name not in inputs and type_.shape:
            shape = tuple(UNNAMED if isinstance(size, Formula) else size for size in type_.shape)
            declared[name] = replace(type_, shape=shape)
    return None if program.dialect or declared == program.declared else replace(program, declared=declared)

"""Which rule each ATen operator follows. One without a row takes the shape that the file states."""

from dataclasses import replace

from layoutlab.graph.call import Rule
from layoutlab.graph.rules.variants import IntoLast
from layoutlab.readers.torch.operators import arithmetic, images, training, views
from layoutlab.readers.torch.spec import ABSENT, CallSpec, Row
from layoutlab.support.modelling import ask

_ROWS: dict[str, Row] = {**views.ROWS, **arithmetic.ROWS, **images.ROWS, **training.ROWS}


def rule_for(call: CallSpec) -> Rule | None:
    row, subject = _ROWS.get(call.invocation.kernel), f"A call of {call.invocation.kernel}"
    if row is None:
        return None
    if call.slot("out") == ABSENT or call.slot("out") != len(call.operands) - 1:
        return ask(row, call, subject)
    rule = ask(row, replace(call, operands=call.operands[:-1]), subject)
    return None if rule is None else IntoLast(rule)

"""The code that makes a plan real: lines to add, a diff of the user's source, or a command that writes the model."""

import sys
from typing import NamedTuple
from weakref import WeakKeyDictionary

from layoutlab.graph.aten.recorded import RecordedInvocation
from layoutlab.plan.model_edits import FeedInput, MakeFix, StoreWeight, model_edits
from layoutlab.plan.result import Result
from layoutlab.runtimes.registry import runtime_for
from layoutlab.support.spans import Code, Inline, Text, capitalized, listed_spans
from layoutlab.timing.targets import backend_of
from layoutlab.view.document import Fact
from layoutlab.view.findings.commands import Commands
from layoutlab.writers.module_edits import module_edits
from layoutlab.writers.places import library_of
from layoutlab.writers.source.diffs import source_diff

_MOST_LINES, _MOST_EDITS, _LONGEST_ASIDE = 4, 6, 60
_DIFFS = WeakKeyDictionary[Result, str]()  # the explorer asks again after each edit


class Change(NamedTuple):
    """Code, and the sentence that says what to do with it. One that `is_direct` needs no layoutlab."""

    how: Inline
    code: str
    is_direct: bool = False


def is_recording(result: Result) -> bool:
    first = next(iter(result.graph.nodes.values()), None)
    return first is not None and isinstance(first.invocation, RecordedInvocation)


def can_rewrite(result: Result) -> bool:
    program = result.graph.program
    if not backend_of(result.target).can_write or result.graph.is_training or program.dialect == "lowered":
        return False
    return not is_recording(result) and bool(program.path or program.source)


def change_to(plan: Result, commands: Commands, *, is_fastest: bool = False) -> Change | None:
    """The shortest way to a model that has this plan; None if there is none."""
    runtime, planned = runtime_for(plan.graph.program, plan.target), plan.for_writing
    is_live = runtime is not None and runtime.runs_modules and plan.graph.program.path is None
    can_apply = is_live and commands.module is not None and not module_edits(planned).by_hand
    if is_live and not plan.request.options.given and (direct := _in_own_code(planned, commands)):
        line = commands.apply(plan.request) if can_apply else ""
        instead = Text("Run ", Code(line), ". Or, without layoutlab, ") if 0 < len(line) <= _LONGEST_ASIDE else ""
        return direct._replace(how=Text(instead, direct.how) if instead else capitalized(direct.how))
    if can_apply:
        return Change("This changes your module in place:", commands.apply(plan.request))
    if can_rewrite(plan):
        return Change("This writes that model:", commands.rewrite(plan.request, is_fastest=is_fastest))
    return None


def edit_facts(plan: Result) -> list[Fact]:
    """The first of a plan's edits in words, for a model whose source may be at hand."""
    planned, program = plan.for_writing, plan.graph.program
    if "torch" not in sys.modules or program.dialect != "aten" or program.path or not planned.strided_tensors:
        return []
    from layoutlab.writers.torch.edits import source_edits

    edits = source_edits(planned, getattr(program.source, "exported", None))
    rest: list[Fact] = [("edit", f"and {len(edits) - _MOST_EDITS:,} more")] if len(edits) > _MOST_EDITS else []
    return [*(("edit", each) for each in edits[:_MOST_EDITS]), *rest]


def _in_own_code(planned: Result, commands: Commands) -> Change | None:
    edits = model_edits(planned)
    inside = [edit for edit in edits if not isinstance(edit, StoreWeight | FeedInput)]
    lines = _setup(planned, commands) if len(inside) < len(edits) else []
    if lines is None or len(lines) > _MOST_LINES or not edits:
        return None
    if not inside:
        return Change("add this before the model is called:", "\n".join(lines), is_direct=True)
    nodes = (edit.fix.node if isinstance(edit, MakeFix) else edit.node for edit in inside)
    if any(library_of(planned.graph, node) for node in nodes):
        return None
    if planned not in _DIFFS:
        _DIFFS[planned] = source_diff(planned)
    if not _DIFFS[planned]:
        return None
    first = Text("run ", listed_spans(list(map(Code, lines))), " before the model is called, and make")
    return Change(Text(first if lines else "make", " this change:"), _DIFFS[planned], is_direct=True)


def _setup(planned: Result, commands: Commands) -> list[str] | None:
    if "torch" not in sys.modules:
        return None
    from layoutlab.writers.torch.edits import setup_lines

    return setup_lines(planned, None if commands.module is None else commands.model)

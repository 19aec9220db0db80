"""The candidates for a compiled model: channels-last weights and inputs, no layout optimisation, and freezing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from layoutlab.backends.registry import solve
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.inductor.backend import INDUCTOR, on_torch
from layoutlab.runtimes.inductor.listing import Listing
from layoutlab.runtimes.inductor.observation import result_of
from layoutlab.runtimes.inductor.options import InductorOptions
from layoutlab.runtimes.inductor.preparing import CompiledPlans
from layoutlab.runtimes.inductor.sessions import CompiledExecutable, listings_of
from layoutlab.runtimes.runtime import Candidate, Search, Task
from layoutlab.runtimes.sessions import AS_WRITTEN, Entry, Executable, InputSet
from layoutlab.runtimes.torch_eager.tuning import plans
from layoutlab.runtimes.torch_eager.tuning.candidates import as_written
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError
from layoutlab.support.spans import Code, Inline, Text, joined
from layoutlab.writers.advice import advice_for
from layoutlab.writers.torch.edits import source_edits

LAYOUT_OFF, FROZEN = "layout optimisation off", "freezing"
_LISTING_SHARE, _COMPILING_SHARE = 0.3, 0.8  # of the budget, by which each must end
_CALLS = 2  # the second shows what the first did to the model's state
_FREEZE = Code("torch._inductor.config.freezing = True")
_CONDITION = Text("it ignores later changes to the weights. If they never change, set ", _FREEZE, " before compiling")


class _Variant(NamedTuple):
    """A plan on `torch`, and the options to compile it with."""

    name: str
    planned: Result
    options: InductorOptions


def search_compiled(task: Task) -> Search:
    """List what Inductor makes of each candidate, and make those ready that differ."""
    INDUCTOR.check(task.graph, task.request)
    written = as_written(task._replace(request=on_torch(task.request)))
    compiled, budget = CompiledPlans(written.graph, task.settings), task.budget
    form, variants = compiled.form_of(written), list(_variants(task, written, compiled))
    distinct = [each for each in variants if _twin(each, variants) is each]
    executables = {each.name: compiled.executable(each.planned, each.options, form) for each in distinct}
    listings = _listings(compiled, _until(executables, _share(budget, _LISTING_SHARE)))
    if isinstance(failure := listings[AS_WRITTEN], MeasureError):
        raise failure
    candidates: dict[str, Candidate] = {}
    for variant in variants:
        twin = _twin(variant, variants, listings)
        if isinstance(listing := listings[twin.name], MeasureError):
            candidates[variant.name] = Candidate(variant.name, None, failure=str(listing))
        else:
            request = task.request.with_edits(variant.planned.edits).with_options(variant.options)
            result = result_of(variant.planned, request, compiled.answer(listing, form))
            candidate = _candidate(variant, result, variants[0].options, compiled)
            candidates[variant.name] = replace(candidate, same_as=None if twin is variant else twin.name)
    timed = {name: executables[name] for name, each in candidates.items() if each.is_worth_timing}
    timed = _until(timed, _share(budget, _COMPILING_SHARE))
    entries = [Entry(name, each, candidates[name].edits, may_win=name != FROZEN) for name, each in timed.items()]
    eager = compiled.eager
    input_sets = [InputSet("its inputs", [eager.inputs.values] * _CALLS, with_gradients=eager.is_training)]
    references = _references(compiled, written, timed[AS_WRITTEN], form)
    return Search(list(candidates.values()), entries, references, input_sets, compiled.notes(form), eager.inputs.random)


def _listings(compiled: CompiledPlans, asked: dict[str, CompiledExecutable]) -> dict[str, Listing | MeasureError]:
    """Ask Inductor about all in one process. Another back end would list nothing, so the budget is spared that."""
    if not compiled.has_inductor:
        return {name: Listing(each.title) for name, each in asked.items()}
    return dict(zip(asked, in_child(compiled.runtime, listings_of, list(asked.values())), strict=True))


def _variants(task: Task, written: Result, compiled: CompiledPlans) -> Iterator[_Variant]:
    """Yield the model as written, and then the likeliest first, since the last may find no time."""
    own, one_liners = InductorOptions.of(task.request.options), plans.one_liners(written, compiled.eager.inputs.values)
    off, weights = replace(own, layout_optimization=False), one_liners[plans.WEIGHTS_LAST]()
    has_convolutions = compiled.has_inductor and any("conv" in node.op for node in written.graph.nodes.values())
    yield _Variant(AS_WRITTEN, written, own)
    yield _Variant(plans.WEIGHTS_LAST, weights, own)
    if has_convolutions:
        yield _Variant(LAYOUT_OFF, written, off)
    yield _Variant(plans.ALL_LAST, one_liners[plans.ALL_LAST](), own)
    if compiled.has_inductor and not compiled.eager.is_training and written.graph.program.weights:
        yield _Variant(FROZEN, written, replace(own, freezing=True))
    if has_convolutions:
        yield _Variant(f"{plans.WEIGHTS_LAST}, {LAYOUT_OFF}", weights, off)
    yield _Variant(plans.INPUT_LAST, one_liners[plans.INPUT_LAST](), own)


def _twin(
    variant: _Variant, variants: list[_Variant], listings: dict[str, Listing | MeasureError] | None = None
) -> _Variant:
    """Find the first variant with the same edits, and the same options or options that change no step."""

    def is_alike(other: _Variant) -> bool:
        if other.planned.edits != variant.planned.edits or other.options.freezing != variant.options.freezing:
            return False
        steps = [_steps((listings or {}).get(_twin(each, variants).name)) for each in (other, variant) if listings]
        return other.options == variant.options or (bool(steps) and steps[0] is not None and steps[0] == steps[1])

    return next(filter(is_alike, variants))


def _steps(listing: Listing | MeasureError | None) -> object:
    return [run.schedule.steps for run in listing.runs] if isinstance(listing, Listing) else None


def _share(budget: Budget, share: float) -> Budget:
    return Budget(share * budget.seconds - budget.spent)


def _until(executables: dict[str, CompiledExecutable], deadline: Budget) -> dict[str, CompiledExecutable]:
    """Give all a deadline but for the first two, without which there is no answer."""
    return {
        name: each if place < 2 else replace(each, deadline=deadline)
        for place, (name, each) in enumerate(executables.items())
    }


def _candidate(variant: _Variant, result: Result, own: InductorOptions, compiled: CompiledPlans) -> Candidate:
    advice, originals = advice_for(variant.planned), compiled.eager.originals
    clauses: list[Inline] = [advice.text]
    lines: list[Inline] = [*source_edits(variant.planned, originals.present if originals.has_export else None)]
    if variant.name == FROZEN:
        lines.append(Text("before the first call: ", _FREEZE))
        return Candidate(FROZEN, result, "freeze the weights", 1, source_edits=lines, condition=_CONDITION)
    if is_off := variant.options != own:
        clauses.append("turn Inductor's layout optimisation off")
        lines.append(Text("where the model is compiled: ", Code(_compiling_line(variant.options, compiled))))
    can_apply = bool(lines) and originals.can_plan_module(variant.planned)
    return Candidate(
        variant.name, result, joined("; ", clauses), advice.edits + is_off, source_edits=lines, can_apply=can_apply
    )


def _compiling_line(options: InductorOptions, compiled: CompiledPlans) -> str:
    """Spell the call with the user's own arguments. A `mode` is spelled out, as it cannot go with `options`."""
    compiler = compiled.compilers[0].with_options(options.for_compile)
    plain = {name: value for name, value in compiler.options.items() if isinstance(value, bool | int | float | str)}
    others = "" if len(plain) == len(compiler.options) else " | your_other_options"
    dynamic = "" if compiler.dynamic is None else f", dynamic={compiler.dynamic}"
    return f"model = torch.compile(model{dynamic}{', fullgraph=True' * compiler.fullgraph}, options={plain}{others})"


def _references(compiled: CompiledPlans, written: Result, own: Executable, form: str) -> list[Executable]:
    """Compare with the compiled model as written, and failing that with the uncompiled one, which rounds otherwise."""
    plain = solve(written.graph, replace(written.request.with_strategy("current"), pins={}))
    uncompiled = compiled.eager.executable(plain, form)
    return [own] if uncompiled.needs_child else [own, replace(uncompiled, needs_child=True)]

"""The findings that rest on a measurement, and the one that asks for it."""

from collections.abc import Iterator

from layoutlab.plan.request import TUNED
from layoutlab.runtimes.registry import runtime_for
from layoutlab.runtimes.sessions import AS_WRITTEN
from layoutlab.support.spans import Code, Inline, Text, joined, sentence, spans_of
from layoutlab.support.wording import counted, format_bytes, format_seconds, listed
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.timing.tuning.search import can_tune
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions
from layoutlab.view.describe.cards import cause_facts
from layoutlab.view.document import Button, CodeBlock, Recommendation
from layoutlab.view.findings.changes import Change, change_to, is_recording
from layoutlab.view.findings.known import Finding, Known, Rank

_WORTH_TUNING = 0.05  # copies that take less than this share of a run come after the advice to tune
_LEVELS = {"all": "ENABLE_ALL", "extended": "ENABLE_EXTENDED", "basic": "ENABLE_BASIC", "disabled": "DISABLE_ALL"}


def by_tuning(known: Known, tuning: Tuning) -> Finding:
    """The line that makes the model as fast as the winner; or that it is as fast already."""
    standings, winner = tuning.selection.standings, tuning.winner
    own = standings.get(winner.name)
    if winner.name == AS_WRITTEN:
        others = [each for each in tuning.candidates[1:] if each.same_as is None]
        count = sum(each.name in standings for each in others)
        timed = f"No other plan that was timed ({count} of {len(others)}) is clearly faster."
        cause = timed if count else "No other plan was worth timing."
        return Finding(Rank.MEASURED, Recommendation("No gain", cause, "keep the model as it is."))
    figure, cause = "It runs", "The model as written could not be timed, and this plan could."
    if own is not None and tuning.selection.baseline == AS_WRITTEN:
        figure, cause = f"{format_seconds(own.seconds)} a run", _why_faster(tuning)
    change = _change(known, tuning)
    caveats = dict.fromkeys(fix.pattern.caveat for fix in tuning.result.for_writing.fixes)
    shown = Recommendation(figure, cause, joined(" ", [*caveats, change.how]), CodeBlock(change.code), (), "better")
    return Finding(Rank.MEASURED, shown)


def _why_faster(tuning: Tuning) -> str:
    written = tuning.candidates[0].result
    added = 0 if written is None else tuning.result.moved_bytes - written.moved_bytes
    if added < 0:
        return f"It copies {format_bytes(-added)} less than the model as written."
    costs = [f"copies {format_bytes(added)} more"] if added else []
    costs += ["converts its input"] if caller_conversions(tuning.result.for_writing) else []
    return "Its kernels are faster that way" + (f", although it {listed(costs)}." if costs else ".")


def _change(known: Known, tuning: Tuning) -> Change:
    plan, commands = tuning.result, known.commands
    options, written = plan.request.options.given, tuning.candidates[0].result
    level = options.get("optimization_level")
    if level is not None and written is not None and level != written.request.options.given.get("optimization_level"):
        line = f"options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_{_LEVELS[level]}"
        if plan.strategy == "current" and not plan.pins:
            return Change("Give the session these options:", f"options = onnxruntime.SessionOptions()\n{line}")
        how = Text("Set ", Code(line), " for the model that this writes:")
        return Change(how, commands.rewrite(plan.request, is_fastest=True))
    if not options.get("passes") and (change := change_to(plan, commands, is_fastest=True)):
        return change
    lines = [span.code for edit in tuning.edits for span in spans_of(edit) if isinstance(span, Code)]
    if lines and options:
        return Change("Use these lines:", "\n".join(lines))
    return Change("This gives the plan, whose text lists its edits:", commands.show(plan.request))


def by_comparison(known: Known) -> Finding | None:
    """What to do with a plan that was timed beside the model as written."""
    result, speedup = known.result, known.measurement.over_written if known.measurement else None
    if speedup is None or speedup.low is None:
        return None
    figure = f"{speedup.ratio:.2f} times as fast"
    cause = f"Timed in turn with the model as written, it is {speedup.low:.2f} to {speedup.high:.2f} times as fast."
    if speedup.is_slower:
        return Finding(Rank.MEASURED, Recommendation(figure, cause, "keep the model as written.", tone="worse"))
    if not speedup.is_faster:
        return Finding(Rank.MEASURED, Recommendation("No faster", cause, "keep the model as written."))
    if (change := change_to(result, known.commands)) is None:
        return None
    return Finding(Rank.MEASURED, Recommendation(figure, cause, change.how, CodeBlock(change.code), (), "better"))


def of_tuned_plan(known: Known) -> Iterator[Finding]:
    """How to get a plan whose edits were given, by hand or from a tuning whose times are not known here."""
    result = known.result
    if result.strategy == TUNED and not result.problems and (change := change_to(result, known.commands)):
        cause = "This plan has edits that were given to it, and that no strategy chose by their bytes."
        yield Finding(Rank.MEASURED, Recommendation("Edited", cause, change.how, CodeBlock(change.code)))


def to_tune(known: Known) -> Finding | None:
    """The advice to let time decide, where a runtime can."""
    result, program = known.result, known.result.graph.program
    runtime = runtime_for(program, result.target)
    is_runnable = not is_recording(result) or getattr(program.source, "module", None) is not None
    if runtime is None or not is_runnable or result.problems or not can_tune(result.graph, result.request):
        return None
    cause = "A kernel's own speed depends on the layout too, so the fewest bytes need not be the fastest."
    step = "This times the candidates on this machine."
    button = Button("Find the fastest", {"action": "tune"}, known.commands.tune(result.request))
    profile = known.measurement and known.measurement.profile
    seconds = _WORTH_TUNING * profile.seconds if profile else 0.0
    return Finding(Rank.GAIN, Recommendation("Speed", cause, step, button), -1, seconds)


def unplanned_copies(known: Known) -> Iterator[Finding]:
    """The copies that a run made and the plan does not have."""
    profile = known.measurement and known.measurement.profile
    if not profile or not (extra := [copy for copy in profile.copies if copy.predicted is None and copy.seconds]):
        return
    seconds, slowest = sum(copy.seconds or 0 for copy in extra), max(extra, key=lambda copy: copy.seconds or 0)
    which: Inline = "" if len(extra) == 1 else ", the slowest being"
    count = counted(len(extra), "copy", "copies")
    cause = sentence(
        Text(f"the run made {count} that the plan does not have", which or ":", " a ", slowest.why.headline)
    )
    step = f"the target's rules do not foresee {'it' if len(extra) == 1 else 'them'}, so no strategy can help."
    shown = Recommendation(known.time(seconds), cause, step, None, cause_facts(slowest.why))
    yield Finding(Rank.STAYS, shown, sum(copy.bytes or 0 for copy in extra), seconds)


def measured_no_faster(known: Known) -> str:
    """Why not to take the optimal plan, if it was timed and did not win."""
    speedup = known.best_measurement.over_written if known.best_measurement else None
    if speedup is None or speedup.low is None or speedup.is_faster:
        return ""
    return f"strategy optimal, with {text.copies_phrase(known.best or known.result)}, was measured: {speedup}"

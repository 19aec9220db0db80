"""Writing a plan back into its model."""

import os
from pathlib import Path

from layoutlab.api.outputs import checked_output
from layoutlab.api.plan import Plan
from layoutlab.api.waiting import progress_shown
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.runtimes.runtime import AFTER, BEFORE, Job
from layoutlab.support.errors import WriteError
from layoutlab.support.inputs import refuse_changed
from layoutlab.support.wording import printable
from layoutlab.timing import rewriting
from layoutlab.view.describe.runs.rewriting import rewrite_notes, rewrite_sheet
from layoutlab.view.document import to_html, to_text


class Rewritten:
    """What `rewrite` did. `before` and `after` are the `current` plans of the model and of the written file.

    The seconds are measured medians, and the permutes those of a delegate's real lowering. Either may be None.
    """

    def __init__(self, done: rewriting.Rewrite) -> None:
        self._rewrite, seconds, lowered = done, done.benchmark.times, done.draft.lowered
        self.path: Path = done.path
        self.before, self.after, self.verified = Plan(done.before), Plan(done.after), done.checked is not None
        self.seconds_before = done.benchmark.seconds(BEFORE) if BEFORE in seconds else None
        self.seconds_after = done.benchmark.seconds(AFTER) if AFTER in seconds else None
        self.permutes_before = lowered[BEFORE].permutes if BEFORE in lowered else None
        self.permutes_after = lowered[AFTER].permutes if AFTER in lowered else None
        self.edits, self.notes = tuple(map(str, done.draft.edits)), tuple(map(str, rewrite_notes(done)))

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return to_text(rewrite_sheet(self._rewrite))

    def _repr_html_(self) -> str:
        return to_html(rewrite_sheet(self._rewrite))


def rewrite(
    plan: Plan,
    path: str | os.PathLike[str],
    *,
    verify: bool = True,
    overwrite: bool = False,
    feeds: GivenFeeds | None = None,
) -> Rewritten:
    """Write the model with the plan applied: as ONNX, `.pt2`, `.pte`, TOSA text, or a TpuGraphs configuration.

    Args:
        plan: For an ONNX model, one on `onnx` or `onnxruntime`. For a program, one on `torch` or on any of
            ExecuTorch's targets.
        path: Where to write. A failure leaves any file there as it was.
        verify: Run both models where their runtime is installed, and refuse one that differs.
        overwrite: Allow `path` to be the model's own file.
        feeds: Real inputs for that run, as the original takes them: arrays by name, or the path of an `.npz`.
            Inputs that are not fed are random.
    """
    if not isinstance(plan, Plan) or not isinstance(path, str | os.PathLike):
        raise WriteError("`rewrite` takes a plan from `assign`, and the path to write to.")
    result = plan._result
    fed = read_feeds(result.graph, feeds)
    file = checked_output(
        path,
        result,
        kind="model",
        also=[fed.path if fed else None],
        replaces="model" if overwrite else None,
        advice="allow it with `overwrite`",
    )
    refuse_changed(result.graph.given.program.files)
    if result.problems:
        raise WriteError(f"Nothing was written, because under this plan {printable(result.problems[0].message)}")
    with progress_shown():
        return Rewritten(rewriting.rewrite(result, Job(file, verify, fed)))

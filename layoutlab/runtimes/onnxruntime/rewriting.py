"""A rewritten ONNX model, with the comparison that it must pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from layoutlab.plan.result import Result
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.runtimes.onnxruntime.inputs import empty_inputs, pinned_orders, thorough_inputs
from layoutlab.runtimes.onnxruntime.options import level_of
from layoutlab.runtimes.onnxruntime.sessions import OnnxExecutable
from layoutlab.runtimes.runtime import AFTER, BEFORE, Check, Draft, Job, random_input_names
from layoutlab.runtimes.sessions import HOW_TO_FEED
from layoutlab.support.errors import FeedError
from layoutlab.writers.assumptions import for_every_input
from layoutlab.writers.onnx.model import drafted

_ON_EMPTY = "That is with a dynamic size at 0. If that cannot occur, fix the size with dims= or --dim."


@contextmanager
def draft_onnx(result: Result, job: Job, missing: str | None) -> Iterator[Draft]:
    """Write the model under a temporary name. `missing` says that there is no runtime to verify it in."""
    written, notes = for_every_input(result.for_writing)
    with drafted(result.graph, written, job.path) as file:
        draft = Draft(notes=[*notes, *file.notes])
        if job.verify and file.lacks_weights:
            draft.unverified = "The results were not compared, because the model's weights are absent."
        elif job.verify and missing:
            draft.unverified = f"The results were not compared. {missing}"
        elif job.verify:
            try:
                draft.checks += _checks(result, file.path, job)
            except FeedError as error:
                draft.unverified = f"The results were not compared. {error} {HOW_TO_FEED}"
        yield draft


def _checks(result: Result, file: Path, job: Job) -> Iterator[Check]:
    """Compare the two unoptimised, and time them as a user would run them."""
    graph, source = result.graph, result.graph.program.source
    assert isinstance(source, OnnxSource)
    input_sets, model = thorough_inputs(graph, job.feeds), graph.program.path or source.model.SerializeToString()
    before = OnnxExecutable("the original", model, input_sets[0].calls[0], random_input_names(graph, job.feeds))
    level, orders = level_of(result.request), pinned_orders(result)
    after = replace(before, name="the rewritten model", model=file, orders=orders, level=level)
    plain = [replace(each, level="disabled") for each in (before, after)]
    yield Check(plain[:1], plain[1], input_sets, {BEFORE: before, AFTER: after})
    if empty := empty_inputs(graph):  # apart from the others, since a kernel may crash on them
        yield Check(plain[:1], plain[1], empty, {}, _ON_EMPTY, is_extra=True)

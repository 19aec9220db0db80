"""Adding to an exception about strides the line that made those strides, and the fix."""

from traceback import walk_tb

import torch

from layoutlab.support.spans import Text
from layoutlab.trace.analysis.causes import Dataflow
from layoutlab.trace.analysis.failures import gradient_notes, saving_note, view_note
from layoutlab.trace.events import Tensor, Trace


def add_notes(error: BaseException, trace: Trace) -> None:
    """Leave any other exception as it is."""
    if trace.is_cut or not trace.has_strides or not error.args or not isinstance(message := error.args[0], str):
        return
    flow = Dataflow(trace)
    notes: list[Text | None] = []
    if "view size is not compatible" in message:
        notes = [view_note(flow)]
    elif "save a non contiguous tensor" in message and (tensor := _refused_tensor(error)):
        notes = [saving_note(flow, message.partition("`")[2].partition("`")[0], tensor)]
    elif "Grad strides do not match bucket view strides" in message:  # a warning that a filter has made an error
        notes = list(gradient_notes(flow))
    for note in filter(None, notes):
        error.add_note(f"layoutlab: {note}")


def _refused_tensor(error: BaseException) -> Tensor | None:
    """The strided tensor in the hands of the function that raised."""
    for frame, _ in list(walk_tb(error.__traceback__))[-1:]:
        for value in frame.f_locals.values():
            if isinstance(value, torch.Tensor) and value.layout == torch.strided and not value.is_contiguous():
                return Tensor(tuple(value.shape), tuple(value.stride()), str(value.dtype).removeprefix("torch."))
    return None

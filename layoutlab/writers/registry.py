"""Which writer a model's format needs. A format's library is imported only when it is needed."""

from collections.abc import Callable
from importlib.util import find_spec

from layoutlab.backends.registry import find_target
from layoutlab.graph.ir import Program
from layoutlab.plan.result import Result
from layoutlab.readers.tosa.program import TosaSource
from layoutlab.support.errors import WriteError
from layoutlab.support.files import write_whole
from layoutlab.writers.outcome import Job, Outcome
from layoutlab.writers.tosa import refined_text
from layoutlab.writers.tpugraphs import write_config

# A writer either leaves the whole file at `job.path`, or raises and leaves every file as it was.
Writer = Callable[[Result, Job], Outcome]


def writer_for(program: Program) -> Writer:
    if isinstance(program.source, TosaSource):
        return _write_tosa
    if program.configs is not None and program.path is not None:
        return write_config
    if program.format == "ONNX":
        return _write_onnx
    if program.dialect:
        if find_spec("torch") is None:
            raise WriteError("Writing a .pt2 needs PyTorch. Install the extra `torch`, or `executorch`.")
        from layoutlab.writers.torch import write_exported

        return write_exported
    instead = "Keep it with `plan.save`." if program.format == "built" else "Its compiler assigns the layouts."
    raise WriteError(f"{program.name} cannot be rewritten. {instead}")


def _write_onnx(result: Result, job: Job) -> Outcome:
    from layoutlab.writers.assumptions import for_every_input
    from layoutlab.writers.onnx.model import write_onnx

    if result.target.text != find_target("onnx").text:
        raise WriteError(
            f"An ONNX file can say only a plan for the target 'onnx', and this one is for {result.target.name!r}."
        )
    written, notes = for_every_input(result)
    outcome = write_onnx(result, written, job)
    outcome.notes[:0] = notes
    return outcome


def _write_tosa(result: Result, job: Job) -> Outcome:
    source = result.graph.program.source
    assert isinstance(source, TosaSource)
    write_whole(job.path, refined_text(result.graph, source).encode())
    return Outcome(["Its types are refined, and its layouts are as they were."])
